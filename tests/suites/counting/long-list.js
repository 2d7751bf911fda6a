// Builds and drops long lists, one of which is a ring.
const count = Number(process.argv[2]);
const holder = { list: null };

function build(isRing) {
  const last = { next: null };
  holder.list = last;
  for (let made = 1; made < count; made++) holder.list = { next: holder.list };
  if (isRing) last.next = holder.list;
}

function measure() {
  let length = 1;
  for (let node = holder.list.next; node !== null && node !== holder.list; node = node.next)
    length++;
  return length;
}

let total = 0;
for (const isRing of [false, false, true, false]) {
  build(isRing);
  total += measure();
  holder.list = null;
}
console.log(total / 4);
