/** `Event` and `EventTarget`. There is no tree of targets, so nothing bubbles. */

import { invalidType } from "../errors.ts";
import { throwLater } from "../later.ts";

type Listener = ((event: Event) => unknown) | { handleEvent(event: Event): unknown };

interface Options {
  readonly once?: boolean;
  readonly capture?: boolean;
  readonly signal?: AbortSignal;
}

interface Registration {
  readonly listener: Listener;
  readonly once: boolean;
  readonly capture: boolean;
}

const AT_TARGET = 2;
/** The key of the method that `events.getEventListeners` calls. */
const LISTENERS = Symbol.for("quern.listeners");
const stopped = new WeakSet<Event>();

export class Event {
  readonly type: string;
  readonly bubbles: boolean;
  readonly cancelable: boolean;
  readonly timeStamp = performance.now();
  defaultPrevented = false;
  cancelBubble = false;
  target: EventTarget | null = null;
  currentTarget: EventTarget | null = null;

  constructor(type: string, options?: { bubbles?: boolean; cancelable?: boolean }) {
    this.type = `${type}`;
    this.bubbles = Boolean(options?.bubbles);
    this.cancelable = Boolean(options?.cancelable);
  }

  get srcElement(): EventTarget | null {
    return this.target;
  }

  get returnValue(): boolean {
    return !this.defaultPrevented;
  }

  get eventPhase(): number {
    return this.currentTarget === null ? 0 : AT_TARGET;
  }

  composedPath(): EventTarget[] {
    return this.currentTarget === null ? [] : [this.currentTarget];
  }

  preventDefault(): void {
    this.defaultPrevented = this.cancelable;
  }

  stopPropagation(): void {
    this.cancelBubble = true;
  }

  stopImmediatePropagation(): void {
    stopped.add(this);
  }
}

export class CustomEvent extends Event {
  readonly detail: unknown;

  constructor(
    type: string,
    options?: { bubbles?: boolean; cancelable?: boolean; detail?: unknown },
  ) {
    super(type, options);
    this.detail = options?.detail ?? null;
  }
}

function capturesOf(options: boolean | Options | undefined): boolean {
  return Boolean(typeof options === "object" ? options?.capture : options);
}

export class EventTarget {
  readonly #registrations = new Map<string, Set<Registration>>();

  addEventListener(type: string, listener: Listener | null, options?: boolean | Options): void {
    const { once = false, signal } = typeof options === "object" ? { ...options } : {};
    if (!listener || signal?.aborted || this.#find(type, listener, options)) return;
    const all = this.#registrations.get(type) ?? new Set();
    this.#registrations.set(type, all.add({ listener, once, capture: capturesOf(options) }));
    signal?.addEventListener("abort", () => this.removeEventListener(type, listener, options));
  }

  removeEventListener(type: string, listener: Listener | null, options?: boolean | Options): void {
    const found = this.#find(type, listener, options);
    if (found) this.#registrations.get(type)?.delete(found);
  }

  dispatchEvent(event: Event): boolean {
    if (!(event instanceof Event)) throw invalidType("event", "an instance of Event", event);
    event.target = this;
    event.currentTarget = this;
    const all = this.#registrations.get(event.type) ?? new Set();
    for (const registration of [...all]) {
      if (!all.has(registration) || stopped.has(event)) continue;
      const { listener, once } = registration;
      if (once) all.delete(registration);
      try {
        if (typeof listener === "function") listener.call(this, event);
        else listener.handleEvent(event);
      } catch (error) {
        throwLater(error);
      }
    }
    event.currentTarget = null;
    return !event.defaultPrevented;
  }

  [LISTENERS](type: string): Listener[] {
    return Array.from(this.#registrations.get(type) ?? [], ({ listener }) => listener);
  }

  #find(
    type: string,
    listener: Listener | null,
    options: boolean | Options | undefined,
  ): Registration | undefined {
    for (const each of this.#registrations.get(type) ?? [])
      if (each.listener === listener && each.capture === capturesOf(options)) return each;
    return undefined;
  }
}
