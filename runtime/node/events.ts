/** `node:events`: the `events` package, with what Node has added since that was written. */
import EventEmitter from "events/events.js";
import { abortError } from "./internal/errors.ts";

type Source = EventEmitter | EventTarget;
type Listener = (...values: unknown[]) => void;

interface Options {
  readonly signal?: AbortSignal;
  /** Events that end an iteration. */
  readonly close?: readonly string[];
}

/** Gives the function that stops listening. */
function listen(source: Source, event: string, listener: Listener): () => void {
  if ("on" in source) {
    source.on(event, listener);
    return () => source.removeListener(event, listener);
  }
  source.addEventListener(event, listener);
  return () => source.removeEventListener(event, listener);
}

/** Listens for an event, and for what fails a wait for it. */
function watch(
  source: Source,
  event: string,
  signal: AbortSignal | undefined,
  take: Listener,
  fail: Listener,
): (() => void)[] {
  if (signal?.aborted) throw abortError(signal);
  const stops = [listen(source, event, take)];
  if (event !== "error" && "on" in source) stops.push(listen(source, "error", fail));
  if (signal) stops.push(listen(signal, "abort", () => fail(abortError(signal))));
  return stops;
}

export function once(source: Source, event: string, { signal }: Options = {}): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    const finish = <Outcome>(settle: (outcome: Outcome) => void, outcome: Outcome): void => {
      for (const stop of stops) stop();
      settle(outcome);
    };
    const stops = watch(
      source,
      event,
      signal,
      (...values) => finish(resolve, values),
      (error) => finish(reject, error),
    );
  });
}

export function on(
  source: Source,
  event: string,
  { signal, close = [] }: Options = {},
): AsyncGenerator<unknown[]> {
  let waiting: unknown[][] = [];
  let ending: { error?: unknown } | undefined;
  let wake: (() => void) | undefined;
  const end = (how: { error?: unknown }): void => {
    for (const stop of stops) stop();
    ending ??= how;
    wake?.();
  };
  const take = (...values: unknown[]): void => {
    waiting.push(values);
    wake?.();
  };
  const stops = watch(source, event, signal, take, (error) => end({ error }));
  for (const name of close) stops.push(listen(source, name, () => end({})));
  async function* iterate(): AsyncGenerator<unknown[]> {
    try {
      while (waiting.length > 0 || ending === undefined) {
        if (waiting.length === 0)
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        const batch = waiting;
        waiting = [];
        yield* batch;
      }
      if ("error" in ending) throw ending.error;
    } finally {
      end({});
    }
  }
  return iterate();
}

export function getEventListeners(source: Source, event: string): unknown[] {
  if ("listeners" in source) return source.listeners(event);
  return Reflect.get(source, Symbol.for("quern.listeners")).call(source, event);
}

export function getMaxListeners(source: Source): number {
  return "getMaxListeners" in source ? source.getMaxListeners() : EventEmitter.defaultMaxListeners;
}

export function setMaxListeners(count: number, ...sources: Source[]): void {
  if (sources.length === 0) EventEmitter.defaultMaxListeners = count;
  for (const source of sources) if ("setMaxListeners" in source) source.setMaxListeners(count);
}

export function addAbortListener(signal: AbortSignal, listener: Listener): Disposable {
  if (signal.aborted) queueMicrotask(listener);
  return { [Symbol.dispose]: listen(signal, "abort", listener) };
}

Object.assign(EventEmitter, {
  once,
  on,
  getEventListeners,
  getMaxListeners,
  setMaxListeners,
  addAbortListener,
});

export const { defaultMaxListeners, listenerCount } = EventEmitter;
export { EventEmitter };
export default EventEmitter;
