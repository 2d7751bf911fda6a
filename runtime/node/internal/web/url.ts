/** `URL`. */
import { typeFailure } from "../errors.ts";
import { tieToUrl, URLSearchParams } from "./search-parameters.ts";
import {
  DEFAULT_PORTS,
  encodeFragment,
  encodeQuery,
  encodeUser,
  isSpecial,
  parseUrl,
  setHost,
  setPath,
  setPort,
  type UrlRecord,
  withoutBreaks,
  writeUrl,
} from "./url-record.ts";

declare function nativeInspect(value: unknown, options: object): string;

function tryParse(input: unknown, base: unknown): UrlRecord | undefined {
  const parent = base === undefined ? undefined : parseUrl(base);
  return base !== undefined && parent === undefined ? undefined : parseUrl(input, parent);
}

function parse(input: unknown, base?: unknown): UrlRecord {
  const url = tryParse(input, base);
  if (url !== undefined) return url;
  throw Object.assign(
    typeFailure("ERR_INVALID_URL", "Invalid URL"),
    { input: `${input}` },
    base === undefined ? {} : { base: `${base}` },
  );
}

export class URL {
  #url: UrlRecord;
  #parameters: URLSearchParams | undefined;

  constructor(input: unknown, base?: unknown) {
    this.#url = parse(input, base);
  }

  static canParse(input: unknown, base?: unknown): boolean {
    return tryParse(input, base) !== undefined;
  }

  static parse(input: unknown, base?: unknown): URL | null {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  get href(): string {
    return writeUrl(this.#url);
  }
  set href(text: string) {
    this.#url = parse(text);
    this.#retie();
  }

  get origin(): string {
    const { scheme, path } = this.#url;
    if (scheme === "blob" && /^https?:/.test(path)) return URL.parse(path)?.origin ?? "null";
    return DEFAULT_PORTS.get(scheme) ? `${scheme}://${this.host}` : "null";
  }

  get protocol(): string {
    return `${this.#url.scheme}:`;
  }
  set protocol(text: string) {
    const scheme = /^[a-z][a-z\d+.-]*(?=:)/.exec(`${withoutBreaks(text).toLowerCase()}:`)?.[0];
    const url = this.#url;
    if (
      scheme === undefined ||
      DEFAULT_PORTS.has(scheme) !== isSpecial(url) ||
      (url.scheme === "file" && url.host === "")
    )
      return;
    url.scheme = scheme;
    setPort(url, url.port);
  }

  get username(): string {
    return this.#url.username;
  }
  set username(text: string) {
    if (this.#hasServer) this.#url.username = encodeUser(`${text}`);
  }

  get password(): string {
    return this.#url.password;
  }
  set password(text: string) {
    if (this.#hasServer) this.#url.password = encodeUser(`${text}`);
  }

  get host(): string {
    return this.hostname + (this.port && `:${this.port}`);
  }
  set host(text: string) {
    const [host] = withoutBreaks(text).split(isSpecial(this.#url) ? /[/?#\\]/ : /[/?#]/);
    if (!this.#url.isOpaque) setHost(this.#url, host.replace(/:$/, ""));
  }

  get hostname(): string {
    return this.#url.host ?? "";
  }
  set hostname(text: string) {
    if (!/^[^[/?#]*:/.test(text)) this.host = text;
  }

  get port(): string {
    return this.#url.port;
  }
  set port(text: string) {
    const digits = /^(\d+|$)/.exec(withoutBreaks(text))?.[0];
    if (this.#hasServer && digits !== undefined) setPort(this.#url, digits);
  }

  get pathname(): string {
    return this.#url.path;
  }
  set pathname(text: string) {
    if (!this.#url.isOpaque) setPath(this.#url, withoutBreaks(text).replace(/^(?![/\\]|$)/, "/"));
  }

  get search(): string {
    return this.#url.query ? `?${this.#url.query}` : "";
  }
  set search(text: string) {
    this.#url.query =
      text === "" ? undefined : encodeQuery(this.#url, withoutBreaks(text).replace(/^\?/, ""));
    this.#retie();
  }

  get searchParams(): URLSearchParams {
    if (this.#parameters === undefined) {
      this.#parameters = new URLSearchParams();
      this.#retie();
    }
    return this.#parameters;
  }

  get hash(): string {
    return this.#url.fragment ? `#${this.#url.fragment}` : "";
  }
  set hash(text: string) {
    this.#url.fragment =
      text === "" ? undefined : encodeFragment(withoutBreaks(text).replace(/^#/, ""));
  }

  get [Symbol.toStringTag](): string {
    return "URL";
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }

  [Symbol.for("nodejs.util.inspect.custom")](_depth: number, options: object): string {
    const {
      href,
      origin,
      protocol,
      username,
      password,
      host,
      hostname,
      port,
      pathname,
      search,
      searchParams,
      hash,
    } = this;
    const server = { href, origin, protocol, username, password, host, hostname, port };
    return `URL ${nativeInspect({ ...server, pathname, search, searchParams, hash }, options)}`;
  }

  get #hasServer(): boolean {
    return Boolean(this.#url.host) && this.#url.scheme !== "file";
  }

  #retie(): void {
    if (this.#parameters === undefined) return;
    tieToUrl(this.#parameters, this.#url.query ?? "", (query) => {
      this.#url.query = query || undefined;
    });
  }
}
