/** `node:util`. */

import { checkFunction, coded, invalidType } from "./internal/errors.ts";
import { PROMISIFIED } from "./internal/later.ts";
import { systemErrors } from "./internal/system-errors.ts";
import { isDeepEqual } from "./internal/util/deep-equal.ts" with { when: "isDeepStrictEqual" };
import { colors } from "./internal/util/styles.ts" with { when: "inspect\\.colors" };
import { setTimeout as afterDelay, setImmediate as afterRound } from "./timers/promises.ts" with {
  when: "promisify",
};

export { parseArgs } from "./internal/util/parse-args.ts" with { when: "parseArgs" };
export { stripVTControlCharacters, styleText } from "./internal/util/styles.ts" with {
  when: "stripVTControlCharacters styleText",
};
export { TextDecoder, TextEncoder } from "./internal/web/text.ts" with { when: "Text(De|En)coder" };
export * as types from "./util/types.ts" with { when: "types" };

declare function nativeInspect(value: unknown, options: object): string;
declare function nativeFormat(colors: boolean, ...values: unknown[]): string;
declare function nativeProcessId(): number;

type AnyFunction = (this: unknown, ...values: unknown[]) => unknown;

export function inspect(
  value: unknown,
  options?: boolean | object,
  depth?: number | null,
  inColour?: boolean,
): string {
  const given =
    typeof options === "object"
      ? options
      : { showHidden: options, depth: depth === undefined ? 2 : depth, colors: inColour };
  return nativeInspect(
    value,
    options === undefined ? inspect.defaultOptions : { ...inspect.defaultOptions, ...given },
  );
}
inspect.custom = Symbol.for("nodejs.util.inspect.custom");
inspect.defaultOptions = { depth: 2, colors: false };
inspect.colors = colors;

export function format(...values: unknown[]): string {
  return nativeFormat(false, ...values);
}

export function formatWithOptions(options: { colors?: boolean }, ...values: unknown[]): string {
  return nativeFormat(Boolean(options.colors), ...values);
}

export function promisify(original: AnyFunction & { [PROMISIFIED]?: unknown }): unknown {
  checkFunction(original, "original");
  if ((original as unknown) === setTimeout) return afterDelay;
  if ((original as unknown) === setImmediate) return afterRound;
  return (
    original[PROMISIFIED] ??
    function (this: unknown, ...values: unknown[]): Promise<unknown> {
      return new Promise((resolve, reject) => {
        original.call(this, ...values, (error: unknown, result: unknown) =>
          error ? reject(error) : resolve(result),
        );
      });
    }
  );
}
promisify.custom = PROMISIFIED;

export function callbackify(original: AnyFunction): AnyFunction {
  checkFunction(original, "original");
  return function (...values): void {
    const callback = (values.pop() as AnyFunction).bind(this);
    const falsy = (reason: unknown): Error =>
      Object.assign(
        coded(new Error("Promise was rejected with falsy value"), "ERR_FALSY_VALUE_REJECTION"),
        { reason },
      );
    (original.apply(this, values) as Promise<unknown>).then(
      (result) => process.nextTick(callback, null, result),
      (reason) => process.nextTick(callback, reason || falsy(reason)),
    );
  };
}

export function inherits(heir: AnyFunction, parent: AnyFunction): void {
  if (parent?.prototype === undefined) throw invalidType("superCtor", "of type function", parent);
  Object.defineProperty(heir, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(heir.prototype, parent.prototype);
}

export function deprecate(original: AnyFunction, message: string, code?: string): AnyFunction {
  let hasWarned = false;
  function deprecated(this: unknown, ...values: unknown[]): unknown {
    if (!hasWarned)
      process.stderr.write(
        `(node:${nativeProcessId()}) ${code ? `[${code}] ` : ""}DeprecationWarning: ${message}\n`,
      );
    hasWarned = true;
    return new.target
      ? Reflect.construct(original, values, new.target)
      : original.apply(this, values);
  }
  deprecated.prototype = original.prototype;
  return deprecated;
}

export function debuglog(section: string): AnyFunction {
  const name = section.toUpperCase();
  const patterns = (process.env.NODE_DEBUG ?? "").toUpperCase().split(",");
  const log = (...values: unknown[]): void => {
    if (log.enabled) process.stderr.write(`${name} ${nativeProcessId()}: ${format(...values)}\n`);
  };
  log.enabled = patterns.some(
    (pattern) =>
      pattern === name || (pattern.endsWith("*") && name.startsWith(pattern.slice(0, -1))),
  );
  return log;
}

export { debuglog as debug, systemErrors as getSystemErrorMap };

export const { isArray } = Array;

export function isDeepStrictEqual(left: unknown, right: unknown): boolean {
  return isDeepEqual(left, right, true);
}

export function getSystemErrorName(errno: number): string {
  return systemErrors().get(errno)?.[0] ?? `Unknown system error ${errno}`;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve(), { once: true }),
  );
}

export function toUSVString(text: unknown): string {
  return `${text}`.toWellFormed();
}
