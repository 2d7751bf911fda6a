/** Internet addresses, between text and numbers. */

/** Four bytes, from the strict dotted form. */
export function parseIPv4(text: string): number[] | undefined {
  const parts = text.split(".");
  const isValid =
    parts.length === 4 &&
    parts.every((part) => /^(0|[1-9]\d{0,2})$/.test(part) && Number(part) < 256);
  return isValid ? parts.map(Number) : undefined;
}

/** Eight groups of 16 bits. */
export function parseIPv6(text: string): number[] | undefined {
  const lastColon = text.lastIndexOf(":");
  const tail = parseIPv4(text.slice(lastColon + 1));
  const groups =
    tail && [tail[0] * 256 + tail[1], tail[2] * 256 + tail[3]].map((group) => group.toString(16));
  const halves = (groups ? text.slice(0, lastColon + 1) + groups.join(":") : text).split("::");
  const [front, back = []] = halves.map((half) => (half === "" ? [] : half.split(":")));
  const missing = 8 - front.length - back.length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return undefined;
  const all = [...front, ...new Array<string>(missing).fill("0"), ...back];
  return all.every((group) => /^[\da-f]{1,4}$/i.test(group))
    ? all.map((group) => Number.parseInt(group, 16))
    : undefined;
}

/** The longest run of zeros is left out. */
export function formatIPv6(groups: readonly number[]): string {
  const text = `:${groups.map((group) => group.toString(16)).join(":")}:`;
  const [longest] = (text.match(/:0(:0)+:/g) ?? []).sort((one, other) => other.length - one.length);
  return (longest ? text.replace(longest, "::") : text).replace(/^:(?!:)|(?<!:):$/g, "");
}

export function isIP(text: unknown): 0 | 4 | 6 {
  return parseIPv4(`${text}`) ? 4 : parseIPv6(`${text}`.replace(/%[\w.:-]+$/, "")) ? 6 : 0;
}
