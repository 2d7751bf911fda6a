// Makes pairs of objects that refer to each other, and keeps only the last few.
const count = Number(process.argv[2]);
const recent = [];
for (let at = 0; at < count; at++) {
  const one = { at, other: null };
  one.other = { at, other: one };
  recent[at & 3] = one;
}
console.log(recent[(count - 1) & 3].other.other.at + 1);
