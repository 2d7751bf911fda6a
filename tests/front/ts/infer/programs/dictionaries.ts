// An object used as a dictionary can give what it inherits, and a write can land there.
const counts = {};
for (const word of "a constructor a valueOf".split(" ")) counts[word] = (counts[word] ?? 0) + 1;
console.log(counts, `${counts.a}`);

const tallies = { known: { total: 0 } };
const groups = { known: [] };
const unrelated = { own: 1 };
const holey = [0];
for (const name of "known __proto__".split(" ")) {
  tallies[name].total = 5;
  groups[name][1] = name;
  console.log(unrelated.total, holey[1]);
}

const handlers = { twice: (value) => value * 2 };
for (const name of "twice hasOwnProperty __defineGetter__".split(" ")) {
  console.log(
    handlers[name]("7", () => "defined"),
    handlers[7],
  );
}
