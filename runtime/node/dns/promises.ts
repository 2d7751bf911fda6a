/** Of `node:dns/promises`, the system's own look-up of a name. */
import { checkString } from "../internal/errors.ts";
import { isIP } from "../internal/ip.ts";
import { promised } from "../internal/later.ts";
import { hostError, lookUpHost } from "../internal/net/addresses.ts";

interface Address {
  readonly address: string;
  readonly family: number;
}

export async function lookup(
  hostname: string,
  options?: number | { family?: number | string; all?: boolean },
): Promise<Address | Address[]> {
  checkString(hostname, "hostname");
  const { family = 0, all = false } =
    typeof options === "number" ? { family: options } : { ...options };
  const wanted = isIP(hostname) === 0 ? Number(`${family}`.replace("IPv", "")) : 0;
  const found = ((await promised(lookUpHost, hostname)) as string[])
    .map((address) => ({ address, family: isIP(address) }))
    .filter((each) => wanted === 0 || each.family === wanted);
  if (found.length === 0) throw hostError("ENOTFOUND", hostname);
  return all ? found : found[0];
}
