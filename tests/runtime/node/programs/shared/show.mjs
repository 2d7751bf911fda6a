const describe = (error) => `${error.name} ${error.code}: ${error.message}`;

/** Prints what each function gives or throws. */
export function show(...works) {
  for (const work of works) {
    try {
      console.log(work());
    } catch (error) {
      console.log(describe(error));
    }
  }
}

export async function showLater(...works) {
  for (const work of works) console.log(await work().catch(describe));
}

/** The same numbers on every run. */
export function randomness(seed) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const pick = (items) => items[below(items.length)];
  const text = (pieces, most) =>
    Array.from({ length: below(most + 1) }, () => pick(pieces)).join("");
  return { below, pick, text };
}
