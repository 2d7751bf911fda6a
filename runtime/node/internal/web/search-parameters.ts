/** `URLSearchParams`. */
import { typeFailure } from "../errors.ts";
import { percentDecode, percentEncode } from "../percent.ts";

declare function nativeInspect(value: unknown, options: object): string;

type Pair = [name: string, value: string];

function parse(query: string): Pair[] {
  const pairs: Pair[] = [];
  for (const part of query.replaceAll("+", " ").split("&")) {
    const equals = part.indexOf("=");
    if (equals >= 0)
      pairs.push([percentDecode(part.slice(0, equals)), percentDecode(part.slice(equals + 1))]);
    else if (part !== "") pairs.push([percentDecode(part), ""]);
  }
  return pairs;
}

function encode(text: string): string {
  if (!/[^\w*.-]/.test(text)) return text;
  return percentEncode(text, /[^\w*. -]+/g).replaceAll(" ", "+");
}

/** Makes the parameters follow a URL's query, and the query follow them. */
export let tieToUrl: (
  parameters: URLSearchParams,
  query: string,
  update: (query: string) => void,
) => void;

export class URLSearchParams {
  #pairs: Pair[];
  #update: ((query: string) => void) | undefined;

  static {
    tieToUrl = (parameters, query, update): void => {
      parameters.#pairs = parse(query);
      parameters.#update = update;
    };
  }

  constructor(given: unknown = "") {
    if (typeof given !== "object" || given === null) {
      this.#pairs = parse(`${given ?? ""}`.replace(/^\?/, ""));
      return;
    }
    const pairs =
      Symbol.iterator in given
        ? Array.from(given as Iterable<Iterable<unknown>>, (pair) => [...pair])
        : Object.entries(given);
    if (pairs.some(({ length }) => length !== 2))
      throw typeFailure(
        "ERR_INVALID_TUPLE",
        "Each query pair must be an iterable [name, value] tuple",
      );
    this.#pairs = pairs.map(([name, value]) => [`${name}`, `${value}`]);
  }

  get size(): number {
    return this.#pairs.length;
  }

  get [Symbol.toStringTag](): string {
    return "URLSearchParams";
  }

  get(name: unknown): string | null {
    return this.#pairs.find((pair) => pair[0] === `${name}`)?.[1] ?? null;
  }

  getAll(name: unknown): string[] {
    return this.#pairs.filter((pair) => pair[0] === `${name}`).map((pair) => pair[1]);
  }

  has(name: unknown, value?: unknown): boolean {
    return value === undefined ? this.get(name) !== null : this.getAll(name).includes(`${value}`);
  }

  append(name: unknown, value: unknown): void {
    this.#pairs.push([`${name}`, `${value}`]);
    this.#change(this.#pairs);
  }

  set(name: unknown, value: unknown): void {
    const first = this.#pairs.find((pair) => pair[0] === `${name}`);
    if (first === undefined) this.#pairs.push([`${name}`, `${value}`]);
    else first[1] = `${value}`;
    this.#change(this.#pairs.filter((pair) => pair === first || pair[0] !== first?.[0]));
  }

  delete(name: unknown, value?: unknown): void {
    this.#change(
      this.#pairs.filter(
        (pair) => pair[0] !== `${name}` || (value !== undefined && pair[1] !== `${value}`),
      ),
    );
  }

  sort(): void {
    this.#change(this.#pairs.sort(([one], [other]) => (one < other ? -1 : Number(one > other))));
  }

  forEach(callback: (value: string, name: string, all: this) => void, receiver?: unknown): void {
    for (const [name, value] of this) callback.call(receiver, value, name, this);
  }

  *entries(): Generator<Pair> {
    for (let index = 0; index < this.#pairs.length; index++) yield [...this.#pairs[index]];
  }

  *keys(): Generator<string> {
    for (const [name] of this) yield name;
  }

  *values(): Generator<string> {
    for (const [, value] of this) yield value;
  }

  [Symbol.iterator](): Generator<Pair> {
    return this.entries();
  }

  toString(): string {
    return this.#pairs.map((pair) => pair.map(encode).join("=")).join("&");
  }

  [Symbol.for("nodejs.util.inspect.custom")](_depth: number, options: object): string {
    const shown = this.#pairs.map((pair) =>
      pair.map((text) => nativeInspect(text, options)).join(" => "),
    );
    return shown.length === 0 ? "URLSearchParams {}" : `URLSearchParams { ${shown.join(", ")} }`;
  }

  #change(pairs: Pair[]): void {
    this.#pairs = pairs;
    this.#update?.(this.toString());
  }
}
