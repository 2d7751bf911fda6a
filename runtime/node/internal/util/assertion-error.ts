/** What a failed assertion throws, with the message that Node would write for it. */
declare function nativeInspect(value: unknown, options: object): string;

interface Details {
  readonly message?: unknown;
  readonly actual?: unknown;
  readonly expected?: unknown;
  readonly operator?: string;
}

const OPTIONS = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: null,
  sorted: true,
  getters: true,
};
/** Two short values stand on one line. */
const LONGEST_PAIR = 12;

const HEADINGS: Readonly<Record<string, string>> = {
  strictEqual: "Expected values to be strictly equal:",
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  deepEqual: "Expected values to be loosely deep-equal:",
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};

/** The lines between what both start and end with are marked. */
function difference(actual: string, expected: string): string {
  const [added, removed] = [actual.split("\n"), expected.split("\n")];
  const [before, after]: string[][] = [[], []];
  while (added.length > 0 && added.at(-1) === removed.at(-1))
    after.unshift(`  ${removed.pop() && added.pop()}`);
  while (added.length > 0 && added[0] === removed[0])
    before.push(`  ${removed.shift() && added.shift()}`);
  return [
    ...before,
    ...added.map((line) => `+ ${line}`),
    ...removed.map((line) => `- ${line}`),
    ...after,
  ].join("\n");
}

function describe({ actual, expected, operator = "" }: Details): string {
  const [left, right] = [actual, expected].map((value) => nativeInspect(value, OPTIONS));
  const heading = HEADINGS[operator];
  if (heading === undefined) return `${left} ${operator} ${right}`;
  if (operator.startsWith("not"))
    return `${heading}${left.length > 5 || operator === "notDeepEqual" ? "\n\n" : " "}${left}`;
  if (operator === "deepEqual")
    return `${heading}\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
  if (left === right) return `Values have same structure but are not reference-equal:\n\n${left}\n`;
  const arePlain = [actual, expected].every((value) => typeof value !== "object" || value === null);
  if (arePlain && left.length + right.length <= LONGEST_PAIR)
    return `${heading}\n\n${left} !== ${right}\n`;
  return `${heading}\n+ actual - expected\n\n${difference(left, right)}`;
}

export class AssertionError extends Error {
  generatedMessage: boolean;
  readonly code = "ERR_ASSERTION";
  readonly actual: unknown;
  readonly expected: unknown;
  readonly operator: string | undefined;

  constructor(details: Details) {
    super(`${details.message ?? describe(details)}`);
    this.generatedMessage = !details.message;
    this.actual = details.actual;
    this.expected = details.expected;
    this.operator = details.operator;
  }

  override get name(): string {
    return "AssertionError";
  }

  override toString(): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
}
