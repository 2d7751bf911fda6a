/**
 * A fault in the user's input or environment, as opposed to a bug in Quern. The command line
 * prints its message and exits with status 1; it never shows a stack trace for one.
 */
export class QuernError extends Error {
  /** Where in the source the fault lies, or 0 when the message names the place itself. */
  readonly position: number;

  constructor(message: string, position = 0) {
    super(message);
    this.name = "QuernError";
    this.position = position;
  }

  /** Each bundle has its own copy of this class, and their errors pass through one another. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "QuernError";
  }
}

/** Does some work on a file's contents, and names the file in any fault that it finds. */
export function aboutFile<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof QuernError ? new QuernError(`${path}: ${error.message}`) : error;
  }
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes("call stack");
}

/** What was caught, if the input is to blame for it. Anything else is thrown again. */
export function asUserFault(error: unknown): QuernError {
  if (isStackOverflow(error)) return new QuernError("the program nests too deeply");
  if (error instanceof QuernError) return error;
  throw error;
}
