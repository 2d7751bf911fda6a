// The state of one link, which each step of `link.ts` adds to.

import { Machine, machineName, type SectionType } from "../object/elf.ts";
import { createObject, createSection } from "../object/model.ts";
import { QuernError } from "../source/error.ts";
import { createArm64Cpu } from "./arm64/cpu.ts";
import type { CarriedLibc } from "./carried-libc.ts";
import type { Cpu } from "./cpu.ts";
import { type InputLibrary, InputObject, type InputSection } from "./input/files.ts";
import type { LinkEnvironment, LinkOptions } from "./options.ts";
import { createRiscv64Cpu } from "./riscv64/cpu.ts";
import type { Assignment } from "./script/input-script.ts";
import type { VersionNode } from "./script/version-script.ts";
import type { OutputSection } from "./sections/output-section.ts";
import { LinkSymbol, SymbolFlag } from "./symbol.ts";
import { createX64Cpu } from "./x64/cpu.ts";

/** More errors than this are counted but not described. */
const ERROR_LIMIT = 50;

function createCpu(machine: Machine): Cpu | undefined {
  if (machine === Machine.X86_64) return createX64Cpu();
  if (machine === Machine.AArch64) return createArm64Cpu();
  return machine === Machine.RiscV ? createRiscv64Cpu() : undefined;
}

export class Context {
  readonly options: LinkOptions;
  readonly environment: LinkEnvironment;
  readonly isShared: boolean;
  readonly isPositionIndependent: boolean;
  entryName: string | undefined;
  carriedLibc: CarriedLibc | undefined = undefined;

  /** In the order in which they joined the link. */
  readonly objects: InputObject[] = [];
  readonly libraries: InputLibrary[] = [];
  /** Holds the sections that the linker makes up, such as the space for common symbols. */
  readonly ownObject: InputObject;
  readonly globals: LinkSymbol[] = [];
  readonly globalsByName = new Map<string, LinkSymbol>();
  /** Definitions written `name@@version`, which are known here as plain `name`. */
  readonly defaultVersions = new Map<LinkSymbol, string>();
  readonly assignments: Assignment[] = [];
  /** The names in the `EXTERN` commands of scripts. */
  readonly scriptRoots: string[] = [];
  /** By the name that the host knows it by: each symbol that a WebAssembly module exports. */
  readonly hostExports = new Map<string, LinkSymbol>();
  readonly versions: VersionNode[] = [];
  readonly outputSections: OutputSection[] = [];

  machine: Machine | undefined = undefined;

  private chosenCpu: Cpu | undefined = undefined;
  private readonly errors: string[] = [];
  private errorCount = 0;

  constructor(options: LinkOptions, environment: LinkEnvironment) {
    this.options = options;
    this.environment = environment;
    this.isShared = options.kind === "shared";
    this.isPositionIndependent = this.isShared || options.kind === "pie";
    this.entryName = options.entry;
    this.ownObject = new InputObject("<linker>", createObject(Machine.X86_64));
    if (options.machine !== undefined) this.useMachine(options.machine, "-m");
  }

  get cpu(): Cpu {
    if (this.chosenCpu === undefined) throw new QuernError("no input files");
    return this.chosenCpu;
  }

  /** Whether the output has a dynamic section, as even a static PIE does. */
  get isDynamic(): boolean {
    return (
      this.isPositionIndependent || this.libraries.length > 0 || this.carriedLibc?.isWhole === true
    );
  }

  /** The first file decides the CPU, and all others must agree. */
  useMachine(machine: Machine, fileName: string): void {
    if (this.machine === undefined) {
      this.chosenCpu = createCpu(machine);
      if (this.chosenCpu !== undefined || machine === Machine.Wasm32) this.machine = machine;
    }
    if (this.machine === machine) return;
    const problem =
      this.machine === undefined ? "which is not supported" : `not ${machineName(this.machine)}`;
    throw new QuernError(`${fileName}: is for ${machineName(machine)}, ${problem}`);
  }

  /** Finds or makes the symbol for a global name. */
  global(name: string): LinkSymbol {
    let symbol = this.globalsByName.get(name);
    if (symbol === undefined) {
      symbol = new LinkSymbol(name);
      this.globalsByName.set(name, symbol);
      this.globals.push(symbol);
    }
    return symbol;
  }

  /** The symbol by that name, if the output defines it. */
  definedGlobal(name: string): LinkSymbol | undefined {
    const symbol = this.globalsByName.get(name);
    return symbol?.isDefined ? symbol : undefined;
  }

  /** The symbols that must be kept though no section refers to them. */
  rootNames(): string[] {
    const { undefinedSymbols, requiredSymbols, hostExports, optionalHostExports, kind } =
      this.options;
    const names = undefinedSymbols.concat(
      requiredSymbols,
      this.scriptRoots,
      hostExports,
      optionalHostExports,
    );
    if (this.entryName !== undefined) names.push(this.entryName);
    else if (kind === "executable" || kind === "pie") names.push("_start");
    return names;
  }

  /** Makes the objects use one symbol wherever they use another. */
  redirect(replacements: Map<LinkSymbol, LinkSymbol>): void {
    if (replacements.size === 0) return;
    for (const { symbols } of this.objects) {
      for (let index = 1; index < symbols.length; index++) {
        symbols[index] = replacements.get(symbols[index]) ?? symbols[index];
      }
    }
    for (const [old, replacement] of replacements) {
      replacement.flags |= old.flags & (SymbolFlag.UsedByObject | SymbolFlag.Required);
      old.flags = SymbolFlag.None;
    }
  }

  addOwnSection(name: string, type: SectionType, flags: number, alignment: number): InputSection {
    return this.ownObject.addSection(createSection(name, type, flags, alignment));
  }

  /** Whether a further error would be shown, and so is worth describing. */
  get showsErrors(): boolean {
    return this.errorCount < ERROR_LIMIT;
  }

  /** Records an error and goes on, so that one run shows many. */
  error(message: string): void {
    if (this.showsErrors) this.errors.push(message);
    this.errorCount++;
  }

  warn(message: string): void {
    if (this.options.fatalWarnings) this.error(message);
    else this.environment.report("warning", message);
  }

  stopOnErrors(): void {
    if (this.errorCount === 0) return;
    const hidden = this.errorCount - this.errors.length;
    throw new QuernError(
      this.errors.join("\n") + (hidden > 0 ? `\nand ${hidden} more errors` : ""),
    );
  }
}
