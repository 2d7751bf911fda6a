/** A URL as the options of a request. */
export function urlToHttpOptions(url: URL): object {
  const { protocol, hash, search, pathname, href, username, password } = url;
  const hostname = url.hostname.replace(/^\[(.*)\]$/, "$1");
  const port = url.port === "" ? {} : { port: Number(url.port) };
  const auth =
    username || password
      ? { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }
      : {};
  return {
    protocol,
    hostname,
    hash,
    search,
    pathname,
    path: pathname + search,
    href,
    ...port,
    ...auth,
  };
}
