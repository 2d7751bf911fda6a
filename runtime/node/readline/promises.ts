/** `node:readline/promises`. */
import { abortError } from "../internal/errors.ts";
import { Interface as CallbackInterface } from "../internal/readline/interface.ts";

export class Interface extends CallbackInterface {
  override question(prompt: string, { signal }: { signal?: AbortSignal } = {}): Promise<string> {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError(signal);
      signal?.addEventListener("abort", () => reject(abortError(signal)));
      super.question(prompt, { signal }, resolve);
    });
  }
}

export function createInterface(...values: ConstructorParameters<typeof Interface>): Interface {
  return new Interface(...values);
}
