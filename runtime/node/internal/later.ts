/** Does what Node would do on another thread, in a later round of the event loop. */

export type Work = (...values: never[]) => unknown;

/** The key under which a function keeps what `util.promisify` is to give for it. */
export const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");

export function later(
  work: Work,
  values: unknown[],
  succeed: (result: unknown) => void,
  fail: (error: unknown) => void,
): void {
  setImmediate(() => {
    let result: unknown;
    try {
      result = work(...(values as never[]));
    } catch (error) {
      fail(error);
      return;
    }
    succeed(result);
  });
}

export function promised(work: Work, ...values: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => later(work, values, resolve, reject));
}

/** Makes a listener's error an uncaught one, without stopping the other listeners. */
export function throwLater(error: unknown): void {
  process.nextTick(() => {
    throw error;
  });
}
