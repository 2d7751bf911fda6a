/** Finds, reads, parses and walks each module of a program once, and those that the compiler writes. */
import type * as t from "@babel/types";
import { type FolderReader, readRequiredFile } from "../../../host/host.ts";
import type { Diagnostics } from "../../../source/diagnostics.ts";
import { asUserFault, QuernError } from "../../../source/error.ts";
import { directoryOf, joinPath, relativePath } from "../../../source/path.ts";
import { decodeText } from "../../../source/text.ts";
import { SourceText } from "../parse/source-text.ts";
import { Goal, parseEitherGoal, parseJson, parseProgram } from "../parse.ts";
import { walkProgram } from "../scopes/functions.ts";
import { type Analysis, Evaluating } from "../scopes/model.ts";
import { Walker } from "../scopes/walker.ts";
import { builtInPath, isBuiltInPath, isPublicPath } from "./built-in.ts";
import { exportedNames } from "./exports.ts";
import { withDefaultExport } from "./facades.ts";
import type { Manner } from "./resolve/packages.ts";
import { isTypeScriptPath, Resolver } from "./resolve/resolver.ts";
import { MissingModuleError, type Target, Unit } from "./unit.ts";

export interface Request {
  readonly specifier: string;
  readonly node: t.Node;
  readonly manner: Manner;
  /** From `with { type }`. */
  readonly type?: string | undefined;
}

/** Makes the module that stands for a C file. */
export interface CLoader {
  lookUp(registry: Registry, importer: Unit, request: Request, path: string): Target;
}

/** The packages by which an add-on finds its binary. */
const ADD_ON_FINDERS = /^(bindings|node-gyp-build(-optional-packages)?|(@mapbox\/)?node-pre-gyp)$/;

/** For one call, well within any engine's limit. */
const MOST_ARGUMENTS = 4096;

export class AddOnError extends MissingModuleError {
  readonly isAddOn = true;
}

export class Registry {
  readonly resolver: Resolver;
  /** Every unit so far, in the order found. */
  readonly walkers = new Map<Unit, Walker>();
  /** What imported files are taken for, if not what Node would take them for. */
  importGoal: Goal | undefined = undefined;
  /** The path of the file that the executable stands for. */
  entryPath = "";
  cImports: CLoader | undefined = undefined;
  private readonly byIdentity = new Map<string, Target>();
  private readonly facades = new Map<Unit, Map<string, Unit>>();

  constructor(
    readonly files: FolderReader,
    readonly diagnostics: Diagnostics,
    readonly analysis: Analysis,
  ) {
    this.resolver = new Resolver(files);
  }

  lookUp(importer: Unit, request: Request): Target {
    const { specifier, node, manner, type } = request;
    const linked = importer.links?.get(specifier);
    if (linked !== undefined) return linked;
    const position = importer.code.source.positionOf(node);
    let path: string | undefined;
    try {
      path = this.resolver.resolve(specifier, importer.path, manner);
    } catch (error) {
      return new MissingModuleError(asUserFault(error).message, position);
    }
    if (path?.endsWith(".node") || ADD_ON_FINDERS.test(specifier)) {
      const addOn = path?.endsWith(".node") ? path : importer.path;
      return new AddOnError(
        `'${addOn}' is or loads a native add-on, which runs only in Node`,
        position,
      );
    }
    if (path === undefined) {
      const isNodes = builtInPath(specifier) !== undefined;
      const message = isNodes
        ? `Node's module '${specifier}' is not supported`
        : `Cannot find module '${specifier}'`;
      return new MissingModuleError(message, position);
    }
    if (/\.[ch]$/.test(path) && type === undefined) {
      const refusal = `'${specifier}' is C, which cannot be imported in bytecode or in the VM; build for a CPU or for wasm32-wasi`;
      return (
        this.cImports?.lookUp(this, importer, request, path) ?? new QuernError(refusal, position)
      );
    }
    const known = this.walkers.size;
    const found =
      type === "text" || type === "bytes"
        ? this.findData(importer, path, type)
        : this.find(path, this.importGoal);
    if (found instanceof Unit && this.walkers.size > known) found.importer = importer;
    return found;
  }

  find(path: string, goal: Goal | undefined): Target {
    return this.once(path, "", () => {
      const unit = this.read(path, goal);
      return unit instanceof Unit && isPublicPath(path) ? withDefaultExport(this, unit) : unit;
    });
  }

