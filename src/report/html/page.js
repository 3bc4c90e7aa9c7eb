/**
 * @typedef {[number, string, ?number, boolean, string?, Object?]} Result
 *   The case's number, the verdict, milliseconds, whether it was expected, the message and the detail.
 * @typedef {{name: string, limit: ?number, results: Result[]}} Solution
 */
const data = JSON.parse(document.getElementById("data").textContent);

/**
 * Strings among the children become text nodes, so nothing from a case can be markup.
 * @type {(tag: string, className: string, ...children: (Node|string)[]) => HTMLElement}
 */
const make = (tag, className, ...children) => {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
};

/** @type {(result: Result) => string} */
const tone = ([, verdict, , expected]) => (!expected ? "bad" : verdict === "AC" ? "good" : "warn");

/** @type {(ms: number) => string} */
const time = (ms) => (ms >= 1000 ? `${+(ms / 1000).toFixed(2)} s` : `${+ms.toPrecision(ms < 100 ? 2 : 3)} ms`);

/**
 * Shows a page of items at a time, which keeps a large report quick.
 * @type {<T>(section: HTMLElement, items: T[], size: number, draw: (page: T[]) => HTMLElement) => void}
 */
const paginate = (section, items, size, draw) => {
  const holder = section.appendChild(make("div", ""));
  const show = (start) => {
    const button = (label, to) =>
      Object.assign(make("button", "", label), { disabled: to < 0 || to >= items.length, onclick: () => show(to) });
    const place = `${start + 1} to ${Math.min(start + size, items.length)} of ${items.length}`;
    const pager = items.length > size ? [button("Previous", start - size), button("Next", start + size), place] : [];
    holder.replaceChildren(...pager, draw(items.slice(start, start + size)));
  };
  section.hidden = items.length === 0;
  show(0);
};

/** @type {(row: {side: string, line?: number, parts: string[], note?: string}) => HTMLElement} */
const diffRow = ({ side, line, parts, note }) => {
  const sign = { expected: "-", actual: "+" }[side] ?? " ";
  const text = parts.map((part, index) => (index % 2 ? make("mark", "", part) : part));
  const number = make("span", "faint", `${String(line ?? "").padStart(6)} │`);
  return make("div", side, number, sign, ...text, make("span", "faint", note ? `  (${note})` : ""));
};

/** @type {(solution: Solution, result: Result) => HTMLElement} */
const explain = (solution, [number, , , , , detail]) => {
  const quote = (title, lines) => [make("h3", "", title), make("pre", "", lines.join("\n"))];
  const words = make("div", "");
  if (!detail) words.append(make("p", "faint", "Only a solution's first failures keep their details."));
  if (detail?.diff) words.append(make("h3", "", `- expected  + ${solution.name}`), make("pre", "", ...detail.diff.map(diffRow)));
  if (detail?.input) words.append(...quote(`input ${detail.input.title}`, detail.input.lines));
  for (const { title, lines } of detail?.excerpts ?? []) words.append(...quote(title, lines));
  for (const hint of detail?.hints ?? []) words.append(make("p", "hint", hint));
  return make("div", "failure", words, ...(data.replays[number] ? [make("div", "replay")] : []));
};

/** @type {(failure: [Solution, Result], index: number) => HTMLElement} */
const failure = ([solution, result], index) => {
  const [number, verdict, , , message] = result;
  const name = data.solutions.length > 1 ? ` (${solution.name})` : "";
  const title = [make("b", tone(result), verdict), ` ${data.cases[number]}${name} `, make("span", "faint", message ?? "")];
  const element = make("details", "", make("summary", "", ...title), explain(solution, result));
  const replay = element.querySelector(".replay");
  // A board is drawn when it is first seen, and needs the page's colours by then.
  const draw = () => element.open && replay?.childElementCount === 0 && drawReplay(replay, data.replays[number]);
  element.ontoggle = draw;
  element.open = index < 3;
  queueMicrotask(draw);
  return element;
};

/**
 * Each case's share of its solution's limit, on a logarithmic scale.
 * @type {(canvas: HTMLCanvasElement) => void}
 */
