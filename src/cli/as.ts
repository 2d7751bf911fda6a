/** `quern as`: assembles a file, taking GNU as's options. */
import { assemble } from "../asm/assemble.ts";
import { type Host, readRequiredFile } from "../host/host.ts";
import { findTarget, type Target, X86_64_LINUX } from "../ir/target.ts";
import { writeObject } from "../object/write.ts";
import { Diagnostics, WarningOptions } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { renderDiagnostics } from "../source/render.ts";
import { SourceMap } from "../source/source-map.ts";
import { VERSION } from "../source/version.ts";
import type { Command } from "./command.ts";

const HELP = `Usage: quern as [options] [FILE]

Assembles GNU-syntax assembly (standard input if there is no FILE) into an ELF object.

  -o FILE               the output (default a.out)
  -I DIR                look here for .include and .incbin files
  --defsym NAME=VALUE   define a symbol as an integer
  --target=TARGET       the target (default x86_64-linux)
  --noexecstack         mark the object as not needing an executable stack
  --execstack           mark it as needing one
  -W, --no-warn         show no warnings
  --fatal-warnings      treat warnings as errors
  --version, --help
`;

/** What compilers pass that asks for nothing beyond what is done anyway. */
const WITHOUT_EFFECT =
  /^(--64|-Q[yn]|--warn|-mrelax-relocations=yes|--nocompress-debug-sections|-g|--gdwarf-?[2-5]|-v)$/;

class Options {
  input: string | undefined = undefined;
  output = "a.out";
  target: Target = X86_64_LINUX;
  needsExecutableStack: boolean | undefined = undefined;
  readonly includeFolders: string[] = [];
  readonly constants = new Map<string, bigint>();
  readonly warnings = new WarningOptions();
}

export const asCommand: Command = (args, host) => {
  if (args.includes("--help")) {
    host.writeOutput(HELP);
    return 0;
  }
  if (args.includes("--version")) {
    host.writeOutput(`quern as ${VERSION} (accepts the GNU assembler's syntax and options)\n`);
    return 0;
  }
  return assembleFile(parseOptions(args), host);
};

function assembleFile(options: Options, host: Host): number {
  const { input = "-", output } = options;
  const identity = host.status(output)?.kind === "file" ? host.status(output)?.identity : undefined;
  if (identity !== undefined && identity === host.status(input)?.identity) {
    throw new QuernError(`${output}: the output is also the input`);
  }
  const source = input === "-" ? host.readStandardInput() : readRequiredFile(host, input);
  const diagnostics = new Diagnostics(new SourceMap(), options.warnings);
  const path = input === "-" ? "<stdin>" : input;
  try {
    const object = assemble(source, { ...options, path, diagnostics, files: host });
    if (!diagnostics.hasErrors) host.writeFile(output, writeObject(object));
  } catch (error) {
    if (!(error instanceof QuernError)) throw error;
    diagnostics.fatal(error);
  }
  host.writeError(renderDiagnostics(diagnostics, host.errorIsTerminal, "quern as"));
  return diagnostics.hasErrors ? 1 : 0;
}

function parseOptions(args: readonly string[]): Options {
  const options = new Options();
  for (let index = 0; index < args.length; index++) {
    const argument = args[index];
    const [, flag, attached] = /^(-[oI]|--defsym=?|--target=?)(.*)$/s.exec(argument) ?? [];
    if (flag !== undefined) {
      const value = attached || args[++index];
      if (value === undefined) throw new QuernError(`'${flag}' needs a value`);
      setValue(options, flag.replace("=", ""), value);
    } else if (argument === "--noexecstack" || argument === "--execstack") {
      options.needsExecutableStack = argument === "--execstack";
    } else if (argument === "-W" || argument === "--no-warn") {
      options.warnings.silent = true;
    } else if (argument === "--fatal-warnings") {
      options.warnings.areErrors = true;
    } else if (argument === "-" || argument === "--" || !argument.startsWith("-")) {
      if (options.input !== undefined) throw new QuernError("only one input file can be given");
      options.input = argument === "--" ? "-" : argument;
    } else if (!WITHOUT_EFFECT.test(argument)) {
      throw new QuernError(`unknown option '${argument}'`);
    }
  }
  return options;
}

function setValue(options: Options, flag: string, value: string): void {
  if (flag === "-o") {
    options.output = value;
  } else if (flag === "-I") {
    options.includeFolders.push(value);
  } else if (flag === "--target") {
    const target = findTarget(value);
    if (target === undefined) throw new QuernError(`unknown target '${value}'`);
    options.target = target;
  } else {
    const parts = /^([^=]+)=(-?)(0x[\da-f]+|0[0-7]*|[1-9]\d*)$/i.exec(value);
    if (parts === null) throw new QuernError(`--defsym needs NAME=INTEGER, not '${value}'`);
    const magnitude = BigInt(parts[3].replace(/^0(?=\d)/, "0o"));
    options.constants.set(parts[1], parts[2] === "-" ? -magnitude : magnitude);
  }
}
