/**
 * The parts of `Intl` that tools use, in `en-US`. Formats and comparisons are those of the
 * `toLocaleString` and `localeCompare` methods, which refuse the options and locales that they lack.
 */
import { realpathSync } from "../fs/names.ts" with { when: "resolvedOptions" };
import { Segmenter } from "./segmenter.ts" with { when: "Segmenter" };

type Locales = string | string[] | undefined;
type Options = Readonly<Record<string, unknown>>;

const LOCALE = "en-US";
const DATE_FIELDS = /^(weekday|year|month|day|hour|minute|second|(date|time)Style)$/;

function checkLocale(locales: Locales): void {
  (0).toLocaleString(locales);
}

function timeZoneName(): string {
  try {
    const name = process.env.TZ ?? `${realpathSync("/etc/localtime")}`;
    return name.replace(/^:|^.*zoneinfo\//, "").replace(/^(Etc\/UTC|\/.*)?$/, "UTC");
  } catch {
    return "UTC";
  }
}

// The first three are functions because programs also call them without `new`.

function NumberFormat(locales?: Locales, options?: Options): object {
  const format = (value: unknown): string =>
    (typeof value === "bigint" ? value : Number(value)).toLocaleString(locales, options);
  format(0);
  return { __proto__: NumberFormat.prototype, format };
}

function DateTimeFormat(locales?: Locales, options: Options = {}): object {
  const hasFields = Object.keys(options).some((key) => DATE_FIELDS.test(key) && options[key]);
  const format = (time: Date | number = Date.now()): string => {
    const date = new Date(Number(time));
    if (Number.isNaN(date.getTime())) throw new RangeError("Invalid time value");
    return date[hasFields ? "toLocaleString" : "toLocaleDateString"](locales, options);
  };
  const resolvedOptions = (): Options => ({
    locale: LOCALE,
    calendar: "gregory",
    numberingSystem: "latn",
    ...options,
    timeZone: options.timeZone ?? timeZoneName(),
  });
  format(0);
  return { __proto__: DateTimeFormat.prototype, format, resolvedOptions };
}

function Collator(locales?: Locales, options?: Options): object {
  const compare = (left: unknown, right: unknown): number =>
    `${left}`.localeCompare(`${right}`, locales, options);
  compare("", "");
  return { __proto__: Collator.prototype, compare };
}

class PluralRules {
  readonly #isOrdinal: boolean;

  constructor(locales?: Locales, { type = "cardinal", ...others }: Options = {}) {
    checkLocale(locales);
    if (Object.keys(others).length > 0) throw new RangeError("Only the option type is supported");
    this.#isOrdinal = type === "ordinal";
  }

  select(value: number): string {
    const count = Number(Math.abs(value).toFixed(3));
    if (!this.#isOrdinal) return count === 1 ? "one" : "other";
    const isTeen = Math.floor(count / 10) % 10 === 1;
    return (!isTeen && ["other", "one", "two", "few"][count % 10]) || "other";
  }
}

class ListFormat {
  /** What stands between two items, and before the last of more. */
  readonly #joints: readonly [string, string];
  readonly #comma: string;

  constructor(locales?: Locales, { type = "conjunction", style = "long" }: Options = {}) {
    checkLocale(locales);
    this.#comma = type === "unit" && style === "narrow" ? " " : ", ";
    const word = type === "disjunction" ? "or" : style === "short" ? "&" : "and";
    const isBare = type === "unit" || (type === "conjunction" && style === "narrow");
    this.#joints = isBare ? [this.#comma, this.#comma] : [` ${word} `, `, ${word} `];
  }

  format(list: Iterable<string> = []): string {
    const items = [...list];
    if (items.length <= 2) return items.join(this.#joints[0]);
    return items.slice(0, -1).join(this.#comma) + this.#joints[1] + items.at(-1);
  }
}

const partial = { Collator, DateTimeFormat, ListFormat, NumberFormat, PluralRules, Segmenter };

export { partial as Intl };
