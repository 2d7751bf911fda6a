/** Of `node:async_hooks`, the storage that follows asynchronous calls. There are no hooks or ids. */
import { type Context, currentContext, enterContext, inContext } from "./internal/async-context.ts";
import { checkFunction, checkString } from "./internal/errors.ts";

declare function nativeStartAsyncContexts(): void;

type Work = (this: unknown, ...values: unknown[]) => unknown;

export class AsyncResource {
  readonly #context = currentContext();

  constructor(type: string) {
    checkString(type, "type");
  }

  static bind(work: Work, type?: string, receiver?: unknown): Work {
    return new AsyncResource(type ?? "bound-anonymous-fn").bind(work, receiver);
  }

  runInAsyncScope(work: Work, receiver?: unknown, ...values: unknown[]): unknown {
    return inContext(this.#context, () => work.apply(receiver, values));
  }

  bind(work: Work, receiver?: unknown): Work {
    checkFunction(work, "fn");
    const resource = this;
    function bound(this: unknown, ...values: unknown[]): unknown {
      return resource.runInAsyncScope(work, receiver === undefined ? this : receiver, ...values);
    }
    return Object.defineProperty(bound, "length", { value: work.length });
  }

  emitDestroy(): this {
    return this;
  }
}

export class AsyncLocalStorage {
  /** A new one makes every context forget this storage. */
  #key = {};

  constructor() {
    nativeStartAsyncContexts();
  }

  static bind(work: Work): Work {
    return AsyncResource.bind(work);
  }

  static snapshot(): Work {
    return AsyncResource.bind((work, ...values) => (work as Work)(...values));
  }

  getStore(): unknown {
    return currentContext()?.get(this.#key);
  }

  run(store: unknown, work: Work, ...values: unknown[]): unknown {
    return inContext(this.#contextWith(store), () => work(...values));
  }

  exit(work: Work, ...values: unknown[]): unknown {
    return this.run(undefined, work, ...values);
  }

  enterWith(store: unknown): void {
    enterContext(this.#contextWith(store));
  }

  disable(): void {
    this.#key = {};
  }

  #contextWith(store: unknown): Context {
    return new Map(currentContext()).set(this.#key, store);
  }
}
