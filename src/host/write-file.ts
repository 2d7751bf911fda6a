/** Writing a file so that a failure never leaves half of one, on any system's calls. */
import { QuernError } from "../source/error.ts";
import { directoryOf } from "../source/path.ts";

export const FILE_MODE_BITS = 0o777;

/** A call of the system failed. The message is only the cause. */
export class SystemFailure extends Error {}

/** Any of these may throw what `describeFailure` can put into words. */
export interface FileWriter {
  /** Follows symbolic links. Undefined when nothing has that path. */
  describe(path: string): { readonly isFile: boolean; readonly mode: number } | undefined;
  realPath(path: string): string;
  /** Opens a file that `isNew`, or else appends. */
  open(path: string, isNew: boolean, mode: number): number;
  writeAll(descriptor: number, bytes: Uint8Array, name: string): void;
  close(descriptor: number): void;
  changeMode(path: string, mode: number): void;
  rename(from: string, to: string): void;
  remove(path: string): void;
}

/** Node words a failure as "ENOENT: no such file or directory, open 'x'"; this keeps the cause. */
export function describeFailure(subject: string, error: unknown): QuernError {
  if (error instanceof QuernError) return error;
  const message = String((error as Error).message);
  return new QuernError(`${subject}: ${/^E\w+: ([^,]+)/.exec(message)?.[1] ?? message}`);
}

function namesStream(path: string): boolean {
  return /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/\w+\/fd\/\d+)$/.test(path);
}

/** See `Host.writeFile`. */
export function replaceFile(
  files: FileWriter,
  path: string,
  bytes: Uint8Array,
  isExecutable: boolean,
): void {
  const mode = isExecutable ? 0o777 : 0o666;
  const writeAndClose = (descriptor: number): void => {
    try {
      files.writeAll(descriptor, bytes, path);
    } finally {
      files.close(descriptor);
    }
  };
  let temporary: string | undefined;
  try {
    const existing = files.describe(path);
    if (namesStream(path) || existing?.isFile === false) {
      writeAndClose(files.open(path, false, mode));
      return;
    }
    const destination = existing === undefined ? path : files.realPath(path);
    const fresh = `${directoryOf(destination)}.quern-${Math.random().toString(36).slice(2)}`;
    const descriptor = files.open(fresh, true, mode);
    temporary = fresh;
    writeAndClose(descriptor);
    const keepsMode = existing !== undefined && ((existing.mode & 0o111) !== 0) === isExecutable;
    if (keepsMode) files.changeMode(temporary, existing.mode);
    files.rename(temporary, destination);
  } catch (error) {
    if (temporary !== undefined) files.remove(temporary);
    throw describeFailure(`cannot write ${path}`, error);
  }
}
