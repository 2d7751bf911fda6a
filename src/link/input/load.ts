// Finds the input files, tells what kind each is by its contents, and hands them to the resolver.

import { Archive, isArchive } from "../../object/archive.ts";
import { Binding, FileType, isElf, Machine, SectionFlag } from "../../object/elf.ts";
import { ElfFile } from "../../object/elf-file.ts";
import { LazyFile } from "../../object/lazy-file.ts";
import { type ObjectFile, SpecialSection } from "../../object/model.ts";
import { objectFromElf } from "../../object/read.ts";
import { SharedLibrary } from "../../object/shared-library.ts";
import { isWasmModule } from "../../object/wasm.ts";
import { QuernError } from "../../source/error.ts";
import { baseNameOf, directoryOf, isAbsolute } from "../../source/path.ts";
import { CarriedLibc } from "../carried-libc.ts";
import type { Context } from "../context.ts";
import type { InputMode, LinkInput } from "../options.ts";
import { type Assignment, parseAssignment, parseInputScript } from "../script/input-script.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "../symbol.ts";
import { inflateSection } from "./compressed.ts";
import { InputLibrary, InputObject } from "./files.ts";
import { embedData } from "./raw-data.ts";
import { recompileObjects } from "./recompile.ts";
import { Resolver, SearchedArchive } from "./resolver.ts";

export function loadInputs(context: Context): void {
  new Loader(context).run();
}

interface FoundFile {
  readonly name: string;
  readonly contents: LazyFile;
}

class Loader {
  private readonly context: Context;
  private readonly resolver: Resolver;
  private readonly libraryPaths: string[];
  /** Drivers name some libraries several times; each is read once. */
  private readonly contentsByPath = new Map<string, LazyFile | undefined>();
  private readonly archivesByContents = new Map<LazyFile, SearchedArchive>();
  private readonly librariesByContents = new Map<LazyFile, InputLibrary>();
  /** For each open group, its archives so far. */
  private readonly groups: SearchedArchive[][] = [];
  private readonly openScripts: string[] = [];

  constructor(context: Context) {
    this.context = context;
    this.resolver = new Resolver(context, (archive, offset, symbol) =>
      this.extract(archive, offset, symbol),
    );
    this.libraryPaths = context.options.libraryPaths.map((path) => this.expandSysroot(path));
  }

  run(): void {
    const { context, resolver } = this;
    for (const text of context.options.definitions) this.addAssignment(parseAssignment(text));
    for (const name of context.rootNames()) resolver.require(name);
    for (const input of context.options.inputs) this.addInput(input);
    const archives = Array.from(this.archivesByContents.values());
    resolver.searchAgain(archives);
    const libc = context.carriedLibc;
    if (libc?.isWantedWhole(context)) {
      libc.isWhole = true;
      this.extractAll(libc.archive);
      resolver.searchAgain(archives);
      libc.exportReplacedFunctions(context);
    }
    const { recompiler } = context.environment;
    const add = (name: string, object: ObjectFile): InputObject => this.addObject(name, object);
    if (recompiler !== undefined && recompileObjects(context, recompiler, archives, add))
      resolver.searchAgain(archives);
    libc?.checkLibraries(context);
    resolver.finish();
  }

  private addAssignment(assignment: Assignment): void {
    this.context.assignments.push(assignment);
    if (assignment.base !== undefined) this.resolver.require(assignment.base);
    if (assignment.onlyIfWanted) return;
    const symbol = this.context.global(assignment.name);
    symbol.origin = Origin.Absolute;
    symbol.flags |= SymbolFlag.Assigned | SymbolFlag.UsedByObject;
  }

  private addInput(input: LinkInput): void {
    switch (input.kind) {
      case "file": {
        const { name, contents } = input.file;
        if (contents instanceof Uint8Array)
          this.addFile({ name, contents: new LazyFile(contents) }, input.mode, name);
        else this.addObject(name, contents);
        break;
      }
      case "path":
        this.addFile(this.findFile(input.name), input.mode, input.name);
        break;
      case "library": {
        const file = this.findLibrary(input.name, input.mode);
        this.addFile(file, input.mode, baseNameOf(file.name));
        break;
      }
      case "carried-libc":
        this.addCarriedLibc(this.findFile(input.name), input.mode);
        break;
      case "group-start":
        this.groups.push([]);
        break;
      case "group-end":
        this.resolver.search(this.groups.pop() ?? []);
        break;
    }
  }

