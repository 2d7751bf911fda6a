/** `Headers`. */
import { isFieldText, isToken } from "../http/names.ts";

function keyOf(name: unknown): string {
  if (!isToken(`${name}`))
    throw new TypeError(`Headers.append: "${name}" is an invalid header name.`);
  return `${name}`.toLowerCase();
}

export class Headers {
  readonly #values = new Map<string, string[]>();

  constructor(given: object = {}) {
    const pairs = Symbol.iterator in given ? (given as Iterable<unknown[]>) : Object.entries(given);
    for (const [name, value] of pairs) this.append(name, value);
  }

  get [Symbol.toStringTag](): string {
    return "Headers";
  }

  append(name: unknown, value: unknown): void {
    const text = `${value}`.trim();
    if (!isFieldText(text))
      throw new TypeError(`Headers.append: "${value}" is an invalid header value.`);
    this.#values.set(keyOf(name), [...(this.#values.get(keyOf(name)) ?? []), text]);
  }

  set(name: unknown, value: unknown): void {
    this.delete(name);
    this.append(name, value);
  }

  delete(name: unknown): void {
    this.#values.delete(keyOf(name));
  }

  has(name: unknown): boolean {
    return this.#values.has(keyOf(name));
  }

  get(name: unknown): string | null {
    return this.#values.get(keyOf(name))?.join(keyOf(name) === "cookie" ? "; " : ", ") ?? null;
  }

  getSetCookie(): string[] {
    return [...(this.#values.get("set-cookie") ?? [])];
  }

  forEach(callback: (value: string, name: string, all: this) => void, receiver?: unknown): void {
    for (const [name, value] of this) callback.call(receiver, value, name, this);
  }

  *entries(): Generator<[string, string]> {
    for (const name of [...this.#values.keys()].sort())
      for (const value of name === "set-cookie" ? this.getSetCookie() : [this.get(name) ?? ""])
        yield [name, value];
  }

  *keys(): Generator<string> {
    for (const [name] of this) yield name;
  }

  *values(): Generator<string> {
    for (const [, value] of this) yield value;
  }

  [Symbol.iterator](): Generator<[string, string]> {
    return this.entries();
  }
}
