// Moves old references about while the heap is being marked and compacted, so that each is at times
// held only where the collector has already looked.
const scale = process.env.QUERN_GC?.includes("stress") ? 1 : 60;

let seed = 1;
function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

let made = 0;
const make = () => ({ id: made++, link: null, label: `n${made}` });
const weigh = (node) => (node ? node.id + node.label.length + (node.link?.id ?? 0) : 0);

const small = Array.from({ length: 500 }, make);
const shared = Array.from({ length: 40 * scale }, make);
const large = Array.from({ length: 20000 }, (_, at) => shared[at % shared.length]);
const byName = new Map();
const notes = new WeakMap();
const keyed = {};
const buffers = [];
let captured = make();

function swap(one, at, other, otherAt) {
  const held = one[at];
  one[at] = other[otherAt];
  other[otherAt] = held;
}

const actions = [
  () => swap(small, random(500), large, random(large.length)),
  () => swap(large, random(large.length), large, random(large.length)),
  () => swap(small[random(500)], "link", small, random(500)) || mend(),
  () => swap(Math, "kept", small, random(500)) || mend(),
  () => large.push(large.shift()),
  () => small.push(small.shift()),
  () => small.unshift(small.pop()),
  () => small.copyWithin(random(490), random(490), random(500) >> 5),
  () => large.fill(small[random(500)], 19000 + random(1000), 19100),
  () => random(20) === 0 && large.unshift(large.pop()),
  () => small.splice(random(400), 3, ...large.slice(100, 103)),
  () => byName.set(`k${random(300 * scale)}`, small[random(500)]),
  () => byName.delete(`k${random(300 * scale)}`),
  () => notes.set(small[random(500)], make()),
  () => {
    const at = random(500);
    small[at] = notes.get(small[at]) ?? make();
  },
  () => {
    // Only the table holds each link of this chain.
    let key = large[random(large.length)];
    for (let depth = 0; depth < 4; depth++) {
      if (!notes.has(key)) notes.set(key, make());
      key = notes.get(key);
    }
  },
  () => {
    // The names and shapes of these die, and are then asked for again.
    const name = `p${random(100)}`;
    keyed[random(8)] = { [name]: small[random(500)], name };
  },
  () => {
    const held = captured;
    captured = small[random(500)];
    small[random(500)] = held;
  },
  () => {
    buffers[random(30)] = new Uint16Array(40).fill(made);
  },
  () => {
    large[random(large.length)] = make();
  },
];

function mend() {
  for (let at = 0; at < small.length; at++) small[at] ??= make();
}

function checksum() {
  let sum = weigh(captured) + weigh(Math.kept);
  for (const node of [...small, ...large, ...byName.values()]) {
    sum += weigh(node);
    for (let note = notes.get(node); note; note = notes.get(note)) sum += weigh(note);
  }
  for (const holder of Object.values(keyed)) sum += weigh(holder[holder.name]);
  for (const buffer of buffers) sum += buffer?.[39] ?? 0;
  return sum;
}

let ballast = [];
for (let round = 0; round < 4; round++) {
  for (let step = 0; step < 3000 * scale; step++) {
    actions[random(actions.length)]();
    // Garbage that gets old first, which leaves pages sparse when it goes.
    if (scale > 1 && round % 2 === 0) ballast.push([make(), make(), make()]);
    else if (scale > 1) ballast[step % 5000] = new Array(30).fill(step);
  }
  ballast = [];
  console.log(checksum());
}
