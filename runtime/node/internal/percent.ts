/** Percent-encoding, as the URL Standard has it. */
import { hexValue } from "./buffer/encodings.ts";

const PERCENT = 0x25;

/** `unsafe` matches runs of what must be encoded. */
export function percentEncode(text: string, unsafe: RegExp): string {
  return text.replace(unsafe, (run) =>
    Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** A malformed escape stays as it is, and malformed UTF-8 becomes U+FFFD. */
export function percentDecode(text: string): string {
  if (!text.includes("%")) return text;
  const bytes = Buffer.from(text);
  let length = 0;
  for (let index = 0; index < bytes.length; index++) {
    const escaped =
      bytes[index] === PERCENT
        ? (hexValue(bytes[index + 1]) << 4) | hexValue(bytes[index + 2])
        : -1;
    bytes[length++] = escaped < 0 ? bytes[index] : escaped;
    if (escaped >= 0) index += 2;
  }
  return bytes.toString("utf8", 0, length);
}
