/** A profile that is well formed and wrong: its counts, and its labels' words, change places. */
export function scrambleProfile(text, seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % bound;
  };
  const pick = (items) => items[below(items.length)];
  const lines = text.split("\n").map((line) => line.split(" "));
  const labels = lines.filter(([word]) => word === "seen").map((words) => words.slice(3));
  const count = (old) => pick([old, old, "0", "1", "100000"]);
  const label = (old) => {
    const alike = labels.filter((other) => other.length === old.length);
    const way = below(6);
    if (way < 2) return way === 0 ? pick(labels) : pick(alike);
    const at = below(old.length);
    return way < 4 ? old.with(at, pick(alike)[at]) : old;
  };
  const scramble = ([word, ...rest]) => {
    if (word === "function") return [word, rest[0], ...rest.slice(1).map(count)];
    if (word === "seen") return [word, rest[0], count(rest[1]), ...label(rest.slice(2))];
    return [word, ...rest];
  };
  return lines.map((words) => scramble(words).join(" ")).join("\n");
}
