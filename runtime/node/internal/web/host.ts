/** The host of a URL, by the URL Standard. Of IDNA's mappings, only those of case and of NFKC are made. */
import { formatIPv6, parseIPv6 } from "../ip.ts";
import { percentDecode, percentEncode } from "../percent.ts";

/** Undefined if it is not valid. */
export function parseHost(text: string, isSpecial: boolean): string | undefined {
  if (/^(?:[a-z\d-]+\.)*[a-z][a-z\d-]*$/.test(text)) return text;
  if (text.startsWith("[")) {
    const groups = text.endsWith("]") ? parseIPv6(text.slice(1, -1)) : undefined;
    return groups && `[${formatIPv6(groups)}]`;
  }
  if (!isSpecial)
    return /[ #/:<>?@[\\\]^|]/.test(text) || text.includes("\0")
      ? undefined
      : percentEncode(text, /[^ -~]+/g);
  const domain = toAscii(percentDecode(text));
  if (!/^[!"$&-.\d;=_-{}~]+$/.test(domain)) return undefined;
  const labels = domain.replace(/(?<=.)\.$/, "").split(".");
  return /^(\d+|0x[\da-f]*)$/.test(labels[labels.length - 1]) ? parseNumbered(labels) : domain;
}

/** An address of IPv4, whose parts may be octal or hexadecimal, and fewer than four. */
export function domainToASCII(domain: unknown): string {
  return parseHost(`${domain}`, true) ?? "";
}

function parseNumbered(labels: readonly string[]): string | undefined {
  const parts = labels.map((label) =>
    Number(
      /^0x$/.test(label)
        ? 0
        : /^0\d/.test(label)
          ? `0o${label}`
          : /^(\d+|0x.*)$/.test(label)
            ? label
            : Number.NaN,
    ),
  );
  const last = parts.pop() ?? 0;
  if (parts.length > 3 || !parts.every((part) => part < 256) || !(last < 256 ** (4 - parts.length)))
    return undefined;
  const address = parts.reduce((sum, part, index) => sum + part * 256 ** (3 - index), last);
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 0xff).join(".");
}

function toAscii(domain: string): string {
  if (!/[\x80-\uffff]/.test(domain)) return domain.toLowerCase();
  const labels = domain
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\xad\u200b]/g, "")
    .split(/[.\u3002]/);
  return labels
    .map((label) =>
      /[\x80-\uffff]/.test(label) && !label.includes("\uFFFD") ? `xn--${punycode(label)}` : label,
    )
    .join(".");
}

/** RFC 3492, section 6.3. */
function punycode(label: string): string {
  const points = Array.from(label, (character) => character.codePointAt(0) ?? 0);
  const basic = label.replace(/[\x80-\uffff]/g, "");
  const digit = (value: number): string => "abcdefghijklmnopqrstuvwxyz0123456789"[value];
  let output = basic === "" ? "" : `${basic}-`;
  let [least, delta, bias, done] = [0x80, 0, 72, basic.length];
  for (const next of [...new Set(points.filter((point) => point >= 0x80))].sort(
    (one, other) => one - other,
  )) {
    delta += (next - least) * (done + 1);
    for (const point of points) {
      if (point < next) delta++;
      if (point !== next) continue;
      let rest = delta;
      for (let step = 36; ; step += 36) {
        const threshold = Math.min(Math.max(step - bias, 1), 26);
        if (rest < threshold) break;
        output += digit(threshold + ((rest - threshold) % (36 - threshold)));
        rest = Math.floor((rest - threshold) / (36 - threshold));
      }
      output += digit(rest);
      bias = adaptedBias(Math.floor(delta / (done === basic.length ? 700 : 2)), ++done);
      delta = 0;
    }
    delta++;
    least = next + 1;
  }
  return output;
}

function adaptedBias(damped: number, count: number): number {
  let delta = damped + Math.floor(damped / count);
  let bias = 0;
  for (; delta > 455; bias += 36) delta = Math.floor(delta / 35);
  return bias + Math.floor((36 * delta) / (delta + 38));
}
