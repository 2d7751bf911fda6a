/** Does what Node would do on another thread, in a later round of the event loop. */

export type Work = (...values: never[]) => unknown;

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
