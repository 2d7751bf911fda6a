// The linker scripts that stand in for libraries, as glibc's libc.so does. They name inputs and
// define symbols; commands that lay out the output, such as SECTIONS, are refused.

import type { InputMode, LinkInput } from "../options.ts";
import { ScriptTokens } from "./tokens.ts";
import { parseVersionNodes, type VersionNode } from "./version-script.ts";

/** `name = base + offset`. */
export interface Assignment {
  readonly name: string;
  readonly base: string | undefined;
  readonly offset: number;
  /** `PROVIDE`: only if something refers to the name and nothing defines it. */
  readonly onlyIfWanted: boolean;
  readonly isHidden: boolean;
}

export interface InputScript {
  readonly inputs: LinkInput[];
  readonly libraryPaths: string[];
  readonly externals: string[];
  readonly assignments: Assignment[];
  versions: VersionNode[];
  entry: string | undefined;
}

const UNSUPPORTED_COMMAND = /^(SECTIONS|MEMORY|PHDRS|INSERT|INCLUDE|ASSERT|STARTUP|OUTPUT|TARGET)$/;

export function parseInputScript(
  bytes: Uint8Array,
  fileName: string,
  mode: InputMode,
): InputScript {
  const tokens = ScriptTokens.fromFile(bytes, fileName);
  const script: InputScript = {
    inputs: [],
    libraryPaths: [],
    externals: [],
    assignments: [],
    versions: [],
    entry: undefined,
  };
  while (tokens.peek() !== "") {
    if (!tokens.accept(";")) parseCommand(tokens, script, mode);
  }
  return script;
}

function parseCommand(tokens: ScriptTokens, script: InputScript, mode: InputMode): void {
  const command = tokens.name();
  switch (command) {
    case "INPUT":
      parseInputs(tokens, script.inputs, mode, true);
      break;
    case "GROUP":
      script.inputs.push({ kind: "group-start" });
      parseInputs(tokens, script.inputs, mode, true);
      script.inputs.push({ kind: "group-end" });
      break;
    case "SEARCH_DIR":
      parseNames(tokens, script.libraryPaths);
      break;
    case "EXTERN":
      parseNames(tokens, script.externals);
      break;
    case "ENTRY":
      script.entry = parseNames(tokens, [])[0];
      break;
    case "OUTPUT_FORMAT":
    case "OUTPUT_ARCH":
      parseNames(tokens, []);
      break;
    case "VERSION":
      tokens.expect("{");
      script.versions = script.versions.concat(parseVersionNodes(tokens));
      tokens.expect("}");
      break;
    case "PROVIDE":
    case "PROVIDE_HIDDEN":
    case "HIDDEN":
      tokens.expect("(");
      script.assignments.push(
        parseValue(tokens, tokens.name(), command !== "HIDDEN", command !== "PROVIDE"),
      );
      tokens.expect(")");
      break;
    default:
      if (UNSUPPORTED_COMMAND.test(command)) {
        throw tokens.error(`the linker script command ${command} is not supported`);
      }
      if (tokens.peek() !== "=") {
        throw tokens.error(
          `file format not recognized, and '${command.slice(0, 40)}' is no linker script command`,
        );
      }
      script.assignments.push(parseValue(tokens, command, false, false));
      tokens.expect(";");
  }
}

// names = "(" (name ","?)* ")"
function parseNames(tokens: ScriptTokens, names: string[]): string[] {
  tokens.expect("(");
  while (!tokens.accept(")")) {
    if (!tokens.accept(",")) names.push(tokens.name("path"));
  }
  return names;
}

// inputs = "(" (path | "-l" name | "AS_NEEDED" inputs | ",")* ")"
function parseInputs(
  tokens: ScriptTokens,
  inputs: LinkInput[],
  mode: InputMode,
  isOutermost: boolean,
): void {
  tokens.expect("(");
  while (!tokens.accept(")")) {
    if (tokens.accept(",")) continue;
    const name = tokens.name("path");
    if (name === "AS_NEEDED" && isOutermost)
      parseInputs(tokens, inputs, { ...mode, asNeeded: true }, false);
    else if (name.startsWith("-l")) inputs.push({ kind: "library", name: name.slice(2), mode });
    else inputs.push({ kind: "path", name, mode });
  }
}

/** The argument of `--defsym`. */
export function parseAssignment(text: string): Assignment {
  const tokens = new ScriptTokens(text, "--defsym " + text);
  const assignment = parseValue(tokens, tokens.name(), false, false);
  if (tokens.peek() !== "") throw tokens.unexpected("'+' or '-'");
  return assignment;
}

// value = "=" "-"? term (("+" | "-") term)*, where at most one term is a symbol, and is added
function parseValue(
  tokens: ScriptTokens,
  name: string,
  onlyIfWanted: boolean,
  isHidden: boolean,
): Assignment {
  tokens.expect("=");
  let base: string | undefined;
  let offset = 0;
  let sign = tokens.accept("-", "operand") ? -1 : 1;
  while (sign !== 0) {
    const term = tokens.name("operand");
    if (/^\d/.test(term)) offset += sign * parseNumber(tokens, term);
    else if (base === undefined && sign > 0 && term !== ".") base = term;
    else throw tokens.error("only a symbol plus or minus numbers is supported as a value");
    sign = tokens.accept("+", "operand") ? 1 : tokens.accept("-", "operand") ? -1 : 0;
  }
  return { name, base, offset, onlyIfWanted, isHidden };
}

function parseNumber(tokens: ScriptTokens, text: string): number {
  const scale = /k$/i.test(text) ? 1024 : /m$/i.test(text) ? 1024 * 1024 : 1;
  const digits = scale === 1 ? text : text.slice(0, -1);
  const value = Number(digits.replace(/^0(?=\d)/, "0o")) * scale;
  if (!Number.isSafeInteger(value)) throw tokens.error(`'${text}' is not a number below 2^53`);
  return value;
}
