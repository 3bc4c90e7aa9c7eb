// The body is a Set, which keeps its cells in the order in which they were entered.
const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).reverse();

/** @type {() => string[][]} */
const readPairs = () => Array.from({ length: Number(words.pop()) }, () => [words.pop(), words.pop()]);

const size = Number(words.pop());
const apples = new Set(readPairs().map(String));
const turns = new Map(readPairs());
const body = new Set(["1,1"]);
let [row, column, down, right] = [1, 1, 0, 1];
for (let second = 1; ; second++) {
  [row, column] = [row + down, column + right];
  const head = `${row},${column}`;
  if (Math.min(row, column) < 1 || Math.max(row, column) > size || body.has(head)) {
    console.log(second);
    break;
  }
  body.add(head);
  if (!apples.delete(head)) body.delete(body.values().next().value);
  const turn = turns.get(String(second));
  if (turn) [down, right] = turn === "L" ? [-right, down] : [right, -down];
}
