/** From `file:` URLs to paths. It needs no parser of URLs, which many tools would otherwise carry. */
import { invalidType, typeFailure } from "./errors.ts";
import { normalize } from "./path/posix.ts";

export function isUrl(value: unknown): value is URL {
  return typeof value === "object" && value !== null && "href" in value && "protocol" in value;
}

export function fileURLToPath(url: unknown): string {
  if (typeof url !== "string" && !isUrl(url))
    throw invalidType("path", "of type string or an instance of URL", url);
  const [, scheme, host = "", path] =
    /^(?:([a-z][\w+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)/i.exec(`${url}`) ?? [];
  if (scheme === undefined) throw typeFailure("ERR_INVALID_URL", "Invalid URL");
  if (scheme.toLowerCase() !== "file")
    throw typeFailure("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (host !== "" && host !== "localhost")
    throw typeFailure(
      "ERR_INVALID_FILE_URL_HOST",
      `File URL host must be "localhost" or empty on ${process.platform}`,
    );
  if (/%2f/i.test(path))
    throw typeFailure(
      "ERR_INVALID_FILE_URL_PATH",
      "File URL path must not include encoded / characters",
    );
  return decodeURIComponent(normalize(`/${path}`));
}
