/** Errors as Node's own modules make them, and the checks of arguments that throw them. */
declare function nativeInspect(value: unknown, options: object): string;

export function coded<Made extends Error>(error: Made, code: string): Made & { code: string } {
  const marked = error as Made & { code: string };
  marked.code = code;
  return marked;
}

export function failure(code: string, message: string): Error {
  return coded(new Error(message), code);
}

export function typeFailure(code: string, message: string): TypeError {
  return coded(new TypeError(message), code);
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return `${value}`;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    return value.constructor?.name
      ? `an instance of ${value.constructor.name}`
      : nativeInspect(value, { depth: -1 });
  }
  const shown = typeof value === "string" && value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type ${typeof value} (${nativeInspect(shown, {})})`;
}

/** `wanted` is such as "of type string" or "an instance of Array". */
export function invalidType(name: string, wanted: string, value: unknown): TypeError {
  const subject = name.endsWith(" argument")
    ? name
    : `"${name}" ${name.includes(".") ? "property" : "argument"}`;
  return typeFailure(
    "ERR_INVALID_ARG_TYPE",
    `The ${subject} must be ${wanted}. Received ${describe(value)}`,
  );
}

export function invalidValue(name: string, value: unknown, reason = "is invalid"): TypeError {
  const kind = name.includes(".") ? "property" : "argument";
  return typeFailure(
    "ERR_INVALID_ARG_VALUE",
    `The ${kind} '${name}' ${reason}. Received ${nativeInspect(value, {})}`,
  );
}

export function outOfRange(name: string, range: string, value: unknown): RangeError {
  const isLong = Number.isInteger(value) && Math.abs(value as number) > 2 ** 32;
  const shown = isLong ? `${value}`.replace(/\B(?=(\d{3})+$)/g, "_") : nativeInspect(value, {});
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
  return coded(new RangeError(message), "ERR_OUT_OF_RANGE");
}

/** For an option or a method that Node has and Quern lacks. */
export function unsupported(feature: string): TypeError {
  const message = `The feature ${feature} is unavailable on the current platform, which is being used to run Node.js`;
  return typeFailure("ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", message);
}

export function abortError(signal?: { reason: unknown }): Error {
  const error = coded(
    new Error("The operation was aborted", { cause: signal?.reason }),
    "ABORT_ERR",
  );
  error.name = "AbortError";
  return error;
}

export function checkString(value: unknown, name: string): asserts value is string {
  if (typeof value !== "string") throw invalidType(name, "of type string", value);
}

export function checkFunction(value: unknown, name: string): void {
  if (typeof value !== "function") throw invalidType(name, "of type function", value);
}

export function checkInteger(
  value: unknown,
  name: string,
  least = 0,
  most = Number.MAX_SAFE_INTEGER,
): asserts value is number {
  if (typeof value !== "number") throw invalidType(name, "of type number", value);
  if (!Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  if (value < least || value > most) throw outOfRange(name, `>= ${least} && <= ${most}`, value);
}
