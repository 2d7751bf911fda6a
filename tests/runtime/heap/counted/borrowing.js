// Each reference is read from the heap, and then loses the path that led to it while still in use.
const make = (at) => ({ name: `item ${at}`, inner: { list: [at, `text ${at}`] } });
const show = (item) => console.log(item.name, item.inner.list);
const churn = () => Array.from({ length: 20 }, (_, at) => make(at)).length;

let shared = make(1);
function replaceShared() {
  shared = make(churn());
}

function acrossStore(holder) {
  const item = holder.item;
  holder.item = make(3);
  churn();
  show(item);
}
acrossStore({ item: make(2) });

function acrossStoreHigherUp(holder) {
  const { list } = holder.item.inner;
  holder.item = null;
  churn();
  console.log(list);
}
acrossStoreHigherUp({ item: make(4) });

function asArgument(item) {
  replaceShared();
  show(item);
}
asArgument(shared);

// The slow path of an addition runs the program's code.
function acrossRareCall(values) {
  const item = shared;
  let sum = 0;
  for (const value of values) sum += value;
  console.log(sum);
  show(item);
}
acrossRareCall([1, 2, { valueOf: () => replaceShared() ?? 3 }, 4]);

function acrossThrow(holder) {
  const item = holder.item;
  try {
    JSON.parse("1", () => {
      holder.item = churn();
      throw make(6);
    });
  } catch (thrown) {
    show(thrown);
  } finally {
    show(item);
  }
}
acrossThrow({ item: make(5) });

function fromTemporary(at) {
  const { list } = (at > 0 ? make(at) : shared).inner;
  churn();
  return list[1];
}
console.log(fromTemporary(7), fromTemporary(0));

function reverse(list) {
  let reversed = null;
  for (let node = list; node !== null; ) {
    const { next } = node;
    node.next = reversed;
    [reversed, node] = [node, next];
  }
  return reversed;
}
console.log(JSON.stringify(reverse([1, 2, 3].reduce((next, at) => ({ at, next }), null))));

function swapRound(count) {
  let [one, other] = [make(8), make(9)];
  for (let round = 0; round < count; round++) {
    [one, other] = [other, round % 3 === 0 ? make(round) : one];
  }
  show(one);
  show(other);
}
swapRound(8);

// The last reference moves into the cell itself.
function tieKnot() {
  const outer = { inner: { back: null } };
  outer.inner.back = outer;
}
tieKnot();

function sumOfBytes(holder) {
  const { bytes } = holder;
  holder.bytes = null;
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum += bytes[at] + new Uint8Array(64).fill(9).length;
  return sum;
}
console.log(sumOfBytes({ bytes: new Uint8Array(64).fill(1) }));

// A long queue's list moves as it is shifted, even while something else is reading it.
const queue = Array.from({ length: 200 }, (_, at) => make(at));
const shifted = [];
queue.forEach((item, at) => {
  if (at % 2 === 0) shifted.push(queue.shift().name, item.name);
});
while (queue.length > 1) queue.shift();
console.log(shifted.length, shifted.at(-1), queue);

const items = Array.from({ length: 12 }, (_, at) => make(at).name.repeat(2));
console.log(items.copyWithin(2, 0, 9).copyWithin(0, 3).fill(make(1), 10), items.splice(1, 4, "a"));

const takeMany = [(...all) => churn() + all.map(({ name }) => name).join()];
console.log(takeMany[0](make(1), make(2), make(3), make(4), make(5)));
console.log(Reflect.apply(takeMany[0], null, [1, 2, 3, 4, 5, 6].map(make)));

function* paused() {
  const item = shared;
  yield;
  show(item);
}
const generator = paused();
generator.next();
replaceShared();
generator.next();
paused().next();