  private expandSysroot(path: string): string {
    return path.replace(/^(=|\$SYSROOT)/, () => this.context.options.sysroot);
  }

  private open(path: string): LazyFile | undefined {
    const environment = this.context.environment;
    const source =
      (path.endsWith(".o") ? undefined : environment.openFile?.(path)) ??
      environment.readFile(path);
    return source && new LazyFile(source);
  }

  private firstFile(paths: readonly string[]): FoundFile | undefined {
    for (const name of paths) {
      if (!this.contentsByPath.has(name)) this.contentsByPath.set(name, this.open(name));
      const contents = this.contentsByPath.get(name);
      if (contents !== undefined) return { name, contents };
    }
    return undefined;
  }

  private notFound(what: string): QuernError {
    const script = this.openScripts.at(-1);
    return new QuernError(`${script === undefined ? "" : script + ": "}cannot find ${what}`);
  }

  private findFile(name: string): FoundFile {
    const path = this.expandSysroot(name);
    const { sysroot } = this.context.options;
    const script = this.openScripts.at(-1);
    let candidates = [path];
    if (script !== undefined && !isAbsolute(path)) {
      candidates = [
        directoryOf(script) + path,
        path,
        ...this.libraryPaths.map((folder) => `${folder}/${path}`),
      ];
    } else if (script?.startsWith(sysroot + "/") && path === name) {
      // A script inside the sysroot was written for the machine whose root that is,
      // unless it names the sysroot itself, as those of Debian's cross libraries do.
      candidates = [path.startsWith(sysroot + "/") ? path : sysroot + path];
    }
    const file = this.firstFile(candidates);
    if (file === undefined) throw this.notFound(name);
    return file;
  }

  private findLibrary(name: string, mode: InputMode): FoundFile {
    const staticOnly = mode.staticOnly || this.context.options.kind === "relocatable";
    let names = staticOnly ? [`lib${name}.a`] : [`lib${name}.so`, `lib${name}.a`];
    if (name.startsWith(":")) names = [name.slice(1)];
    const file = this.firstFile(
      this.libraryPaths.flatMap((folder) => names.map((each) => `${folder}/${each}`)),
    );
    if (file !== undefined) return file;
    const hint = this.context.environment.missingLibraryHint?.(name, this.libraryPaths);
    throw this.notFound(hint === undefined ? `-l${name}` : `-l${name}; ${hint}`);
  }

  /** `fallbackName` is how to refer to a shared library that has no soname. */
  private addFile({ name, contents }: FoundFile, mode: InputMode, fallbackName: string): void {
    const bytes = contents.bytes;
    if (this.context.options.trace) this.context.environment.report("trace", name);
    if (mode.isRawData) {
      const machine =
        this.context.options.machine ?? this.context.objects[0]?.object.machine ?? Machine.X86_64;
      this.addObject(name, embedData(name, contents.slice(0, bytes.length), machine));
    } else if (isElf(bytes)) {
      const file = new ElfFile(contents, name);
      if (file.type === FileType.Dynamic) {
        this.addLibrary(file, contents, mode, fallbackName);
        return;
      }
      if (file.type !== FileType.Relocatable)
        throw file.error("an executable cannot be an input of a link");
      contents.load(0, bytes.length);
      this.addObject(name, objectFromElf(file));
    } else if (isArchive(bytes)) {
      this.addArchive(this.openArchive(name, contents), contents, mode);
    } else {
      refuseForeignCode(name, bytes);
      this.addScript(name, contents.slice(0, bytes.length), mode);
    }
  }

