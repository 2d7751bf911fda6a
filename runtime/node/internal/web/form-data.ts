/** `FormData`, and the two encodings that it has in a body. */
import { randomUUID } from "../crypto/random.ts";
import { Blob, File } from "./blob.ts";

type Entry = [name: string, value: string | File];

function entryOf(name: unknown, value: unknown, fileName?: string): Entry {
  if (!(value instanceof Blob)) return [`${name}`, `${value}`];
  if (value instanceof File && fileName === undefined) return [`${name}`, value];
  return [`${name}`, new File([value], fileName ?? "blob", { type: value.type })];
}

export class FormData {
  #entries: Entry[] = [];

  get [Symbol.toStringTag](): string {
    return "FormData";
  }

  append(name: unknown, value: unknown, fileName?: string): void {
    this.#entries.push(entryOf(name, value, fileName));
  }

  set(name: unknown, value: unknown, fileName?: string): void {
    const first = this.#entries.findIndex(([key]) => key === `${name}`);
    this.delete(name);
    const place = first < 0 ? this.#entries.length : first;
    this.#entries.splice(place, 0, entryOf(name, value, fileName));
  }

  delete(name: unknown): void {
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
  }

  has(name: unknown): boolean {
    return this.get(name) !== null;
  }

  get(name: unknown): Entry[1] | null {
    return this.#entries.find(([key]) => key === `${name}`)?.[1] ?? null;
  }

  getAll(name: unknown): Entry[1][] {
    return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value);
  }

  forEach(callback: (value: Entry[1], name: string, all: this) => void, receiver?: unknown): void {
    for (const [name, value] of this) callback.call(receiver, value, name, this);
  }

  *entries(): Generator<Entry> {
    for (const entry of this.#entries) yield [...entry];
  }

  *keys(): Generator<string> {
    for (const [name] of this) yield name;
  }

  *values(): Generator<Entry[1]> {
    for (const [, value] of this) yield value;
  }

  [Symbol.iterator](): Generator<Entry> {
    return this.entries();
  }
}

/** As `multipart/form-data`, by the HTML Standard. The blob's type names the boundary. */
export function encodeForm(form: FormData): Blob {
  const boundary = `----formdata-${randomUUID()}`;
  const withBreaks = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");
  const quoted = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = [...form].flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withBreaks(name))}`;
    if (typeof value === "string") return [`${head}\r\n\r\n${withBreaks(value)}\r\n`];
    const type = value.type || "application/octet-stream";
    return [
      `${head}; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`,
      value,
      "\r\n",
    ];
  });
  const type = `multipart/form-data; boundary=${boundary}`;
  return new Blob([...parts, `--${boundary}--\r\n`], { type });
}

function parameterOf(field: string, name: string): string | undefined {
  for (const [, key, inQuotes, bare] of field.matchAll(/;\s*([\w*-]+)=(?:"([^"]*)"|([^\s;]*))/g))
    if (key.toLowerCase() === name) return inQuotes ?? bare;
  return undefined;
}

function damaged(): TypeError {
  return new TypeError("Failed to parse body as FormData.");
}

function decodePart(part: Buffer): Entry {
  const headEnd = part.indexOf("\r\n\r\n");
  const head = part.toString("utf8", 0, Math.max(headEnd, 0));
  const disposition = /^content-disposition:(.*)/im.exec(head)?.[1] ?? "";
  const [name, fileName] = ["name", "filename"].map((key) =>
    parameterOf(disposition, key)?.replace(/%(22|0D|0A)/gi, decodeURIComponent),
  );
  if (name === undefined) throw damaged();
  const content = part.subarray(headEnd + 4);
  if (fileName === undefined) return [name, content.toString()];
  const type = /^content-type:(.*)/im.exec(head)?.[1].trim() ?? "text/plain";
  return [name, new File([content], fileName, { type })];
}

function* decodeParts(bytes: Uint8Array, boundary: string | undefined): Generator<Entry> {
  const all = Buffer.concat([Buffer.from("\r\n"), bytes]);
  const mark = Buffer.from(`\r\n--${boundary}`);
  for (let at = all.indexOf(mark); boundary !== undefined && at >= 0; ) {
    const start = at + mark.length;
    if (all.toString("latin1", start, start + 2) === "--") return;
    at = all.indexOf(mark, start);
    if (at >= 0) yield decodePart(all.subarray(start, at));
  }
  throw damaged();
}

export function decodeForm(bytes: Uint8Array, type: string): FormData {
  let entries: Iterable<Entry>;
  if (/^multipart\/form-data/i.test(type))
    entries = decodeParts(bytes, parameterOf(type, "boundary"));
  else if (/^application\/x-www-form-urlencoded/i.test(type))
    entries = new URLSearchParams(Buffer.from(bytes).toString());
  else
    throw new TypeError(
      'Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".',
    );
  const form = new FormData();
  for (const [name, value] of entries) form.append(name, value);
  return form;
}
