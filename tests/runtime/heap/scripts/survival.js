// Data must come through collections whole, wherever the references to it are kept.
const scale = process.env.QUERN_GC === "stress" ? 1 : 200;

function churn(count) {
  let last;
  for (let index = 0; index < count * scale; index++) last = { index, text: `t${index}` };
  return last;
}

function tree(depth) {
  return depth === 0 ? { depth } : { left: tree(depth - 1), depth, right: tree(depth - 1) };
}

function weigh(node) {
  return node.depth === 0 ? 1 : weigh(node.left) + node.depth + weigh(node.right);
}

const old = tree(8);
churn(500);
console.log("tree", weigh(old));

// Old cells that come to name young ones: fields, items, captured variables and a built-in object.
const items = new Array(100).fill(0);
let captured;
const readCaptured = () => captured.round;
for (let round = 0; round < 20; round++) {
  old.left.note = { round };
  items[round * 5] = [round];
  captured = { round };
  Math.note = { round };
  churn(50);
}
console.log(
  "barriers",
  old.left.note.round,
  items.flat().join(""),
  readCaptured(),
  Math.note.round,
);

// More references are live across one call than a frame's mask has bits for.
function crowd(make) {
  const [a, b, c, d, e, f, g, h, i, j] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(make);
  const [k, l, m, n, o, p, q, r, s, t] = [10, 11, 12, 13, 14, 15, 16, 17, 18, 19].map(make);
  const [u, v, w, x, y, z, aa, bb, cc, dd] = [20, 21, 22, 23, 24, 25, 26, 27, 28, 29].map(make);
  churn(200);
  const first = [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o];
  churn(200);
  return [...first, p, q, r, s, t, u, v, w, x, y, z, aa, bb, cc, dd].map((box) => box.value).join();
}
console.log(
  "crowd",
  crowd((value) => ({ value })),
);

// Large lists: filled, copied and shifted while their items are young.
const large = new Array(40000).fill({ kind: "shared" });
churn(100);
large.fill({ kind: "middle" }, 100, 30000);
large.copyWithin(0, 29990, 30010);
churn(200);
console.log("large", large[0].kind, large[15].kind, large[5000].kind, large[39999].kind);
let shifted = 0;
for (let step = 0; step < 30000; step++) {
  if (large.shift().kind === "middle") shifted++;
  if (step % 1000 === 0) large.push(churn(5));
}
console.log("queue", shifted, large.length, large.at(-1).text === `t${5 * scale - 1}`);

// Moving young references about in an old list, with no allocation to force a collection.
const mixed = Array.from({ length: 64 }, (_, index) => index);
churn(500);
for (let index = 0; index < 64; index += 2) mixed[index] = { index };
for (let step = 0; step < 100000; step++) {
  const held = mixed[step & 63];
  mixed[step & 63] = mixed[(step * 7 + 1) & 63];
  mixed[(step * 7 + 1) & 63] = held;
}
churn(500);
console.log("swaps", mixed.map((item) => item.index ?? item).join());

// A long chain, most of which then dies, so that pages are compacted.
let chain = null;
for (let index = 0; index < 3000 * scale; index++) chain = { next: chain, index };
for (let link = chain; link !== null; link = link.next) {
  for (let skipped = 0; skipped < 9 && link.next !== null; skipped++) link.next = link.next.next;
}
for (let round = 0; round < 6; round++) Array.from({ length: 500 * scale }, (_, index) => [index]);
let total = 0;
for (let link = chain; link !== null; link = link.next) total += link.index;
console.log("chain", total);

// Frames that are suspended, unwinding, or hold many arguments.
function* counter() {
  const state = { count: 0 };
  while (true) yield `${state.count++}:${churn(20).text.length}`;
}
const counts = counter();
console.log("generator", counts.next().value, counts.next().value, counts.next().value);
try {
  try {
    throw { reason: ["thrown"] };
  } finally {
    churn(300);
  }
} catch (caught) {
  console.log("finally", caught.reason[0]);
}
const gather = (...values) => values.map((value) => value.at).join();
console.log("arguments", gather(...Array.from({ length: 12 }, (_, at) => ({ at }))));

const buffers = [];
for (let index = 0; index < 20 * scale; index++) {
  const buffer = new Uint8Array(20000).fill(index);
  if (index % (4 * scale) === 0) buffers.push(buffer);
}
console.log("buffers", buffers.map((buffer) => buffer[19999]).join());
console.log(
  "doubles",
  [1e300, 5e-324, -0, 0.1].map((value) => churn(50) && value * 1),
);
