/** From paths to `file:` URLs. */
import { resolve } from "./path/posix.ts";
import { percentEncode } from "./percent.ts";

export function pathToFileURL(path: string): URL {
  const whole = resolve(path);
  const ending = path.endsWith("/") && whole !== "/" ? "/" : "";
  return new URL(`file://${percentEncode(whole, /[\t\n\r #%?\\[\]^|~]+/g)}${ending}`);
}
