/** A store of what earlier builds made. It may lose anything at any time, and never fails. */
export interface Cache {
  /** A key that stands for these parts, and for the compiler that is running. */
  keyOf(parts: readonly (string | Uint8Array)[]): string;
  /** Exactly what was written under the key, or undefined. */
  read(key: string): Uint8Array | undefined;
  write(key: string, bytes: Uint8Array): void;
  /** Once a build is done: makes room, if what it wrote has passed the limit. */
  trim(): void;
}
