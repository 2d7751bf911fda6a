/** `node:url`. */
export { fileURLToPath } from "./internal/file-url.ts";
export { format, parse, resolve, Url } from "./internal/legacy-url.ts" with {
  when: "format parse resolve Url",
};
export { pathToFileURL } from "./internal/path-url.ts" with { when: "pathToFileURL" };
export { urlToHttpOptions } from "./internal/url-options.ts";
export { domainToASCII } from "./internal/web/host.ts" with { when: "domainToASCII" };
export { URLSearchParams } from "./internal/web/search-parameters.ts" with {
  when: "URLSearchParams",
};
export { URL } from "./internal/web/url.ts" with { when: "URL" };
