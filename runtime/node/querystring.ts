/** `node:querystring`. */
import { percentDecode } from "./internal/percent.ts";

const MOST_KEYS = 1000;

function encode(value: unknown): string {
  const isPlain = ["string", "boolean", "bigint"].includes(typeof value) || Number.isFinite(value);
  return isPlain ? encodeURIComponent(`${value}`) : "";
}

export function stringify(
  object: unknown,
  separator?: string | null,
  equals?: string | null,
): string {
  const entries = typeof object === "object" && object !== null ? Object.entries(object) : [];
  const pairs = entries.flatMap(([key, value]) =>
    [value].flat().map((item) => encode(key) + (equals || "=") + encode(item)),
  );
  return pairs.join(separator || "&");
}

export function parse(
  query: unknown,
  separator?: string | null,
  given?: string | null,
  { maxKeys = MOST_KEYS } = {},
): object {
  const result: Record<string, string | string[]> = Object.create(null);
  const equals = given || "=";
  for (const part of typeof query === "string"
    ? query.split(separator || "&", maxKeys > 0 ? maxKeys : undefined)
    : []) {
    if (part === "") continue;
    const at = (part + equals).indexOf(equals);
    const [key, value] = [part.slice(0, at), part.slice(at + equals.length)].map((text) =>
      percentDecode(text.replaceAll("+", " ")),
    );
    const old = result[key];
    if (Array.isArray(old)) old.push(value);
    else result[key] = old === undefined ? value : [old, value];
  }
  return result;
}

export { encode as escape, parse as decode, percentDecode as unescape, stringify as encode };
