// Generators, async functions and the order of jobs.
function* sums(limit) {
  let whole = 0;
  let fraction = 0.5;
  try {
    for (let index = 0; index < limit; index++) {
      whole += index + ((yield whole + fraction) ?? 0);
      fraction *= 1.5;
    }
  } finally {
    yield "cleaning";
  }
  return "end";
}
const running = sums(5);
console.log(
  [...sums(4)],
  running.next(),
  running.next(10),
  running.return("early"),
  running.next(),
);

function* walk(tree) {
  if (!Array.isArray(tree)) return yield tree;
  for (const child of tree) yield* walk(child);
  yield* "z";
}
console.log([...walk([1, [2, [3]], 4])].join());

function* guarded() {
  try {
    yield* sums(2);
  } catch (error) {
    yield `caught ${error}`;
  }
}
const thrown = guarded();
console.log(thrown.next(), thrown.throw("boom"), thrown.next(), thrown.next());

const order = [];
async function steps(name, value) {
  order.push(`${name}0`);
  order.push(`${name}${await value}`);
  return value;
}
const thenable = { then: (resolve) => resolve("t") };
const all = [steps("a", 1), steps("b", Promise.resolve(2)), steps("c", thenable)];
queueMicrotask(() => order.push("job"));
Promise.resolve()
  .then(() => order.push("then"))
  .finally(() => order.push("finally"));
console.log(await Promise.all(all), order.join(" "));

const failing = async () => {
  await null;
  throw new Error("late");
};
console.log(await failing().catch((error) => error.message));
console.log(
  await Promise.allSettled([1, Promise.reject(2)]),
  await Promise.race([new Promise(() => {}), 3]),
);
console.log(
  await Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => error.errors),
);

async function* ticks() {
  try {
    yield 1;
    yield* [Promise.resolve(2), 3];
    yield await Promise.resolve(4);
  } finally {
    console.log("closed", await "slowly");
  }
}
for await (const tick of ticks()) {
  console.log(tick);
  if (tick === 3) break;
}
const queued = ticks();
console.log(await Promise.all([queued.next(), queued.next(), queued.return("r"), queued.next()]));
