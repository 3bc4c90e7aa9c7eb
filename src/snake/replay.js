/**
 * Draws a game into `element`, with a slider over its seconds.
 * @param {HTMLElement} element
 * @param {{size: number, legs: number[][], apples: number[][], ending: string}} game
 */
function drawReplay(element, game) {
  const steps = [[0, 1], [1, 0], [0, -1], [-1, 0]];
  const eatenAt = new Map(game.apples.map((apple) => [String(apple), Infinity]));
  const path = [{ row: 1, column: 1, length: 1 }];
  for (const [heading, seconds] of game.legs) {
    for (let step = 0; step < seconds; step++) {
      const last = path[path.length - 1];
      const row = last.row + steps[heading][0];
      const column = last.column + steps[heading][1];
      const eats = eatenAt.get(`${row},${column}`) === Infinity;
      if (eats) eatenAt.set(`${row},${column}`, path.length);
      path.push({ row, column, length: last.length + Number(eats) });
    }
  }
  const end = path.length - 1;
  const unit = Math.max(4, Math.min(32, Math.floor(420 / (game.size + 2))));
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = unit * (game.size + 2);
  const slider = Object.assign(document.createElement("input"), { type: "range", max: end, value: end });
  slider.setAttribute("aria-label", "second of the game");
  const caption = document.createElement("p");
  element.append(canvas, slider, caption);

  const pen = canvas.getContext("2d");
  /** @type {(name: string, row: number, column: number, span?: number, inset?: number) => void} */
  const paint = (name, row, column, span = 1, inset = unit > 8 ? 1 : 0) => {
    pen.fillStyle = getComputedStyle(element).getPropertyValue(`--${name}`);
    pen.fillRect(column * unit + inset, row * unit + inset, span * unit - 2 * inset, span * unit - 2 * inset);
  };
  slider.oninput = () => {
    const second = Number(slider.value);
    const alive = Math.min(second, end - 1);
    const head = path[alive];
    paint("line", 0, 0, game.size + 2, 0);
    paint("page", 1, 1, game.size, 0);
    for (const [row, column] of game.apples) {
      if (eatenAt.get(`${row},${column}`) > alive) paint("warn", row, column, 1, unit >> 2);
    }
    for (const cell of path.slice(alive + 1 - head.length, alive)) paint("good", cell.row, cell.column);
    paint("text", head.row, head.column);
    if (second === end) paint("bad", path[end].row, path[end].column);
    const state = second === end ? game.ending : `head at (${head.row}, ${head.column}), length ${head.length}`;
    caption.textContent = `second ${second}: ${state}`;
  };
  slider.oninput();
}
