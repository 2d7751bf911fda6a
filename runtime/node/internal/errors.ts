/** Errors as Node's own modules make them. */

/** By Linux's numbers, which the bundled C library has on every target. */
const SYSTEM_ERRORS: Readonly<Record<number, readonly [code: string, text: string]>> = {
  1: ["EPERM", "operation not permitted"],
  2: ["ENOENT", "no such file or directory"],
  5: ["EIO", "i/o error"],
  13: ["EACCES", "permission denied"],
  20: ["ENOTDIR", "not a directory"],
  21: ["EISDIR", "illegal operation on a directory"],
  24: ["EMFILE", "too many open files"],
  27: ["EFBIG", "file too large"],
  28: ["ENOSPC", "no space left on device"],
  30: ["EROFS", "read-only file system"],
  36: ["ENAMETOOLONG", "name too long"],
  40: ["ELOOP", "too many symbolic links encountered"],
};

export function systemError(number: number, syscall: string, path: string): Error {
  const [code, text] = SYSTEM_ERRORS[number] ?? ["UNKNOWN", "unknown error"];
  const error = new Error(`${code}: ${text}, ${syscall} '${path}'`);
  return Object.assign(error, { errno: -number, code, syscall, path });
}

export function checkPath(path: unknown): asserts path is string {
  if (typeof path !== "string") {
    const error = new TypeError(`The "path" argument must be of type string`);
    throw Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
  }
  if (path.includes("\0")) {
    const error = new TypeError("The argument 'path' must be a string without null bytes");
    throw Object.assign(error, { code: "ERR_INVALID_ARG_VALUE" });
  }
}
