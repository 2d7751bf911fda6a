const CPU_NAMES: Readonly<Record<string, string>> = { x64: "x86_64", arm64: "aarch64" };

/** See `Host.system`. */
export function nodeSystem(): string {
  return `${CPU_NAMES[process.arch] ?? process.arch}-${process.platform}`;
}
