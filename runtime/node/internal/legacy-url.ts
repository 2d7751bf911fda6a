/** `url.parse` and its kin, which take any text and split it as best they can. */
import { parse as parseQuery, stringify } from "../querystring.ts";
import { checkString } from "./errors.ts";
import { percentDecode, percentEncode } from "./percent.ts";

const SLASHED = /^(https?|ftp|gopher|file|wss?):$/;
/** Stands for the origin that a relative URL lacks. */
const NOWHERE = "resolve://";

export class Url {
  protocol: string | null = null;
  slashes: boolean | null = null;
  auth: string | null = null;
  host: string | null = null;
  port: string | null = null;
  hostname: string | null = null;
  hash: string | null = null;
  search: string | null = null;
  query: string | object | null = null;
  pathname: string | null = null;
  path: string | null = null;
  href = "";
}

export function parse(text: string, parsesQuery = false, slashesDenoteHost = false): Url {
  checkString(text, "url");
  const url = new Url();
  const [, protocol, hierarchy, search, hash] =
    /^([a-z\d.+-]+:)?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(text.trim()) ?? [];
  const escaped = (part: string | undefined): string | null =>
    part ? percentEncode(part, /[\t\n\r "'<>\\^`{|}]+/g) : null;
  url.protocol = protocol?.toLowerCase() ?? null;
  let rest = hierarchy.replaceAll("\\", "/");
  if (rest.startsWith("//") && (protocol || slashesDenoteHost))
    [url.slashes, rest] = [true, rest.slice(2)];
  if (
    url.slashes ||
    (url.protocol && url.protocol !== "javascript:" && !SLASHED.test(url.protocol))
  ) {
    const [, auth, hostname, port, path] =
      /^(?:([^/]*)@)?([^/]*?)(?::(\d*))?(\/.*)?$/s.exec(rest) ?? [];
    url.auth = auth === undefined ? null : percentDecode(auth);
    url.host = hostname.toLowerCase() + (port ? `:${port}` : "");
    url.port = port || null;
    url.hostname = hostname.toLowerCase().replace(/^\[(.*)\]$/, "$1");
    rest = path ?? (hostname && SLASHED.test(url.protocol ?? "") ? "/" : "");
  }
  url.hash = escaped(hash);
  url.search = escaped(search);
  url.query = parsesQuery ? parseQuery(url.search?.slice(1)) : (url.search?.slice(1) ?? null);
  url.pathname = escaped(rest);
  url.path = (url.pathname ?? "") + (url.search ?? "") || null;
  url.href = format(url);
  return url;
}

export function format(given: string | Partial<Url>): string {
  if (typeof given === "string") return parse(given).href;
  if ("searchParams" in given) return `${given}`;
  const { auth, hostname, port, query } = given;
  const marked = (mark: string, text: string | null | undefined): string =>
    !text ? "" : text.startsWith(mark) ? text : mark + text;
  const protocol = given.protocol?.replace(/(?<=[^:])$/, ":") ?? "";
  const name = hostname?.includes(":") ? `[${hostname}]` : hostname;
  const server = given.host || (name ? name + marked(":", `${port || ""}`) : "");
  const host =
    server && auth ? `${encodeURIComponent(auth).replace(/%3A/g, ":")}@${server}` : server;
  const hasSlashes =
    given.slashes || (SLASHED.test(protocol) && (host !== "" || protocol === "file:"));
  const path = percentEncode(given.pathname ?? "", /[#?]/g);
  const search = marked(
    "?",
    given.search || (typeof query === "object" ? stringify(query) : ""),
  ).replaceAll("#", "%23");
  return (
    protocol +
    (hasSlashes ? `//${host}${marked("/", path)}` : host + path) +
    search +
    marked("#", given.hash)
  );
}

export function resolve(from: string, to: string): string {
  const { href } = new URL(to, new URL(from, `${NOWHERE}/`));
  if (!href.startsWith(NOWHERE)) return href;
  return href.slice(NOWHERE.length + (from.startsWith("/") || to.startsWith("/") ? 0 : 1));
}
