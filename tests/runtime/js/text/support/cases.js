// Seeded inputs, and a way to print each outcome. Node's output is the expected one.
let state = 12345;

/** A whole number from 0 up to `limit`, which is at most 2^32. */
export function below(limit) {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) % limit;
}

export const pick = (choices) => choices[below(choices.length)];

export function textOf(pieces, longest) {
  let text = "";
  for (let count = below(longest + 1); count > 0; count--) text += pick(pieces);
  return text;
}

export const fraction = () => (below(2 ** 26) * 2 ** 27 + below(2 ** 27)) / 2 ** 53;

const bits = new DataView(new ArrayBuffer(8));

export function anyDouble() {
  bits.setUint32(0, below(2 ** 32));
  bits.setUint32(4, below(4) === 0 ? 0 : below(2 ** 32));
  return bits.getFloat64(0);
}

export function outcome(run, showsMessage = true) {
  try {
    const value = run();
    if (Object.is(value, -0)) return "-0";
    return typeof value === "object" || typeof value === "string"
      ? JSON.stringify(value)
      : `${value}`;
  } catch (error) {
    return showsMessage ? `${error.name}: ${error.message}` : error.name;
  }
}

export function show(label, ...runs) {
  console.log(`${JSON.stringify(label)} ${runs.map((run) => outcome(run)).join(" ")}`);
}

export function checksum(text) {
  let sum = text.length;
  for (let index = 0; index < text.length; index++) sum = (sum * 31 + text.charCodeAt(index)) | 0;
  return sum;
}
