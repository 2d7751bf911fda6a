/** WASI's error numbers, and the ways in which a call of the host ends early. */

/** In the order of their numbers, from 1. */
const ERROR_NAMES =
  "2BIG ACCES ADDRINUSE ADDRNOTAVAIL AFNOSUPPORT AGAIN ALREADY BADF BADMSG BUSY CANCELED CHILD " +
  "CONNABORTED CONNREFUSED CONNRESET DEADLK DESTADDRREQ DOM DQUOT EXIST FAULT FBIG HOSTUNREACH " +
  "IDRM ILSEQ INPROGRESS INTR INVAL IO ISCONN ISDIR LOOP MFILE MLINK MSGSIZE MULTIHOP NAMETOOLONG " +
  "NETDOWN NETRESET NETUNREACH NFILE NOBUFS NODEV NOENT NOEXEC NOLCK NOLINK NOMEM NOMSG NOPROTOOPT " +
  "NOSPC NOSYS NOTCONN NOTDIR NOTEMPTY NOTRECOVERABLE NOTSOCK NOTSUP NOTTY NXIO OVERFLOW OWNERDEAD " +
  "PERM PIPE PROTO PROTONOSUPPORT PROTOTYPE RANGE ROFS SPIPE SRCH STALE TIMEDOUT TXTBSY XDEV NOTCAPABLE";

/** Not an `Error`, whose stack would cost more than most calls do. */
class Failure {
  constructor(readonly code: string) {}
}

/** Ends the call with an error number, named as in C. */
export function fail(code: string): never {
  throw new Failure(code);
}

/** The name of the `errno` value that a `System` or `fail` threw; undefined for anything else. */
export function codeOf(error: unknown): string | undefined {
  const isCoded = typeof error === "object" && error !== null && "code" in error;
  return isCoded && typeof error.code === "string" ? error.code : undefined;
}

/** A code that WASI lacks is a number out of range, or else a fault of the device. */
export function errorNumber(code: string): number {
  const number = ERROR_NAMES.split(" ").indexOf(code.slice(1)) + 1;
  return number || errorNumber(code.startsWith("ERR_") ? "EINVAL" : "EIO");
}

/** Passes through all the program's calls when it exits. */
export class Exit {
  constructor(readonly status: number) {}
}
