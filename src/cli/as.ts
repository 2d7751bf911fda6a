/** `quern as`: assembles a file, taking GNU as's options. */
import { assemble } from "../asm/assemble.ts";
import { type Host, readRequiredFile } from "../host/host.ts";
import { findTarget, X86_64_LINUX } from "../ir/target.ts";
import { writeObject } from "../object/write.ts";
import { Diagnostics, WarningOptions } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { renderDiagnostics } from "../source/render.ts";
import { SourceMap } from "../source/source-map.ts";
import { versionLine } from "./binary-utility.ts";
import type { Command } from "./command.ts";
import { getOptions } from "./getopt.ts";

const HELP = `Usage: quern as [options] [FILE]

Assembles GNU-syntax assembly (standard input if there is no FILE) into an ELF object.

  -o FILE               the output (default a.out)
  -I DIR                look here for .include and .incbin files
  --defsym NAME=VALUE   define a symbol as an integer
  --target=TARGET       x86_64-linux, aarch64-linux or riscv64-linux; by default, this machine's
  --noexecstack         mark the object as not needing an executable stack
  --execstack           mark it as needing one
  -W, --no-warn         show no warnings
  --fatal-warnings      treat warnings as errors
  --version, --help
`;

class Options {
  input: string | undefined = undefined;
  output = "a.out";
  target = { name: X86_64_LINUX.name };
  needsExecutableStack: boolean | undefined = undefined;
  readonly includeFolders: string[] = [];
  readonly constants = new Map<string, bigint>();
  readonly warnings = new WarningOptions();
  /** The text of `--help` or `--version`. */
  answer = "";
}

export const asCommand: Command = (args, host) => {
  const options = parseOptions(args, host.system);
  if (options.answer === "") return assembleFile(options, host);
  host.writeOutput(options.answer);
  return 0;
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

function parseOptions(args: readonly string[], system: string): Options {
  const options = new Options();
  options.target.name = findTarget(system)?.name ?? options.target.name;
  const inputs = getOptions(args, {
    "-o=": (path) => (options.output = path),
    "-I=": (folder) => options.includeFolders.push(folder),
    "--defsym=": (definition) => options.constants.set(...parseDefinition(definition)),
    "--target=": (name) => (options.target = { name }),
    "--noexecstack": () => (options.needsExecutableStack = false),
    "--execstack": () => (options.needsExecutableStack = true),
    "-W --no-warn": () => (options.warnings.silent = true),
    "--fatal-warnings": () => (options.warnings.areErrors = true),
    // Compilers pass these. With `.loc` directives in the input, none changes anything.
    "--64 --warn -v --gdwarf2 --gdwarf-2 --gdwarf-3 --gdwarf-4 --gdwarf-5": () => {},
    "--help": () => (options.answer = HELP),
    "--version": () => (options.answer = versionLine("assembler")),
  });
  if (inputs.length > 1) throw new QuernError("only one input file can be given");
  options.input = inputs[0];
  return options;
}

function parseDefinition(text: string): [string, bigint] {
  const parts = /^([^=]+)=(-?)(0x[\da-f]+|0[0-7]*|[1-9]\d*)$/i.exec(text);
  if (parts === null) throw new QuernError(`--defsym needs NAME=INTEGER, not '${text}'`);
  const magnitude = BigInt(parts[3].replace(/^0(?=\d)/, "0o"));
  return [parts[1], parts[2] === "-" ? -magnitude : magnitude];
}
