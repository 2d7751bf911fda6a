// GNU's ordinary option syntax, as the binary utilities take it: `-abc`, `-oVALUE`, `-o VALUE`,
// `--name`, `--name=VALUE` and `--name VALUE`, mixed with operands until `--`.

import { QuernError } from "../source/error.ts";

/** Keyed by spellings, such as `"-o --output="`. A final `=` means that the option takes a value. */
export type OptionTable = Readonly<Record<string, (value: string) => unknown>>;

/** Calls the table's functions in the order of the arguments, and returns the operands. */
export function getOptions(args: readonly string[], table: OptionTable): string[] {
  const operands: string[] = [];
  let next = 0;

  /** Returns whether the option took a value. */
  const apply = (spelling: string, attached: string | undefined): boolean => {
    const key = Object.keys(table).find((each) =>
      each.replace("=", "").split(" ").includes(spelling),
    );
    if (key === undefined) throw new QuernError(`unrecognized option '${spelling}'`);
    const takesValue = key.endsWith("=");
    const value = takesValue ? (attached ?? args[next++]) : "";
    if (value === undefined) throw new QuernError(`option '${spelling}' needs a value`);
    table[key](value);
    return takesValue;
  };

  while (next < args.length) {
    const argument = args[next++];
    if (argument === "--") return operands.concat(args.slice(next));
    if (argument.startsWith("--")) {
      const equals = argument.indexOf("=");
      if (equals < 0) apply(argument, undefined);
      else if (!apply(argument.slice(0, equals), argument.slice(equals + 1))) {
        throw new QuernError(`option '${argument.slice(0, equals)}' takes no value`);
      }
    } else if (argument.startsWith("-") && argument !== "-") {
      for (let at = 1; at < argument.length; at++) {
        if (apply("-" + argument[at], argument.slice(at + 1) || undefined)) break;
      }
    } else {
      operands.push(argument);
    }
  }
  return operands;
}
