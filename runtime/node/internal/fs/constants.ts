/** The flags of the file system's calls. */
import { invalidValue } from "../errors.ts";

export const constants = {
  F_OK: 0,
  R_OK: 4,
  W_OK: 2,
  X_OK: 1,
  O_RDONLY: 0,
  O_WRONLY: 1,
  O_RDWR: 2,
  O_CREAT: 0o100,
  O_EXCL: 0o200,
  O_NOCTTY: 0o400,
  O_TRUNC: 0o1000,
  O_APPEND: 0o2000,
  O_NONBLOCK: 0o4000,
  O_SYNC: 0o4010000,
  S_IFMT: 0o170000,
  S_IFREG: 0o100000,
  S_IFDIR: 0o40000,
  S_IFCHR: 0o20000,
  S_IFBLK: 0o60000,
  S_IFIFO: 0o10000,
  S_IFLNK: 0o120000,
  S_IFSOCK: 0o140000,
  S_IRWXU: 0o700,
  S_IRUSR: 0o400,
  S_IWUSR: 0o200,
  S_IXUSR: 0o100,
  S_IRWXG: 0o70,
  S_IRGRP: 0o40,
  S_IWGRP: 0o20,
  S_IXGRP: 0o10,
  S_IRWXO: 7,
  S_IROTH: 4,
  S_IWOTH: 2,
  S_IXOTH: 1,
  COPYFILE_EXCL: 1,
  COPYFILE_FICLONE: 2,
} as const;

export const CLOSE_ON_EXEC = 0o2000000;

/** From such as "r+" and "wx". */
export function openFlags(flags: unknown): number {
  if (typeof flags === "number") return flags;
  const text = `${flags ?? "r"}`;
  if (!/^(rs?|sr|[wa]x?|x[wa]|as|sa)\+?$/.test(text)) throw invalidValue("flags", flags);
  let bits: number = text.includes("+")
    ? constants.O_RDWR
    : text.includes("r")
      ? constants.O_RDONLY
      : constants.O_WRONLY;
  if (text.includes("w")) bits |= constants.O_CREAT | constants.O_TRUNC;
  if (text.includes("a")) bits |= constants.O_CREAT | constants.O_APPEND;
  if (text.includes("x")) bits |= constants.O_EXCL;
  return text.includes("s") ? bits | constants.O_SYNC : bits;
}
