/** The system's errors, by Linux's numbers, which the bundled C library has on every target. */

export enum Errno {
  NotPermitted = -1,
  NoEntry = -2,
  Interrupted = -4,
  Again = -11,
  Exists = -17,
  NotFolder = -20,
  IsFolder = -21,
  NoFamily = -97,
  NoAddress = -99,
  InProgress = -115,
}

const ERRORS = `1 EPERM operation not permitted
2 ENOENT no such file or directory
3 ESRCH no such process
4 EINTR interrupted system call
5 EIO i/o error
6 ENXIO no such device or address
7 E2BIG argument list too long
8 ENOEXEC exec format error
9 EBADF bad file descriptor
11 EAGAIN resource temporarily unavailable
12 ENOMEM not enough memory
13 EACCES permission denied
14 EFAULT bad address in system call argument
16 EBUSY resource busy or locked
17 EEXIST file already exists
18 EXDEV cross-device link not permitted
19 ENODEV no such device
20 ENOTDIR not a directory
21 EISDIR illegal operation on a directory
22 EINVAL invalid argument
23 ENFILE file table overflow
24 EMFILE too many open files
25 ENOTTY inappropriate ioctl for device
26 ETXTBSY text file is busy
27 EFBIG file too large
28 ENOSPC no space left on device
29 ESPIPE invalid seek
30 EROFS read-only file system
31 EMLINK too many links
32 EPIPE broken pipe
34 ERANGE result too large
36 ENAMETOOLONG name too long
38 ENOSYS function not implemented
39 ENOTEMPTY directory not empty
40 ELOOP too many symbolic links encountered
88 ENOTSOCK socket operation on non-socket
95 ENOTSUP operation not supported on socket
97 EAFNOSUPPORT address family not supported
98 EADDRINUSE address already in use
99 EADDRNOTAVAIL address not available
100 ENETDOWN network is down
101 ENETUNREACH network is unreachable
103 ECONNABORTED software caused connection abort
104 ECONNRESET connection reset by peer
105 ENOBUFS no buffer space available
106 EISCONN socket is already connected
107 ENOTCONN socket is not connected
110 ETIMEDOUT connection timed out
111 ECONNREFUSED connection refused
113 EHOSTUNREACH host is unreachable`;

export interface SystemError extends Error {
  errno: number;
  code: string;
  syscall: string;
  path?: string;
  dest?: string;
  address?: string;
  port?: number;
}

let table: Map<number, [code: string, text: string]> | undefined;

/** By the negative number. */
export function systemErrors(): Map<number, [code: string, text: string]> {
  table ??= new Map(
    ERRORS.split("\n").map((line) => {
      const [number, code, ...words] = line.split(" ");
      return [-Number(number), [code, words.join(" ")]];
    }),
  );
  return table;
}

/** `describe` is given the error's name and its text. */
export function systemError(
  errno: number,
  syscall: string,
  describe = (code: string, _text: string): string => `${syscall} ${code}`,
): SystemError {
  const [code, text] = systemErrors().get(errno) ?? ["UNKNOWN", "unknown error"];
  const error = new Error(describe(code, text)) as SystemError;
  error.errno = errno;
  error.code = code;
  error.syscall = syscall;
  return error;
}

export function fileError(
  errno: number,
  syscall: string,
  path?: string,
  dest?: string,
): SystemError {
  const paths =
    (path === undefined ? "" : ` '${path}'`) + (dest === undefined ? "" : ` -> '${dest}'`);
  const error = systemError(errno, syscall, (code, text) => `${code}: ${text}, ${syscall}${paths}`);
  if (path !== undefined) error.path = path;
  if (dest !== undefined) error.dest = dest;
  return error;
}
