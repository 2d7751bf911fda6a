/**
 * The package ships its large files compressed, since each user needs only a few of them. One is
 * unpacked beside its archive when it is first wanted.
 */
export const PACKED_EXTENSION = ".br";

/** The archive that may stand for a file. Only the runtime's have any. */
export function archiveOf(packageFolder: string, path: string): string | undefined {
  return path.startsWith(`${packageFolder}/dist/runtime/`) ? path + PACKED_EXTENSION : undefined;
}
