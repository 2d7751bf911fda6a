// Integer constants match a number however it is held, and nothing else.
const half = JSON.parse("0.5");
const values = JSON.parse('[0, -0, 1, 2.5, -3, 1e300, "1", null, true, {}, 9007199254740991]');
values.push(half * 2, half * -6, half - half, half / 0, Number.NaN, 1n, undefined, 2 ** 62);

function name(value) {
  switch (value) {
    case 0:
      return "zero";
    case 1:
    case 2:
      return "few";
    case -3:
      return "minus three";
    case 9007199254740991:
      return "greatest";
    default:
      return "other";
  }
}

function* tests(value, isFirst) {
  if (isFirst) yield value === 0;
  yield 1 === value;
  yield value !== -3;
}

for (const [index, value] of values.entries())
  console.log(value, name(value), ...tests(value, index % 2 === 0));
