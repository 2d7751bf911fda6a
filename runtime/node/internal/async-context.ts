/** The store of each `AsyncLocalStorage`, which follows a callback from where it was set up. */

/** It is never changed, only replaced. */
export type Context = ReadonlyMap<object, unknown> | undefined;

declare function nativeAsyncContext(): Context;
declare function nativeEnterAsyncContext(context: Context): void;

export function currentContext(): Context {
  return nativeAsyncContext();
}

export function enterContext(context: Context): void {
  nativeEnterAsyncContext(context);
}

export function inContext<Result>(context: Context, work: () => Result): Result {
  const outer = currentContext();
  enterContext(context);
  try {
    return work();
  } finally {
    enterContext(outer);
  }
}
