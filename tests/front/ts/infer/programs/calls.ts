// Direct calls, calls through entries, and chains of tail calls.
function many(a, b, c, d, e, f, g, h) {
  return [a, b, c, d, e, f, g, h].join();
}
console.log(
  many(1),
  many(1, 2, 3, 4, 5.5, "6", true, null, "extra"),
  many.apply(null, [8, 7, 6, 5, 4]),
);

function sum(first, ...rest) {
  return rest.reduce((total, value) => total + value, first);
}
console.log(sum(1), sum(1, 2, 3.5), sum(...[1, 2, "3"]));

const operations = [(a) => a + 1, (a) => a / 2, (a) => `${a}`, Math.sqrt, undefined];
for (const operation of operations) {
  try {
    console.log(operation(9));
  } catch (error) {
    console.log(error.message);
  }
}

function useBeforeDefinition() {
  return late;
}
try {
  useBeforeDefinition();
} catch (error) {
  console.log(error.message);
}
const late = 5;
console.log(useBeforeDefinition());

const runaways = {
  direct: (depth) => runaways.direct(depth + 1) + 1,
  tail: (depth) => runaways.tail(depth + 1),
  get getter() {
    return runaways.getter + 1;
  },
  converted: { valueOf: () => +runaways.converted },
};
for (const run of [
  () => runaways.direct(0),
  () => runaways.tail(0),
  () => runaways.getter,
  () => +runaways.converted,
]) {
  try {
    run();
  } catch (error) {
    console.log(String(error));
  }
}