  private addObject(name: string, object: ObjectFile, archive = ""): InputObject {
    const context = this.context;
    context.useMachine(object.machine, name);
    for (let index = 1; index < object.sections.length; index++) {
      const section = object.sections[index];
      if (section.flags & SectionFlag.Compressed) inflateSection(context, name, section);
    }
    const file = new InputObject(name, object);
    file.archive = archive;
    this.resolver.addObject(file);
    if (context.globalsByName.has("__gnu_lto_slim")) throw linkTimeOptimisationError(name, "GCC's");
    for (const traced of context.options.tracedSymbols) {
      const symbol = object.symbols.find(
        (each) => each.name === traced && each.binding !== Binding.Local,
      );
      if (symbol === undefined) continue;
      const use = symbol.section === SpecialSection.Undefined ? "reference to" : "definition of";
      context.environment.report("trace", `${name}: ${use} ${traced}`);
    }
    return file;
  }

  private addLibrary(
    file: ElfFile,
    contents: LazyFile,
    mode: InputMode,
    fallbackName: string,
  ): void {
    if (mode.staticOnly || this.context.options.kind === "relocatable") {
      throw file.error("a shared library cannot be part of a static link");
    }
    this.context.useMachine(file.machine, file.name);
    let library = this.librariesByContents.get(contents);
    if (library === undefined) {
      const read = new InputLibrary(new SharedLibrary(file), fallbackName);
      library = this.context.libraries.find((each) => each.soname === read.soname) ?? read;
      this.librariesByContents.set(contents, library);
    }
    this.resolver.addLibrary(library, !mode.asNeeded);
  }

  private openArchive(name: string, contents: LazyFile): SearchedArchive {
    const readFile = (path: string): Uint8Array | undefined =>
      this.context.environment.readFile(path);
    return (
      this.archivesByContents.get(contents) ??
      new SearchedArchive(new Archive(contents, name, readFile))
    );
  }

  private addArchive(archive: SearchedArchive, contents: LazyFile, mode: InputMode): void {
    this.archivesByContents.set(contents, archive);
    for (const group of this.groups) group.push(archive);
    if (mode.wholeArchive) this.extractAll(archive);
    else this.resolver.search([archive]);
  }

  private addCarriedLibc({ name, contents }: FoundFile, mode: InputMode): void {
    const archive = this.openArchive(name, contents);
    this.context.carriedLibc = new CarriedLibc(archive, mode.staticOnly);
    if (!this.context.isShared) this.addArchive(archive, contents, mode);
  }

  private extractAll(archive: SearchedArchive): void {
    for (const offset of archive.archive.memberOffsets()) this.extract(archive, offset, undefined);
  }

  private extract(
    { archive, extracted }: SearchedArchive,
    offset: number,
    wantedFor: LinkSymbol | undefined,
  ): void {
    if (extracted.has(offset)) return;
    extracted.add(offset);
    const member = archive.memberAt(offset);
    const name = `${archive.name}(${member.name})`;
    refuseForeignCode(name, member.contents);
    const file = this.addObject(
      name,
      objectFromElf(new ElfFile(member.contents, name)),
      archive.name,
    );
    file.wantedFor = wantedFor;
  }

  private addScript(name: string, contents: Uint8Array, mode: InputMode): void {
    if (this.openScripts.includes(name) || this.openScripts.length >= 32) {
      throw new QuernError(`${name}: linker script includes itself`);
    }
    const script = parseInputScript(contents, name, mode);
    const context = this.context;
    this.openScripts.push(name);
    for (const folder of script.libraryPaths) this.libraryPaths.push(this.expandSysroot(folder));
    for (const version of script.versions) context.versions.push(version);
    for (const assignment of script.assignments) this.addAssignment(assignment);
    for (const symbol of script.externals)
      context.scriptRoots.push(this.resolver.require(symbol).name);
    if (script.entry !== undefined) context.entryName ??= this.resolver.require(script.entry).name;
    for (const input of script.inputs) this.addInput(input);
    this.openScripts.pop();
  }
}

function refuseForeignCode(name: string, contents: Uint8Array): void {
  if (isWasmModule(contents)) {
    const problem = "is a WebAssembly module or another compiler's object for wasm32";
    throw new QuernError(`${name}: ${problem}; only objects that Quern compiled can be linked`);
  }
  if (contents[0] === 0x42 && contents[1] === 0x43 && contents[2] === 0xc0) {
    throw linkTimeOptimisationError(name, "LLVM's");
  }
}

function linkTimeOptimisationError(name: string, whose: string): QuernError {
  return new QuernError(
    `${name}: holds ${whose} intermediate code, not machine code; build it without -flto`,
  );
}
