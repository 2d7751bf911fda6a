/** `node:diagnostics_channel`. Node's own modules publish nothing here. */

import { checkFunction, invalidType } from "./internal/errors.ts";
import { throwLater } from "./internal/later.ts";

type Name = string | symbol;
type Subscriber = (message: unknown, name: Name) => void;
type Work = (this: unknown, ...values: unknown[]) => unknown;
type Trace = { error?: unknown; result?: unknown };
type Stage = (typeof STAGES)[number];

interface Store {
  run(value: unknown, work: () => unknown): unknown;
}

const STAGES = ["start", "end", "asyncStart", "asyncEnd", "error"] as const;

const channels = new Map<Name, Channel>();

export class Channel {
  /** Replaced on each change, so that a message reaches those who were there when it was sent. */
  #subscribers: readonly Subscriber[] = [];
  readonly #stores = new Map<Store, (message: unknown) => unknown>();

  constructor(readonly name: Name) {}

  get hasSubscribers(): boolean {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  subscribe(subscriber: Subscriber): void {
    checkFunction(subscriber, "subscription");
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber: Subscriber): boolean {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  bindStore(store: Store, transform = (message: unknown): unknown => message): void {
    this.#stores.set(store, transform);
  }

  unbindStore(store: Store): boolean {
    return this.#stores.delete(store);
  }

  runStores(message: unknown, work: Work, receiver?: unknown, ...values: unknown[]): unknown {
    let run = (): unknown => {
      this.publish(message);
      return work.apply(receiver, values);
    };
    for (const [store, transform] of this.#stores) {
      const inner = run;
      run = (): unknown => store.run(transform(message), inner);
    }
    return run();
  }
}

export function channel(name: Name): Channel {
  if (typeof name !== "string" && typeof name !== "symbol")
    throw invalidType("channel", "one of type string or symbol", name);
  const found = channels.get(name) ?? new Channel(name);
  channels.set(name, found);
  return found;
}

export function hasSubscribers(name: Name): boolean {
  return channels.get(name)?.hasSubscribers ?? false;
}

export function subscribe(name: Name, subscriber: Subscriber): void {
  channel(name).subscribe(subscriber);
}

export function unsubscribe(name: Name, subscriber: Subscriber): boolean {
  return channel(name).unsubscribe(subscriber);
}

class TracingChannel {
  declare readonly start: Channel;
  declare readonly end: Channel;
  declare readonly asyncStart: Channel;
  declare readonly asyncEnd: Channel;
  declare readonly error: Channel;

  constructor(given: string | Record<Stage, Channel>) {
    for (const stage of STAGES)
      this[stage] = typeof given === "string" ? channel(`tracing:${given}:${stage}`) : given[stage];
  }

  get hasSubscribers(): boolean {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  subscribe(subscribers: Partial<Record<Stage, Subscriber>>): void {
    for (const stage of STAGES) if (subscribers[stage]) this[stage].subscribe(subscribers[stage]);
  }

  unsubscribe(subscribers: Partial<Record<Stage, Subscriber>>): boolean {
    return STAGES.map(
      (stage) => !subscribers[stage] || this[stage].unsubscribe(subscribers[stage]),
    ).every(Boolean);
  }

  traceSync(work: Work, trace: Trace = {}, receiver?: unknown, ...values: unknown[]): unknown {
    return this.#begin(trace, () => {
      trace.result = work.apply(receiver, values);
      return trace.result;
    });
  }

  tracePromise(work: Work, trace: Trace = {}, receiver?: unknown, ...values: unknown[]): unknown {
    if (!this.hasSubscribers) return work.apply(receiver, values);
    const finish = (): void => {
      this.asyncStart.publish(trace);
      this.asyncEnd.publish(trace);
    };
    return this.#begin(trace, () =>
      Promise.resolve(work.apply(receiver, values)).then(
        (result) => {
          trace.result = result;
          finish();
          return result;
        },
        (error) => {
          this.#fail(trace, error);
          finish();
          throw error;
        },
      ),
    );
  }

  traceCallback(
    work: Work,
    position = -1,
    trace: Trace = {},
    receiver?: unknown,
    ...values: unknown[]
  ): unknown {
    const callback = values.at(position) as Work;
    checkFunction(callback, "callback");
    const tracer = this;
    function traced(this: unknown, ...results: unknown[]): unknown {
      if (results[0]) tracer.#fail(trace, results[0]);
      else trace.result = results[1];
      try {
        return tracer.asyncStart.runStores(trace, callback, this, ...results);
      } finally {
        tracer.asyncEnd.publish(trace);
      }
    }
    return this.#begin(trace, () => work.apply(receiver, values.with(position, traced)));
  }

  #begin(trace: Trace, work: () => unknown): unknown {
    return this.start.runStores(trace, () => {
      try {
        return work();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.end.publish(trace);
      }
    });
  }

  #fail(trace: Trace, error: unknown): void {
    trace.error = error;
    this.error.publish(trace);
  }
}

export function tracingChannel(given: string | Record<Stage, Channel>): TracingChannel {
  return new TracingChannel(given);
}
