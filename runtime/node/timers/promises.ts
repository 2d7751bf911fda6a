/** `node:timers/promises`. */
import { abortError } from "../internal/errors.ts";

interface Options {
  readonly signal?: AbortSignal;
  readonly ref?: boolean;
}

function wait<Value>(
  value: Value,
  { signal, ref = true }: Options,
  start: (fire: () => void) => { unref(): void },
): Promise<Value> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const abort = (): void => {
      clearTimeout(timer as NodeJS.Timeout);
      reject(abortError(signal));
    };
    const timer = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    if (!ref) timer.unref();
    signal?.addEventListener("abort", abort);
  });
}

function afterDelay<Value>(
  delay?: number,
  value?: Value,
  options: Options = {},
): Promise<Value | undefined> {
  return wait(value, options, (fire) => setTimeout(fire, delay));
}

function afterRound<Value>(value?: Value, options: Options = {}): Promise<Value | undefined> {
  return wait(value, options, setImmediate);
}

async function* repeatedly<Value>(
  delay = 1,
  value?: Value,
  options: Options = {},
): AsyncGenerator<Value | undefined> {
  for (let due = performance.now() + delay; ; due += delay)
    yield await afterDelay(due - performance.now(), value, options);
}

export { afterDelay as setTimeout, afterRound as setImmediate, repeatedly as setInterval };

export const scheduler = {
  wait: (delay: number, options?: Options): Promise<unknown> =>
    afterDelay(delay, undefined, options),
  yield: (): Promise<unknown> => afterRound(),
};
