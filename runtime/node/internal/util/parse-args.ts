/** `util.parseArgs`. */
import { typeFailure } from "../errors.ts";

interface Option {
  readonly type: "string" | "boolean";
  readonly short?: string;
  readonly multiple?: boolean;
  readonly default?: unknown;
}

interface Configuration {
  readonly args?: readonly string[];
  readonly options?: Readonly<Record<string, Option>>;
  readonly strict?: boolean;
  readonly allowPositionals?: boolean;
  readonly allowNegative?: boolean;
  readonly tokens?: boolean;
}

interface OptionToken {
  readonly kind: "option";
  name: string;
  readonly rawName: string;
  readonly index: number;
  readonly value: string | undefined;
  readonly inlineValue: boolean | undefined;
}

type Token =
  | OptionToken
  | { kind: "positional"; index: number; value: string }
  | { kind: "option-terminator"; index: number };

function tokensOf(args: readonly string[], options: ReadonlyMap<string, Option>): Token[] {
  const tokens: Token[] = [];
  let isPastOptions = false;
  for (let next = 0; next < args.length; ) {
    const index = next++;
    const word = args[index];
    const addOption = (name: string, rawName: string, inline: string | undefined): void => {
      const value = inline ?? (options.get(name)?.type === "string" ? args[next++] : undefined);
      tokens.push({
        kind: "option",
        name,
        rawName,
        index,
        value,
        inlineValue: value === undefined ? undefined : inline !== undefined,
      });
    };
    if (isPastOptions || word.length < 2 || word[0] !== "-")
      tokens.push({ kind: "positional", index, value: word });
    else if (word === "--") {
      isPastOptions = true;
      tokens.push({ kind: "option-terminator", index });
    } else if (word[1] === "-") {
      const equals = word.indexOf("=", 3);
      const rawName = equals < 0 ? word : word.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals < 0 ? undefined : word.slice(equals + 1));
    } else {
      for (let at = 1; at < word.length; at++) {
        const [name, option] = [...options].find(([, { short }]) => short === word[at]) ?? [
          word[at],
          options.get(word[at]),
        ];
        const takesRest = option?.type === "string" && at + 1 < word.length;
        addOption(name, `-${word[at]}`, takesRest ? word.slice(at + 1) : undefined);
        if (takesRest) break;
      }
    }
  }
  return tokens;
}

function checkOption(
  { name, rawName, value, inlineValue }: OptionToken,
  option: Option | undefined,
  allowsPositionals: boolean,
): void {
  if (option === undefined) {
    const hint =
      ". To specify a positional argument starting with a '-', place it at the end of the " +
      `command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw typeFailure(
      "ERR_PARSE_ARGS_UNKNOWN_OPTION",
      `Unknown option '${rawName}'${allowsPositionals ? hint : ""}`,
    );
  }
  const spelling = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  let problem = "";
  if (option.type === "string" && value === undefined)
    problem = `Option '${spelling} <value>' argument missing`;
  else if (option.type === "boolean" && value !== undefined)
    problem = `Option '${spelling}' does not take an argument`;
  else if (!inlineValue && /^-./s.test(value ?? "")) {
    const example = rawName.startsWith("--")
      ? `'${rawName}=-XYZ'`
      : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
    problem =
      `Option '${rawName}' argument is ambiguous.\n` +
      `Did you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${example}.`;
  }
  if (problem !== "") throw typeFailure("ERR_PARSE_ARGS_INVALID_OPTION_VALUE", problem);
}

export function parseArgs(configuration: Configuration = {}): object {
  const { args = process.argv.slice(2), strict = true, allowPositionals = !strict } = configuration;
  const options = new Map(Object.entries(configuration.options ?? {}));
  const tokens = tokensOf(args, options);
  const values: Record<string, unknown> = Object.create(null);
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === "positional") {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) throw typeFailure("ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL", message);
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const isNegated =
        configuration.allowNegative && token.name.startsWith("no-") && token.value === undefined;
      if (isNegated) token.name = token.name.slice("no-".length);
      const { name } = token;
      if (strict) checkOption(token, options.get(name), allowPositionals);
      const value = token.value ?? !isNegated;
      values[name] = options.get(name)?.multiple
        ? [...((values[name] as unknown[]) ?? []), value]
        : value;
    }
  }
  for (const [name, option] of options)
    if (option.default !== undefined) values[name] ??= option.default;
  return configuration.tokens ? { values, positionals, tokens } : { values, positionals };
}
