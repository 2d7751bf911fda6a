/** `node:assert`. */
import { checkFunction } from "./internal/errors.ts";
import { AssertionError } from "./internal/util/assertion-error.ts";
import { isDeepEqual, isLooselyEqual } from "./internal/util/deep-equal.ts";

declare function nativeInspect(value: unknown, options: object): string;

type Comparing = (actual: unknown, expected: unknown, message?: unknown) => void;
/** Empty if nothing was thrown. */
type Caught = [] | [unknown];

/** `usual` stands for a message that was not given. */
function failWith(
  message: unknown,
  actual: unknown,
  expected: unknown,
  operator: string,
  usual?: string,
): never {
  if (message instanceof Error) throw message;
  const error = new AssertionError({ message: message ?? usual, actual, expected, operator });
  error.generatedMessage = message === undefined;
  throw error;
}

function comparing(
  operator: string,
  holds: (actual: unknown, expected: unknown) => boolean,
): Comparing {
  return (actual, expected, message) =>
    void (holds(actual, expected) || failWith(message, actual, expected, operator));
}

export function ok(value: unknown, message?: unknown): void {
  if (!value) failWith(message, value, true, "==");
}

export function fail(message?: unknown): never {
  failWith(message, undefined, undefined, "fail", "Failed");
}

export const equal = comparing("==", isLooselyEqual);
export const notEqual = comparing("!=", (left, right) => !isLooselyEqual(left, right));
export const strictEqual = comparing("strictEqual", Object.is);
export const notStrictEqual = comparing("notStrictEqual", (left, right) => !Object.is(left, right));
export const deepEqual = comparing("deepEqual", (left, right) => isDeepEqual(left, right, false));
export const notDeepEqual = comparing(
  "notDeepEqual",
  (left, right) => !isDeepEqual(left, right, false),
);
export const deepStrictEqual = comparing("deepStrictEqual", (left, right) =>
  isDeepEqual(left, right, true),
);
export const notDeepStrictEqual = comparing(
  "notDeepStrictEqual",
  (left, right) => !isDeepEqual(left, right, true),
);

export function match(text: string, pattern: RegExp, message?: unknown): void {
  if (typeof text === "string" && pattern.test(text)) return;
  failWith(
    message,
    text,
    pattern,
    "match",
    `The input did not match the regular expression ${pattern}. Input:\n\n${nativeInspect(text, {})}\n`,
  );
}

export function doesNotMatch(text: string, pattern: RegExp, message?: unknown): void {
  if (typeof text === "string" && !pattern.test(text)) return;
  const usual = `The input was expected to not match the regular expression ${pattern}. Input:\n\n${nativeInspect(text, {})}\n`;
  failWith(message, text, pattern, "doesNotMatch", usual);
}

export function ifError(value: unknown): void {
  if (value === null || value === undefined) return;
  const shown =
    value instanceof Error ? value.message || value.constructor.name : nativeInspect(value, {});
  failWith(`ifError got unwanted exception: ${shown}`, value, null, "ifError");
}

/** Whether an error is as a class, a pattern, a test or an object of properties says. */
function fits(error: unknown, expected: unknown): boolean {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === "function") {
    if (expected.prototype !== undefined && error instanceof expected) return true;
    return (
      expected !== Error &&
      !(expected.prototype instanceof Error) &&
      expected.call({}, error) === true
    );
  }
  if (typeof expected !== "object" || expected === null) return true;
  const keys = [
    ...Object.keys(expected),
    ...(expected instanceof Error ? ["name", "message"] : []),
  ];
  return keys.every((key) => {
    const [found, wanted] = [error, expected].map(
      (object) => (object as Record<string, unknown>)?.[key],
    );
    return typeof found === "string" && wanted instanceof RegExp
      ? wanted.test(found)
      : isDeepEqual(found, wanted, true);
  });
}

function expectError(
  caught: Caught,
  operator: string,
  noun: string,
  expected: unknown,
  given: unknown,
): void {
  const message = typeof expected === "string" ? expected : given;
  if (caught.length === 0) {
    const name = (expected as { name?: string } | undefined)?.name;
    failWith(
      `Missing expected ${noun}${name ? ` (${name})` : ""}${message ? `: ${message}` : "."}`,
      undefined,
      expected,
      operator,
    );
  }
  if (!fits(caught[0], expected))
    failWith(
      message,
      caught[0],
      expected,
      operator,
      `The ${noun} is not as expected. Received:\n\n${nativeInspect(caught[0], {})}`,
    );
}

function expectNoError(
  caught: Caught,
  operator: string,
  noun: string,
  expected: unknown,
  given: unknown,
): void {
  if (caught.length === 0) return;
  if (!fits(caught[0], expected)) throw caught[0];
  const message = typeof expected === "string" ? expected : given;
  const text = `Got unwanted ${noun}${message ? `: ${message}` : "."}\nActual message: "${(caught[0] as Error)?.message}"`;
  failWith(text, caught[0], expected, operator);
}

function attempt(work: () => unknown): Caught {
  checkFunction(work, "fn");
  try {
    work();
    return [];
  } catch (error) {
    return [error];
  }
}

function settle(work: Promise<unknown> | (() => Promise<unknown>)): Promise<Caught> {
  return (typeof work === "function" ? work() : work).then(
    (): Caught => [],
    (error): Caught => [error],
  );
}

export function throws(work: () => unknown, expected?: unknown, message?: unknown): void {
  expectError(attempt(work), "throws", "exception", expected, message);
}

export function doesNotThrow(work: () => unknown, expected?: unknown, message?: unknown): void {
  expectNoError(attempt(work), "doesNotThrow", "exception", expected, message);
}

export async function rejects(
  work: Promise<unknown>,
  expected?: unknown,
  message?: unknown,
): Promise<void> {
  expectError(await settle(work), "rejects", "rejection", expected, message);
}

export async function doesNotReject(
  work: Promise<unknown>,
  expected?: unknown,
  message?: unknown,
): Promise<void> {
  expectNoError(await settle(work), "doesNotReject", "rejection", expected, message);
}

const shared = {
  ok,
  fail,
  strictEqual,
  notStrictEqual,
  deepStrictEqual,
  notDeepStrictEqual,
  match,
  doesNotMatch,
  ifError,
  throws,
  doesNotThrow,
  rejects,
  doesNotReject,
  AssertionError,
};

export const strict = Object.assign(
  (value: unknown, message?: unknown): void => ok(value, message),
  shared,
  {
    equal: strictEqual,
    notEqual: notStrictEqual,
    deepEqual: deepStrictEqual,
    notDeepEqual: notDeepStrictEqual,
  },
);
Object.assign(strict, { strict });

export { AssertionError };
export default Object.assign(ok, shared, { equal, notEqual, deepEqual, notDeepEqual, strict });
