// GNU ld's command line. A long option takes one dash or two, and its value after `=` or as the next
// argument; a one-letter option may have its value attached. An unknown option is refused.

import { DynamicFlag1, Machine } from "../object/elf.ts";
import { QuernError } from "../source/error.ts";
import { defaultLinkOptions, type InputMode, type LinkFile, type LinkOptions } from "./options.ts";

/** Files in memory stand among the arguments where their paths would. `@file` is not expanded. */
export function parseLinkArguments(args: readonly (string | LinkFile)[]): LinkOptions {
  return new ArgumentParser(args).parse();
}

/** Options that ask for what this linker always does, or that only affect speed, size or warnings. */
const WITHOUT_EFFECT =
  " g no-keep-memory reduce-memory-overheads no-threads " +
  "no-copy-dt-needed-entries no-add-needed no-warn-mismatch no-warn-search-mismatch warn-common " +
  "warn-once warn-execstack no-warn-execstack no-warn-rwx-segments warn-shared-textrel " +
  "no-demangle EL d dc dp no-ld-generated-unwind-info no-print-gc-sections no-fork ";
const WITHOUT_EFFECT_WITH_VALUE =
  " plugin plugin-opt rpath-link O compress-debug-sections hash-size thread-count icf ";
const WITHOUT_EFFECT_WITH_OPTIONAL_VALUE = " sort-common demangle threads color-diagnostics ";
const KEYWORDS_WITHOUT_EFFECT =
  " combreloc nocombreloc pack-relative-relocs nopack-relative-relocs nostart-stop-gc ";

function isListed(list: string, name: string): boolean {
  return !name.includes(" ") && list.includes(` ${name} `);
}

class ArgumentParser {
  private readonly args: readonly (string | LinkFile)[];
  private next = 0;
  private readonly options = defaultLinkOptions();
  private mode: InputMode = {
    asNeeded: false,
    wholeArchive: false,
    staticOnly: false,
    isRawData: false,
  };
  private readonly savedModes: InputMode[] = [];
  /** The option being read, and the value attached to it if that is not yet taken. */
  private current = "";
  private attached: string | undefined = undefined;

  constructor(args: readonly (string | LinkFile)[]) {
    this.args = args;
  }

  parse(): LinkOptions {
    const inputs = this.options.inputs;
    while (this.next < this.args.length) {
      const argument = this.args[this.next++];
      if (typeof argument !== "string")
        inputs.push({ kind: "file", file: argument, mode: this.mode });
      else if (argument.startsWith("-")) this.parseOption(argument);
      else inputs.push({ kind: "path", name: argument, mode: this.mode });
    }
    return this.options;
  }

  private parseOption(argument: string): void {
    this.current = argument;
    const hasTwoDashes = argument.startsWith("--");
    const text = argument.slice(hasTwoDashes ? 2 : 1);
    const equals = text.indexOf("=");
    const name = equals < 0 ? text : text.slice(0, equals);
    // With one dash, these letters always start a value: -library is the library "ibrary".
    const mayBeLong = hasTwoDashes || (name.length > 1 && !"loL".includes(text[0]));
    this.attached = equals < 0 ? undefined : text.slice(equals + 1);
    let isKnown = mayBeLong && this.apply(name);
    if (!isKnown && !hasTwoDashes) {
      this.attached = text.length > 1 ? text.slice(1) : undefined;
      isKnown = this.apply(text.slice(0, 1));
    }
    if (!isKnown || this.attached !== undefined) {
      throw new QuernError(`unrecognized linker option '${argument}'`);
    }
  }

  private optionalValue(): string | undefined {
    const value = this.attached;
    this.attached = undefined;
    return value;
  }

  private value(): string {
    const value = this.optionalValue() ?? this.args[this.next++];
    if (typeof value !== "string")
      throw new QuernError(`linker option '${this.current}' needs a value`);
    return value;
  }

  private badValue(value: string): QuernError {
    return new QuernError(`unsupported value '${value}' for linker option '${this.current}'`);
  }

  private number(text: string): number {
    const value = Number(text);
    if (text === "" || !Number.isSafeInteger(value) || value < 0) throw this.badValue(text);
    return value;
  }

