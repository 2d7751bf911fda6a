/** `import.meta`. The executable stands for the entry file, and other modules lie relative to it. */
import type { Box } from "../../heap/cell.ts";
import type { int, Value } from "../../system.ts";
import { makeObjectWith } from "../core/make.ts";
import { stringOfUnit, substring } from "../core/string.ts";
import { encodeUtf8 } from "../core/utf8.ts";
import { executablePath } from "../start/location.ts";

const SLASH = 0x2f;
const HEX_DIGITS = "0123456789ABCDEF";
const ESCAPED_IN_URLS = '"#%<>?\\`{}';

/** `path` leads from the entry's folder, and is empty for the entry itself. */
export function importMeta(cache: Box, path: string): Value {
  if (cache.value !== undefined) return cache.value;
  let file = executablePath();
  if (path !== "") {
    let rest = path;
    file = parentOf(file);
    for (; rest.length > 3 && substring(rest, 0, 3) === "../"; file = parentOf(file)) {
      rest = substring(rest, 3, rest.length);
    }
    file = `${file}/${rest}`;
  }
  const meta = makeObjectWith(null);
  meta.create("dirname", parentOf(file) === "" ? "/" : parentOf(file));
  meta.create("filename", file);
  meta.create("url", `file://${escapePath(file)}`);
  cache.value = meta;
  return meta;
}

function parentOf(path: string): string {
  let end = path.length - 1;
  while (end > 0 && path.charCodeAt(end) !== SLASH) end--;
  return end <= 0 ? "" : substring(path, 0, end);
}

function escapePath(path: string): string {
  let escaped = "";
  for (const byte of encodeUtf8(path)) {
    if (!needsEscape(byte)) escaped += stringOfUnit(byte);
    else escaped += `%${hexDigit(byte >> 4)}${hexDigit(byte & 15)}`;
  }
  return escaped;
}

function needsEscape(byte: int): boolean {
  for (let index = 0; index < ESCAPED_IN_URLS.length; index++) {
    if (ESCAPED_IN_URLS.charCodeAt(index) === byte) return true;
  }
  return byte <= 0x20 || byte >= 0x7f;
}

function hexDigit(digit: int): string {
  return substring(HEX_DIGITS, digit, digit + 1);
}
