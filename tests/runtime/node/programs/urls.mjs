// URL, its search parameters, and their older kin.
import querystring from "node:querystring";
import url, { fileURLToPath, pathToFileURL } from "node:url";
import { randomness, show } from "./shared/show.mjs";

const { pick, text } = randomness(11);
const STARTS = [
  "http://",
  "HTTPS://",
  "file://",
  "ws:",
  "app://",
  "mailto:",
  "//",
  "/",
  "",
  "?",
  "#",
];
const HOSTS = [
  "a.B",
  "u:p@h",
  "h:80",
  "h:0443",
  "[::1:0:0:0]",
  "0x7f.1",
  "1.2.3.4.5",
  "bücher.例え",
  "a b",
  "h:99999",
  "localhost",
  "",
];
const RESTS = ["/", "/", "\\", "./", "../", "%2e/", "a", "é", " b", "?q='1", "#f`", "%zz", "{"];
const BASES = [undefined, "http://u@h:8/a/b?c#d", "app://h/a/b"];

for (let round = 0; round < 1200; round++) {
  const [input, base] = [
    pick(STARTS) + pick(HOSTS) + pick(["/", "/", "?", ""]) + text(RESTS, 4),
    pick(BASES),
  ];
  show(() => `${input} ${base} ${URL.canParse(input, base) && new URL(input, base).href}`);
}

const address = new URL("https://example.com:8080/a?x=1&y=a+b%21&x=2#top");
console.log(address, JSON.stringify(address));
const CHANGES = {
  protocol: "http",
  port: "80",
  host: "h:9/x",
  hostname: "é.fr",
  username: "a@b",
  password: ":",
  pathname: "p q/../r?",
  search: "k=v w",
  hash: "",
};
for (const [name, value] of Object.entries(CHANGES)) {
  address[name] = value;
  console.log(address.href, address.origin, [...address.searchParams]);
}
const { searchParams } = address;
searchParams.append("b", "é&~");
searchParams.set("a", 1);
searchParams.append("a", 0);
searchParams.sort();
console.log(address.search, searchParams.getAll("a"), searchParams.size);
searchParams.delete("a", "1");
show(
  () => `${address}`,
  () => `${new URLSearchParams({ a: [1, 2] })} ${new URLSearchParams([["%", " "]])}`,
  () => new URL("nowhere"),
  () => [pathToFileURL("/a b/#é%/").href, fileURLToPath("file:///a%20b/../%C3%A9?x")],
  () => fileURLToPath("http://a/"),
  () =>
    ["/p?a=1&a=2#h", "HTTP://u:p@Host:80", "mailto:a@b.c", "a b"].map((given) => ({
      ...url.parse(given, true),
    })),
  () =>
    url.format({ protocol: "http", hostname: "h", port: 1, pathname: "p", query: { a: [1, "é"] } }),
  () => [url.resolve("http://h/a/b", "../c"), url.resolve("/a/b", "c")],
  () => [
    querystring.parse("a=1&b&a=%zz+%C3%A9"),
    querystring.stringify({ a: [1, null], "b c": true }),
  ],
);