  private apply(name: string): boolean {
    return (
      this.applyInputOption(name) ||
      this.applyOutputOption(name) ||
      this.applyDynamicOption(name) ||
      this.applySymbolOption(name) ||
      this.applyWasmOption(name) ||
      this.applyReportOption(name) ||
      this.skipOptionWithoutEffect(name)
    );
  }

  private applyInputOption(name: string): boolean {
    const { options, mode } = this;
    switch (name) {
      case "l":
      case "library":
        options.inputs.push({ kind: "library", name: this.value(), mode });
        break;
      case "L":
      case "library-path":
        options.libraryPaths.push(this.value());
        break;
      case "T":
      case "script":
        options.inputs.push({ kind: "path", name: this.value(), mode });
        break;
      case "(":
      case "start-group":
        options.inputs.push({ kind: "group-start" });
        break;
      case ")":
      case "end-group":
        options.inputs.push({ kind: "group-end" });
        break;
      case "nostdlib":
        options.searchesSystemPaths = false;
        break;
      case "carry-libc":
        options.inputs.push({ kind: "carried-libc", name: this.value(), mode });
        break;
      case "sysroot":
        options.sysroot = this.value().replace(/[\\/]+$/, "");
        break;
      case "as-needed":
      case "no-as-needed":
        this.mode = { ...mode, asNeeded: name === "as-needed" };
        break;
      case "whole-archive":
      case "no-whole-archive":
        this.mode = { ...mode, wholeArchive: name === "whole-archive" };
        break;
      case "static":
      case "Bstatic":
      case "dn":
      case "non_shared":
        this.mode = { ...mode, staticOnly: true };
        break;
      case "Bdynamic":
      case "dy":
      case "call_shared":
        this.mode = { ...mode, staticOnly: false };
        break;
      case "b":
      case "format": {
        const format = this.value();
        if (!["binary", "default", "elf64-x86-64"].includes(format)) throw this.badValue(format);
        this.mode = { ...mode, isRawData: format === "binary" };
        break;
      }
      case "push-state":
        this.savedModes.push(mode);
        break;
      case "pop-state": {
        const saved = this.savedModes.pop();
        if (saved === undefined) throw new QuernError("--pop-state without --push-state");
        this.mode = saved;
        break;
      }
      default:
        return false;
    }
    return true;
  }

  private applyOutputOption(name: string): boolean {
    const options = this.options;
    switch (name) {
      case "o":
      case "output":
        options.output = this.value();
        break;
      case "m":
        options.machine = this.emulation(this.value());
        break;
      case "shared":
      case "Bshareable":
        options.kind = "shared";
        break;
      case "pie":
      case "pic-executable":
        options.kind = "pie";
        break;
      case "no-pie":
        if (options.kind === "pie") options.kind = "executable";
        break;
      case "r":
      case "i":
      case "relocatable":
        options.kind = "relocatable";
        break;
      case "e":
      case "entry":
        options.entry = this.value();
        break;
      case "image-base":
        options.imageBase = this.number(this.value());
        break;
      case "Ttext-segment":
        options.imageBase = this.number(this.value().replace(/^(0x)?/i, "0x"));
        break;
      case "Ttext":
      case "Tdata":
      case "Tbss":
        throw new QuernError(`linker option '-${name}' is not supported; see -Ttext-segment`);
      case "z":
        this.applyKeyword(this.value());
        break;
      case "gc-sections":
      case "no-gc-sections":
        options.gcSections = name === "gc-sections";
        break;
      case "relax":
      case "no-relax":
        options.relax = name === "relax";
        break;
      case "eh-frame-hdr":
      case "no-eh-frame-hdr":
        options.ehFrameHeader = name === "eh-frame-hdr";
        break;
      case "build-id":
        options.buildId = this.buildId(this.optionalValue() ?? "sha1");
        break;
      case "s":
      case "strip-all":
        options.strip = "all";
        break;
      case "S":
      case "strip-debug":
        if (options.strip === "none") options.strip = "debug";
        break;
      case "x":
      case "discard-all":
        options.discardLocals = "all";
        break;
      case "X":
      case "discard-locals":
        options.discardLocals = "temporary";
        break;
      case "discard-none":
        options.discardLocals = "none";
        break;
      default:
        return false;
    }
    return true;
  }