  /** Whether any file of the program's own has one of these words. Text that comes later may have any. */
  spells(words: string): boolean {
    if (this.analysis.evaluating === Evaluating.Late) return true;
    const pattern = new RegExp(`\\b(${words.replaceAll(" ", "|")})\\b`);
    return this.ownTexts().some((text) => pattern.test(text));
  }

  /** Of the files so far that are not Node's modules. */
  ownTexts(): string[] {
    const own = [...this.walkers.keys()].filter(({ path }) => !isBuiltInPath(path));
    return own.map(({ code }) => code.source.text);
  }

  read(path: string, given: Goal | undefined): Target {
    try {
      const bytes = readRequiredFile(this.files, path);
      const source = SourceText.ofFile(
        this.diagnostics.sources,
        path,
        bytes,
        this.resolver.settingsOf(path),
      );
      const stated = path.endsWith(".json") ? Goal.Module : (given ?? this.resolver.goalOf(path));
      const { program, goal } = parseFile(source, stated);
      // tsc makes CommonJS of what no package.json calls a module.
      const hasWrapper = goal === Goal.CommonJs || (stated === undefined && source.isTypeScript);
      const unit = this.add(source, program, goal, hasWrapper);
      const assignsExports = hasWrapper && /\bexports[.[]|\bexports?\s*=/.test(source.text);
      unit.isCommonJs =
        goal === Goal.CommonJs || (assignsExports && exportedNames(program).size === 0);
      return unit;
    } catch (error) {
      if (error instanceof QuernError) return error;
      throw error;
    }
  }

  /** A module of the compiler's own text, which stands at the start of another. */
  write(owner: Unit, text: string, links: Readonly<Record<string, Unit>> = {}): Unit {
    const source = owner.code.source.embedded(text, 0);
    const unit = this.add(source, parseProgram(source, Goal.Module), Goal.Module, false);
    unit.links = new Map(Object.entries(links));
    unit.importer = owner.importer;
    return unit;
  }

  /** A module that shows another, which it names "<own>", in some form. There is one for each form. */
  facade(owner: Unit, form: string, text: () => string): Unit {
    const known = this.facades.get(owner) ?? new Map<string, Unit>();
    const unit = known.get(form) ?? this.write(owner, text(), { "<own>": owner });
    this.facades.set(owner, known.set(form, unit));
    return unit;
  }

  /** The way from the entry's folder, which the executable's own stands for when it runs. */
  locationOf(path: string): string {
    if (isBuiltInPath(path)) return path;
    const [entry, file] = [this.entryPath, path].map((name) =>
      joinPath(this.files.currentFolder, name),
    );
    return path === this.entryPath ? "" : relativePath(directoryOf(entry), file);
  }

  /** Whether a unit's imports are those that tsc turns into calls of `require`. */
  importsByRequire(unit: Unit): boolean {
    return isTypeScriptPath(unit.path) && unit.code.parameters.bindings.has("require");
  }

  private add(source: SourceText, program: t.Program, goal: Goal, hasWrapper: boolean): Unit {
    const walker = new Walker(this.analysis, source, this.diagnostics);
    const unit = new Unit(walkProgram(walker, program, goal, { hasWrapper }), goal);
    unit.hasTopLevelAwait = walker.hasTopLevelAwait;
    unit.location = this.locationOf(source.path);
    this.walkers.set(unit, walker);
    return unit;
  }

  private once(path: string, form: string, make: () => Target): Target {
    const key = `${this.files.status(path)?.identity ?? path} ${form}`;
    const target = this.byIdentity.get(key) ?? make();
    this.byIdentity.set(key, target);
    return target;
  }

  private findData(importer: Unit, path: string, type: "text" | "bytes"): Target {
    return this.once(path, type, () => {
      const bytes = readRequiredFile(this.files, path);
      const value =
        type === "text"
          ? JSON.stringify(decodeText(bytes).replace(/^\uFEFF/, ""))
          : `Uint8Array.from(${JSON.stringify(asLatin1(bytes))}, (unit) => unit.charCodeAt(0))`;
      return this.write(importer, `export default ${value};`);
    });
  }
}

/** A string with one character for each byte. */
export function asLatin1(bytes: Uint8Array): string {
  let text = "";
  for (let start = 0; start < bytes.length; start += MOST_ARGUMENTS)
    text += String.fromCharCode(...bytes.subarray(start, start + MOST_ARGUMENTS));
  return text;
}

function parseFile(source: SourceText, goal: Goal | undefined): { program: t.Program; goal: Goal } {
  if (goal === undefined) return parseEitherGoal(source);
  return {
    program: source.path.endsWith(".json") ? parseJson(source) : parseProgram(source, goal),
    goal,
  };
}