const plot = (canvas) => {
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(document.body);
  const colours = Object.fromEntries(["good", "bad", "warn", "line", "faint"].map((name) => [name, style.getPropertyValue(`--${name}`)]));
  const [left, top, bottom] = [170, 20, canvas.height - 50];
  const y = (share) => top + ((Math.log10(3) - Math.log10(Math.min(Math.max(share, 1e-4), 3))) / Math.log10(3e4)) * (bottom - top);
  const limits = [...new Set(data.solutions.map((solution) => solution.limit))];
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.font = "22px system-ui, sans-serif";
  for (const share of [1, 0.1, 0.01, 0.001, 0.0001]) {
    const label = limits.length === 1 && limits[0] ? time(share * limits[0]) : `${+(share * 100).toFixed(2)}%`;
    pen.fillStyle = colours[share === 1 ? "bad" : "line"];
    pen.fillRect(left, y(share), canvas.width, 2);
    pen.fillStyle = colours[share === 1 ? "bad" : "faint"];
    pen.fillText(share === 1 ? `limit, ${label}` : label, 0, y(share) + 8);
  }
  pen.fillText("cases, in order", left, canvas.height - 8);
  const size = data.cases.length > 2000 ? 3 : 8;
  for (const drawn of ["good", "warn", "bad"]) {
    pen.fillStyle = colours[drawn];
    for (const { limit, results } of data.solutions) {
      for (const [number, , ms] of results.filter((result) => limit && result[2] !== null && tone(result) === drawn)) {
        const x = left + ((number + 0.5) / data.cases.length) * (canvas.width - left);
        pen.fillRect(x - size / 2, y(ms / limit) - size / 2, size, size);
      }
    }
  }
};

/**
 * Each solution's score on each case, in a colour of its own.
 * @type {(section: HTMLElement) => void}
 */
const plotScores = (section) => {
  const { title, series } = data.score_plot;
  const values = series.flatMap(({ points }) => points.map(([, value]) => value));
  section.hidden = values.length === 0;
  if (section.hidden) return;
  section.querySelector("h2").replaceChildren(title);
  const canvas = section.querySelector("canvas");
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(document.body);
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((one, other) => pick(one, other)));
  const [left, top, bottom] = [170, 20, canvas.height - 60];
  const y = (value) => top + ((most - value) / (most - least || 1)) * (bottom - top);
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.font = "22px system-ui, sans-serif";
  for (const value of [least, (least + most) / 2, most]) {
    pen.fillStyle = style.getPropertyValue("--line");
    pen.fillRect(left, y(value), canvas.width, 2);
    pen.fillStyle = style.getPropertyValue("--faint");
    pen.fillText(`${+value.toPrecision(6)}`, 0, y(value) + 8);
  }
  let legend = left;
  series.forEach(({ name, points }, index) => {
    pen.fillStyle = `hsl(${210 + index * 137} 70% 50%)`;
    pen.fillText(`■ ${name}`, legend, canvas.height - 8);
    legend += pen.measureText(`■ ${name}`).width + 30;
    for (const [number, value] of points) {
      pen.fillRect(left + ((number + 0.5) / data.cases.length) * (canvas.width - left) - 4 + 2 * index, y(value) - 4, 8, 8);
    }
  });
};

/**
 * The cases with an unexpected result come first.
 * @type {(section: HTMLElement) => void}
 */
const matrix = (section) => {
  const rows = data.cases.map((name) => ({ name, cells: new Map(), isFine: true }));
  for (const solution of data.solutions) {
    for (const result of solution.results) {
      rows[result[0]].cells.set(solution.name, result);
      rows[result[0]].isFine &&= result[3];
    }
  }
  const cell = (result) =>
    result ? make("td", tone(result), result[1], make("span", "faint", result[2] === null ? "" : ` ${time(result[2])}`)) : make("td", "");
  paginate(section, rows.sort((one, other) => one.isFine - other.isFine), 20, (page) => {
    const names = [...new Set(page.flatMap((row) => [...row.cells.keys()]))];
    const line = (row) => make("tr", "", make("td", "", row.name), ...names.map((name) => cell(row.cells.get(name))));
    const head = make("tr", "", ...["case", ...names].map((name) => make("th", "", name)));
    return make("div", "wide", make("table", "", head, ...page.map(line)));
  });
};

/** @type {(id: string) => HTMLElement} */
const part = (id) => document.getElementById(id);

document.title = `casecheck: ${data.subject}`;
part("subject").append(data.subject);
part("totals").append(make("span", data.ok ? "good" : "bad", data.totals));
part("remarks").append(...data.remarks.map((remark) => make("p", "", remark)));
part("summary").append(make("tr", "", ...data.headings.map((heading) => make("th", "", heading))));
for (const [isFine, cells] of data.table) {
  part("summary").append(make("tr", "", ...cells.map((text, column) => make("td", column < 5 ? "" : isFine ? "good" : "bad", text))));
}
part("scores").hidden = data.scores.length === 0;
for (const rows of data.scores) {
  const line = (cells, index) => make("tr", "", ...cells.map((text) => make(index ? "td" : "th", "", text)));
  part("scores").append(make("div", "wide", make("table", "", ...rows.map(line))));
}
const failures = data.solutions.flatMap((solution) =>
  solution.results.filter((result) => result[1] !== "AC" && (result[1] !== "CE" || result[5])).map((result) => [solution, result]),
);
paginate(part("failures"), failures.sort((one, other) => one[1][3] - other[1][3]), 30, (page) => make("div", "", ...page.map(failure)));
const redraw = () => {
  plot(part("plot").querySelector("canvas"));
  plotScores(part("score-plot"));
};
matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
redraw();
matrix(part("matrix"));
