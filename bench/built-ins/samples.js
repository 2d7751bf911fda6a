// Inputs that are the same on every run.

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const integers = (count) => range(count).map((index) => (index * 7919 + 13) % 100_003);
export const fractions = (count) => integers(count).map((value) => value / 7 + 0.25);
export const words = (count) => integers(count).map((value) => `w${value.toString(36)}x`);
export const text = (count) => words(count).join(" ");
export const wideText = (count) => words(count).join(" é→");
export const bytes = (count) => Buffer.from(text(count));

export const records = (count) =>
  words(count).map((name, id) => ({ id, name, score: id / 3, tags: ["a", name], live: id > 2 }));

export const dictionary = (count) =>
  Object.fromEntries(words(count).map((word, index) => [word, index]));

/** An operation on each item of a sample. */
export const each = (sample, work) => [sample, (items) => items.map(work)];
