// Divisions that are truncated, whole powers, and arrays of several varieties in one place.
const edges = [0, 1, 7, 8, 9, 2 ** 31 - 1, 2 ** 31, 2 ** 32 + 5, 3 * 2 ** 50 - 1, 2 ** 53 - 1];
function quotients(whole) {
  const truncated = [(whole / 8) | 0, (whole / 3) | 0, ~~(whole / 10), (whole / 1000) >>> 0];
  const inexact = [(whole * 0.1) | 0, (whole / 2.5) | 0, (whole * 0.25) | 0, (whole / -4) | 0];
  return [...truncated, ...inexact, Math.floor(whole / 8), Math.trunc(whole / 7), edges[whole / 2]];
}
for (const edge of edges) {
  for (let step = -3; step < 1; step++)
    console.log(...quotients(edge + step), ...quotients(-edge - step));
}

for (const base of [2, 3, 10, 256, -7, 94906265]) {
  const powers = [];
  for (let exponent = 0; Math.abs(base) ** exponent < 2 ** 53; exponent++)
    powers.push(base ** exponent);
  console.log(powers.join(" "));
}

class Samples extends Int16Array {}
function filled(array) {
  for (let index = 0; index < array.length; index++) array[index] = index * -70001;
  return array;
}
const [signed, unsigned] = [filled(new Int32Array(9)), filled(new Uint32Array(9))];
const samples = new Samples(9);
let total = 0;
for (let round = 0; round < 50; round++) {
  for (let index = -1; index < 11; index++) {
    samples[index] = signed[index];
    total += (signed[index] ?? 1) + (unsigned[index] ?? 2) + (samples[index] ?? 3) + samples.length;
  }
  if (round === 30) Object.defineProperty(Samples.prototype, "length", { value: 1 });
}
console.log(total);
