/** Parses and writes URLs, by the URL Standard. Each part is kept as it is written out. */
import { percentEncode } from "../percent.ts";
import { parseHost } from "./host.ts";

export interface UrlRecord {
  scheme: string;
  username: string;
  password: string;
  host: string | undefined;
  port: string;
  /** Unless it is opaque, each segment starts with a slash. */
  path: string;
  isOpaque: boolean;
  query: string | undefined;
  fragment: string | undefined;
}

export const DEFAULT_PORTS: ReadonlyMap<string, string> = new Map([
  ["http", "80"],
  ["https", "443"],
  ["ws", "80"],
  ["wss", "443"],
  ["ftp", "21"],
  ["file", ""],
]);

/** With nothing to encode, and no segment that could be a dot or two. */
const PLAIN_PATH = /^(?:\/(?:[\w~-][\w.~-]*)?)+$/;

export const encodeUser = (text: string): string =>
  percentEncode(text, /([^!-~]|["#/:-@[-^`{-}])+/g);
export const encodeFragment = (text: string): string => percentEncode(text, /([^!-~]|["<>`])+/g);

export function isSpecial({ scheme }: UrlRecord): boolean {
  return DEFAULT_PORTS.has(scheme);
}

export function encodeQuery(url: UrlRecord, text: string): string {
  return percentEncode(text, isSpecial(url) ? /([^!-~]|["#<>'])+/g : /([^!-~]|["#<>])+/g);
}

export function withoutBreaks(text: unknown): string {
  return `${text}`.replace(/[\t\n\r]/g, "");
}

/** Gives false if it is not valid. */
export function setPort(url: UrlRecord, digits: string): boolean {
  if (!/^\d*$/.test(digits) || Number(digits) > 65535) return false;
  const port = digits === "" ? "" : `${Number(digits)}`;
  url.port = port === DEFAULT_PORTS.get(url.scheme) ? "" : port;
  return true;
}

/** From `host` or `host:port`. Gives false if it is not valid. */
export function setHost(url: UrlRecord, text: string): boolean {
  const isFile = url.scheme === "file";
  const [, name, port] = isFile ? ["", text] : (/^(\[.*?\]|[^:]*)(?::(.*))?$/s.exec(text) ?? []);
  if (name === undefined || (name === "" && !isFile && (isSpecial(url) || port !== undefined)))
    return false;
  const host = name === "" ? "" : parseHost(name, isSpecial(url));
  if (host === undefined || (port !== undefined && !setPort(url, port))) return false;
  url.host = isFile && host === "localhost" ? "" : host;
  return true;
}

/** `text` is empty or starts with a slash. */
export function setPath(url: UrlRecord, text: string): void {
  if (PLAIN_PATH.test(text)) {
    url.path = text;
    return;
  }
  const segments: string[] = [];
  const given = (isSpecial(url) ? text.replaceAll("\\", "/") || "/" : text).split("/").slice(1);
  for (const [index, segment] of given.entries()) {
    const dots = segment.replace(/%2e/gi, ".");
    if (dots === "..") segments.pop();
    if (dots !== "." && dots !== "..")
      segments.push(percentEncode(segment, /([^!-~]|["#<>?`{}])+/g));
    else if (index === given.length - 1) segments.push("");
  }
  url.path = segments.map((segment) => `/${segment}`).join("");
}

function setAuthority(url: UrlRecord, authority: string): boolean {
  const at = url.scheme === "file" ? -1 : authority.lastIndexOf("@");
  url.username = "";
  url.password = "";
  url.port = "";
  if (at < 0) return setHost(url, authority);
  const user = authority.slice(0, at);
  const colon = `${user}:`.indexOf(":");
  url.username = encodeUser(user.slice(0, colon));
  url.password = encodeUser(user.slice(colon + 1));
  return at + 1 < authority.length && setHost(url, authority.slice(at + 1));
}

/** Undefined if it is not valid. */
export function parseUrl(input: unknown, given?: UrlRecord): UrlRecord | undefined {
  let text = `${input}`;
  if (/[^!-\uffff]/.test(text))
    text = withoutBreaks(text).replace(/^[^!-\uffff]+|[^!-\uffff]+$/g, "");
  const [, written, hierarchy, query, fragment] =
    /^(?:([a-z][a-z\d+.-]*):)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(text) ?? [];
  const scheme = written?.toLowerCase() ?? given?.scheme;
  const base =
    written === undefined || (scheme === given?.scheme && DEFAULT_PORTS.has(scheme))
      ? given
      : undefined;
  if (scheme === undefined || (base?.isOpaque && !text.startsWith("#"))) return undefined;
  const url: UrlRecord = {
    scheme,
    username: base?.username ?? "",
    password: base?.password ?? "",
    host: base?.host,
    port: base?.port ?? "",
    path: base?.path ?? "",
    isOpaque: base?.isOpaque ?? false,
    query: base?.query,
    fragment: fragment === undefined ? undefined : encodeFragment(fragment),
  };
  if (hierarchy !== "" || query !== undefined)
    url.query = query === undefined ? undefined : encodeQuery(url, query);
  if (hierarchy === "" && base !== undefined) return url;
  return setHierarchy(url, isSpecial(url) ? hierarchy.replaceAll("\\", "/") : hierarchy, base)
    ? url
    : undefined;
}

function setHierarchy(url: UrlRecord, text: string, base: UrlRecord | undefined): boolean {
  const needsHost = isSpecial(url) && url.scheme !== "file";
  if (text.startsWith("//") || (needsHost && base === undefined)) {
    const [, authority = "", path = ""] =
      (needsHost ? /^\/*([^/]*)(.*)/s : /^..([^/]*)(.*)/s).exec(text) ?? [];
    setPath(url, path);
    return setAuthority(url, authority);
  }
  if (url.scheme === "file") url.host ??= "";
  url.isOpaque = !isSpecial(url) && base === undefined && !text.startsWith("/");
  if (url.isOpaque) url.path = percentEncode(text, /[^ -~]+/g);
  else
    setPath(
      url,
      text.startsWith("/") ? text : `${base?.path.replace(/\/[^/]*$/, "") ?? ""}/${text}`,
    );
  return true;
}

export function writeUrl({
  scheme,
  username,
  password,
  host,
  port,
  path,
  isOpaque,
  query,
  fragment,
}: UrlRecord): string {
  const user = username || password ? `${username}${password && `:${password}`}@` : "";
  const bare = !isOpaque && path.startsWith("//") ? "/." : "";
  const authority = host === undefined ? bare : `//${user}${host}${port && `:${port}`}`;
  return `${scheme}:${authority}${path}${query === undefined ? "" : `?${query}`}${fragment === undefined ? "" : `#${fragment}`}`;
}