  private emulation(name: string): Machine {
    if (name === "elf_x86_64") return Machine.X86_64;
    if (name === "aarch64linux") return Machine.AArch64;
    if (name === "elf64lriscv") return Machine.RiscV;
    if (name === "wasm32") return Machine.Wasm32;
    throw this.badValue(name);
  }

  private buildId(style: string): number | Uint8Array | undefined {
    if (style === "none") return undefined;
    if (style === "sha1" || style === "tree") return 20;
    if (style === "md5" || style === "uuid" || style === "fast") return 16;
    if (!/^0x([0-9a-f]{2})+$/i.test(style)) throw this.badValue(style);
    return Uint8Array.from(style.slice(2).match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  }

  private applyDynamicOption(name: string): boolean {
    const options = this.options;
    switch (name) {
      case "I":
      case "dynamic-linker":
        options.interpreter = this.value();
        break;
      case "no-dynamic-linker":
        options.interpreter = "";
        break;
      case "h":
      case "soname":
        options.soname = this.value();
        break;
      case "R":
      case "rpath":
        options.runPaths.push(this.value());
        break;
      case "enable-new-dtags":
      case "disable-new-dtags":
        options.newDynamicTags = name === "enable-new-dtags";
        break;
      case "version-script":
        options.versionScripts.push(this.value());
        break;
      case "default-symver":
        options.hasDefaultVersion = true;
        break;
      case "undefined-version":
      case "no-undefined-version":
        options.allowUndefinedVersion = name === "undefined-version";
        break;
      case "dynamic-list":
        options.dynamicLists.push(this.value());
        break;
      case "E":
      case "export-dynamic":
      case "no-export-dynamic":
        options.exportDynamic = name !== "no-export-dynamic";
        break;
      case "export-dynamic-symbol":
        options.exportedSymbols.push(this.value());
        break;
      case "exclude-libs":
        options.excludedLibraries.push(...this.value().split(/[,:]/));
        break;
      case "Bsymbolic":
        options.symbolic = "all";
        break;
      case "Bsymbolic-functions":
        options.symbolic = "functions";
        break;
      case "Bno-symbolic":
        options.symbolic = "none";
        break;
      case "hash-style": {
        const style = this.value();
        if (style !== "gnu" && style !== "sysv" && style !== "both") throw this.badValue(style);
        options.hashStyle = style;
        break;
      }
      case "init":
        options.initFunction = this.value();
        break;
      case "fini":
        options.finiFunction = this.value();
        break;
      default:
        return false;
    }
    return true;
  }

  /** These are wasm-ld's. */
  private applyWasmOption(name: string): boolean {
    const options = this.options;
    if (name === "export") options.hostExports.push(this.value());
    else if (name === "export-if-defined") options.optionalHostExports.push(this.value());
    else if (name === "export-table") options.exportsTable = true;
    else if (name === "no-entry") options.entry = "";
    else if (name === "allow-undefined") options.importsUndefined = true;
    else if (name === "initial-memory") options.initialMemory = this.number(this.value());
    else if (name === "max-memory") options.maximumMemory = this.number(this.value());
    else return name === "stack-first";
    return true;
  }

  private applySymbolOption(name: string): boolean {
    const options = this.options;
    switch (name) {
      case "u":
      case "undefined":
        options.undefinedSymbols.push(this.value());
        break;
      case "ignore-unresolved-symbol":
        options.ignoredUnresolved.push(this.value());
        break;
      case "require-defined":
        options.requiredSymbols.push(this.value());
        break;
      case "defsym":
        options.definitions.push(this.value());
        break;
      case "wrap":
        options.wrappedSymbols.push(this.value());
        break;
      case "no-undefined":
        options.unresolved = "error";
        break;
      case "unresolved-symbols":
        this.applyUnresolvedPolicy(this.value());
        break;
      case "warn-unresolved-symbols":
      case "error-unresolved-symbols":
        options.unresolvedAreWarnings = name === "warn-unresolved-symbols";
        break;
      case "allow-shlib-undefined":
      case "no-allow-shlib-undefined":
        options.allowSharedUndefined = name === "allow-shlib-undefined";
        break;
      case "allow-multiple-definition":
        options.allowMultipleDefinitions = true;
        break;
      default:
        return false;
    }
    return true;
  }

  private applyUnresolvedPolicy(policy: string): void {
    const inObjects = policy === "ignore-all" || policy === "ignore-in-object-files";
    const inLibraries = policy === "ignore-all" || policy === "ignore-in-shared-libs";
    if (!inObjects && !inLibraries && policy !== "report-all") throw this.badValue(policy);
    this.options.unresolved = inObjects ? "ignore" : "error";
    this.options.allowSharedUndefined = inLibraries;
  }

  private applyReportOption(name: string): boolean {
    const options = this.options;
    switch (name) {
      case "Map":
        options.mapFile = this.value();
        break;
      case "M":
      case "print-map":
        options.mapFile = "-";
        break;
      case "t":
      case "trace":
        options.trace = true;
        break;
      case "y":
      case "trace-symbol":
        options.tracedSymbols.push(this.value());
        break;
      case "print-gc-sections":
        options.printGcSections = true;
        break;
      case "fatal-warnings":
      case "no-fatal-warnings":
        options.fatalWarnings = name === "fatal-warnings";
        break;
      case "help":
      case "version":
        options.request = name;
        break;
      case "v":
      case "V":
      case "verbose":
        if (options.request === "link") options.request = "version-and-link";
        break;
      default:
        return false;
    }
    return true;
  }

  private skipOptionWithoutEffect(name: string): boolean {
    if (isListed(WITHOUT_EFFECT_WITH_VALUE, name)) this.value();
    else if (isListed(WITHOUT_EFFECT_WITH_OPTIONAL_VALUE, name)) this.optionalValue();
    else return isListed(WITHOUT_EFFECT, name);
    return true;
  }

  /** The keywords of `-z`. */
  private applyKeyword(text: string): void {
    const options = this.options;
    const [keyword, value = ""] = text.split("=");
    switch (keyword) {
      case "now":
      case "lazy":
        options.bindNow = keyword === "now";
        break;
      case "relro":
      case "norelro":
        options.relro = keyword === "relro";
        break;
      case "execstack":
      case "noexecstack":
        options.executableStack = keyword === "execstack";
        break;
      case "defs":
      case "undefs":
        options.unresolved = keyword === "defs" ? "error" : "ignore";
        break;
      case "text":
      case "notext":
      case "textoff":
        options.allowTextRelocations = keyword !== "text";
        break;
      case "separate-code":
      case "noseparate-code":
        options.separateCode = keyword === "separate-code";
        break;
      case "muldefs":
        options.allowMultipleDefinitions = true;
        break;
      case "nocopyreloc":
        options.allowCopyRelocations = false;
        break;
      case "stack-size":
        options.stackSize = this.number(value);
        break;
      case "max-page-size":
      case "common-page-size": {
        const size = this.number(value);
        if (size < 4096 || size > 2 ** 30 || (size & (size - 1)) !== 0) throw this.badValue(text);
        if (keyword === "max-page-size") options.pageSize = size;
        break;
      }
      default:
        if (!isListed(KEYWORDS_WITHOUT_EFFECT, keyword))
          options.dynamicFlags |= this.dynamicFlag(text);
    }
  }

  private dynamicFlag(keyword: string): DynamicFlag1 {
    switch (keyword) {
      case "origin":
        return DynamicFlag1.Origin;
      case "global":
        return DynamicFlag1.Global;
      case "nodelete":
        return DynamicFlag1.NoDelete;
      case "nodlopen":
        return DynamicFlag1.NoOpen;
      case "nodump":
        return DynamicFlag1.NoDump;
      case "initfirst":
        return DynamicFlag1.InitFirst;
      case "interpose":
        return DynamicFlag1.Interpose;
      case "nodefaultlib":
        return DynamicFlag1.NoDefaultLibraries;
      default:
        throw this.badValue(keyword);
    }
  }
}
