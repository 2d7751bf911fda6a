// Times the operations whose names hold an argument, or all of them. Prints a line of JSON for each.

import { LANGUAGE } from "./language.js";
import { NODE } from "./node.js";

const SIZES = [10, 10_000];
const WARM_UP_MICROSECONDS = 20_000;
const TIMED_MICROSECONDS = 15_000;

function processorTime() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Microseconds for one call, from the first batch that is long enough. */
async function time(work, input, least) {
  for (let count = 1; ; count *= 2) {
    const start = processorTime();
    for (let done = 0; done < count; done++) {
      const result = work(input);
      if (result instanceof Promise) await result;
    }
    const taken = processorTime() - start;
    if (taken >= least / 2) return taken / count;
  }
}

const wanted = process.argv.slice(2);
for (const [family, operations] of Object.entries({ ...LANGUAGE, ...NODE })) {
  for (const [operation, [sample, work]] of Object.entries(operations)) {
    const name = `${family}: ${operation}`;
    if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
    const result = await work(sample(SIZES[0]));
    const answer = JSON.stringify(result, (_, part) =>
      typeof part === "bigint" ? `${part}` : part,
    );
    const times = [];
    for (const size of SIZES) {
      const input = sample(size);
      await time(work, input, WARM_UP_MICROSECONDS);
      times.push(await time(work, input, TIMED_MICROSECONDS));
    }
    console.log(JSON.stringify({ family, operation, answer, times }));
  }
}
