/** What Linux says of this process and machine, in files under /proc. */
import { call, fromCString, toCString } from "../system.ts";

/** Empty if there is no such file. */
export function readReport(path: string): string {
  const file = call("open", toCString(path), 0, 0);
  if (file < 0) return "";
  let text = "";
  for (const chunk = new Uint8Array(4097); ; ) {
    const count = call("read", file, chunk, chunk.length - 1, -1);
    if (count <= 0) break;
    chunk[count] = 0;
    text += fromCString(chunk);
  }
  call("close", file);
  return text;
}

/** From a line such as "MemTotal: 12 kB", in bytes. */
export function readSize(path: string, name: string): number {
  const text = readReport(path);
  return (Number.parseInt(text.slice(text.indexOf(`${name}:`) + name.length + 1), 10) || 0) * 1024;
}
