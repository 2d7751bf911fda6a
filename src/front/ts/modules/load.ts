/**
 * Reads, parses and analyses every file that a program's entries lead to. As in tsc, an import in
 * TypeScript that is never used as a value is dropped, and its file is not read.
 */
import type * as t from "@babel/types";
import { type FileReader, readRequiredFile } from "../../../host/host.ts";
import type { Diagnostics } from "../../../source/diagnostics.ts";
import { QuernError } from "../../../source/error.ts";
import { boundIdentifiers, constantString, nameOf } from "../parse/nodes.ts";
import { SourceText } from "../parse/source-text.ts";
import { Goal, parseEitherGoal, parseJson, parseProgram } from "../parse.ts";
import { walkProgram } from "../scopes/functions.ts";
import { type LateText, walkLateText } from "../scopes/late-code.ts";
import {
  Analysis,
  type Binding,
  BindingKind,
  DEFAULT_EXPORT,
  Evaluating,
} from "../scopes/model.ts";
import { assignResidences } from "../scopes/residence.ts";
import { Walker } from "../scopes/walker.ts";
import { linkUnits } from "./link.ts";
import { isPathSpecifier, Resolver } from "./resolve.ts";
import { evaluationOrder, type ImportedName, Unit } from "./unit.ts";

export interface Entry {
  readonly path: string;
  /** By default, what Node would take the file for. */
  readonly goal?: Goal;
}

export interface LoadedProgram {
  readonly analysis: Analysis;
  readonly entries: readonly Unit[];
  /** Those that can run. */
  readonly units: readonly Unit[];
}

/** What `import()` rejects with when its file is not there, as opposed to a SyntaxError. */
export class MissingModuleError extends QuernError {}

export function loadProgram(
  entries: readonly Entry[],
  files: FileReader,
  diagnostics: Diagnostics,
  evaluating = Evaluating.Early,
): LoadedProgram {
  return new Loader(files, diagnostics, evaluating).loadFiles(entries);
}

/** `name` is the text's in stack traces. */
export function loadLateText(
  name: string,
  late: LateText,
  files: FileReader,
  diagnostics: Diagnostics,
): LoadedProgram {
  return new Loader(files, diagnostics, Evaluating.Late).loadText(name, late);
}

const COMMON_JS_NAMES = ["require", "module", "exports", "__filename", "__dirname"];

function firstFailure(roots: readonly Unit[], seen?: Set<Unit>): QuernError | undefined {
  return evaluationOrder(roots, seen).find(({ failure }) => failure)?.failure ?? undefined;
}

function isTypeSpecifier(node: t.Node): boolean {
  if (node.type === "ImportSpecifier") return node.importKind === "type";
  return node.type === "ExportSpecifier" && node.exportKind === "type";
}

class Loader {
  private readonly analysis: Analysis;
  private readonly resolver: Resolver;
  private readonly byIdentity = new Map<string, Unit | QuernError>();
  private readonly walkers = new Map<Unit, Walker>();
  /** What imported files are taken for. With entries whose goals are given, they are modules. */
  private importGoal: Goal | undefined;

  constructor(
    private readonly files: FileReader,
    private readonly diagnostics: Diagnostics,
    evaluating: Evaluating,
  ) {
    this.analysis = new Analysis(evaluating);
    this.resolver = new Resolver(files);
  }

  loadFiles(given: readonly Entry[]): LoadedProgram {
    if (given.some(({ goal }) => goal !== undefined)) this.importGoal = Goal.Module;
    const entries = given.map(({ path, goal }) => {
      const unit = goal === Goal.Script ? this.read(path, goal) : this.find(path, goal);
      if (unit instanceof QuernError) throw unit;
      return unit;
    });
    return this.load(entries);
  }

  loadText(name: string, late: LateText): LoadedProgram {
    const text = late.kind === "function" ? "" : late.text;
    const source = SourceText.ofString(this.diagnostics.sources, name, text, late.kind === "entry");
    const walker = new Walker(this.analysis, source, this.diagnostics);
    const walked = walkLateText(walker, source, late);
    const unit = new Unit(walked.code, Goal.Script);
    unit.late = walked;
    unit.hasTopLevelAwait = walker.hasTopLevelAwait;
    this.walkers.set(unit, walker);
    return this.load([unit]);
  }

  private load(entries: readonly Unit[]): LoadedProgram {
    // The map grows as it is walked. Scripts share their names, so all are read before any lookup.
    for (const [unit, walker] of this.walkers) {
      const globals = walker.resolveAll();
      if (unit.goal === Goal.CommonJs) this.warnOfCommonJs(unit, globals);
      try {
        this.readImportsAndExports(unit);
      } catch (error) {
        if (!(error instanceof QuernError)) throw error;
        unit.failure = error;
      }
      this.readDynamicImports(unit, walker);
    }
    linkUnits([...this.walkers.keys()]);
    const failure = firstFailure(entries);
    if (failure !== undefined) throw failure;
    assignResidences(this.analysis);
    return { analysis: this.analysis, entries, units: this.runnableUnits(entries) };
  }

  private runnableUnits(entries: readonly Unit[]): Unit[] {
    const seen = new Set<Unit>();
    const units = evaluationOrder(entries, seen);
    for (const { dynamicImports } of units) {
      for (const [specifier, target] of dynamicImports) {
        const failure = target instanceof Unit ? firstFailure([target], new Set(seen)) : target;
        if (failure !== undefined) {
          dynamicImports.set(specifier, failure);
          const message = `${failure.message}, so that import("${specifier}") will be rejected`;
          this.diagnostics.warning("import", failure.position, message);
        } else if (target instanceof Unit) {
          for (const unit of evaluationOrder([target], seen)) units.push(unit);
        }
      }
    }
    return units;
  }

  /** A file that asks with `typeof` whether it runs as CommonJS can do without. */
  private warnOfCommonJs({ code }: Unit, globals: ReadonlyMap<string, t.Node>): void {
    if (/typeof\s+(require|module|exports)\b/.test(code.source.text)) return;
    for (const name of COMMON_JS_NAMES) {
      const use = globals.get(name);
      if (use === undefined) continue;
      const message = `'${name}' is not supported, and throws ReferenceError; use ES modules`;
      this.diagnostics.warning("commonjs", code.source.positionOf(use), message);
    }
  }

  private find(path: string, goal: Goal | undefined): Unit | QuernError {
    const identity = this.files.status(path)?.identity ?? path;
    const unit = this.byIdentity.get(identity) ?? this.read(path, goal);
    this.byIdentity.set(identity, unit);
    return unit;
  }

  private read(path: string, given: Goal | undefined): Unit | QuernError {
    try {
      const bytes = readRequiredFile(this.files, path);
      const source = SourceText.ofFile(this.diagnostics.sources, path, bytes);
      const { program, goal } = this.parse(source, given);
      const walker = new Walker(this.analysis, source, this.diagnostics);
      const unit = new Unit(walkProgram(walker, program, goal), goal);
      if (walker.decorator && this.resolver.wantsOldDecorators(path)) {
        throw source.error(
          walker.decorator,
          "'experimentalDecorators' in tsconfig.json is not supported",
        );
      }
      unit.hasTopLevelAwait = walker.hasTopLevelAwait;
      this.walkers.set(unit, walker);
      return unit;
    } catch (error) {
      if (error instanceof QuernError) return error;
      throw error;
    }
  }

  private parse(source: SourceText, given: Goal | undefined): { program: t.Program; goal: Goal } {
    if (source.path.endsWith(".json")) return { program: parseJson(source), goal: Goal.Module };
    const goal = given ?? this.resolver.goalOf(source.path);
    return goal === undefined
      ? parseEitherGoal(source)
      : { program: parseProgram(source, goal), goal };
  }

  private lookUp({ code: { source } }: Unit, specifier: string, node: t.Node): Unit | QuernError {
    const path = this.resolver.resolve(specifier, source.path);
    if (path !== undefined) return this.find(path, this.importGoal);
    const message = isPathSpecifier(specifier)
      ? `Cannot find module '${specifier}'`
      : `Cannot import '${specifier}': packages and most of Node's modules are not supported`;
    return new MissingModuleError(message, source.positionOf(node));
  }

  private request(unit: Unit, node: t.StringLiteral): Unit {
    const found = this.lookUp(unit, node.value, node);
    if (found instanceof QuernError) throw found;
    unit.requests.add(found);
    return found;
  }

  private importedName(unit: Unit, source: t.StringLiteral, node: t.Node): ImportedName {
    let name: string | null = null;
    if (node.type === "ImportSpecifier") name = nameOf(node.imported);
    else if (node.type === "ExportSpecifier") name = nameOf(node.local);
    else if (node.type === "ImportDefaultSpecifier") name = "default";
    return { from: this.request(unit, source), name, specifier: source.value, node };
  }

  private readImportsAndExports(unit: Unit): void {
    const { node: program, body: scope, source } = unit.code;
    if (program.type !== "Program") return;
    const localExports = findLocalExports(program);
    const exported = new Set(localExports.values());
    const isWanted = (binding: Binding): boolean =>
      !source.isTypeScript || binding.isUsed || exported.has(binding.name);
    for (const node of program.body) {
      if (node.type === "ExportAllDeclaration") {
        unit.starExports.push(this.request(unit, node.source));
      } else if (node.type === "ImportDeclaration" || node.type === "ExportNamedDeclaration") {
        if (!node.source) continue;
        if (node.specifiers.length === 0) this.request(unit, node.source);
        for (const specifier of node.specifiers) {
          if (isTypeSpecifier(specifier)) continue;
          if ("exported" in specifier) {
            const imported = this.importedName(unit, node.source, specifier);
            unit.exports.set(nameOf(specifier.exported), imported);
            continue;
          }
          const binding = scope.binding(specifier.local.name);
          if (binding.kind !== BindingKind.Import || !isWanted(binding)) continue;
          unit.imports.set(binding, this.importedName(unit, node.source, specifier));
        }
      }
    }
    for (const [name, local] of localExports) {
      const binding = scope.bindings.get(local);
      const entry = binding?.kind === BindingKind.Import ? unit.imports.get(binding) : binding;
      if (entry !== undefined) unit.exports.set(name, entry);
    }
  }

  /** Where a name is computed, any relative path that the file spells out may be the one. */
  private readDynamicImports(unit: Unit, { dynamicImports, pathLiterals }: Walker): void {
    let computed: t.Node | undefined;
    for (const { source } of dynamicImports) {
      const specifier = constantString(source);
      if (specifier === undefined) computed ??= source;
      else unit.dynamicImports.set(specifier, this.lookUp(unit, specifier, source));
    }
    if (computed === undefined) return;
    for (const literal of pathLiterals) {
      const path = this.resolver.resolve(literal.value, unit.code.source.path);
      if (path === undefined || !/\.([cm]?[jt]s|json)$/.test(path)) continue;
      unit.dynamicImports.set(literal.value, this.lookUp(unit, literal.value, literal));
    }
    if (unit.dynamicImports.size > 0) return;
    const message =
      "this import() will be rejected: the file spells out no path that it could load";
    this.diagnostics.warning("import", unit.code.source.positionOf(computed), message);
  }
}

/** From each exported name to the variable's own. */
function findLocalExports(program: t.Program): Map<string, string> {
  const exports = new Map<string, string>();
  for (const node of program.body) {
    if (node.type === "ExportDefaultDeclaration") {
      const isNamed = node.declaration.type.endsWith("Declaration");
      const [id] = isNamed ? boundIdentifiers(node.declaration) : [];
      exports.set("default", id?.name ?? DEFAULT_EXPORT);
    } else if (node.type === "ExportNamedDeclaration" && !node.source) {
      for (const { name } of boundIdentifiers(node.declaration ?? null)) exports.set(name, name);
      for (const specifier of node.specifiers) {
        if (specifier.type !== "ExportSpecifier" || isTypeSpecifier(specifier)) continue;
        exports.set(nameOf(specifier.exported), specifier.local.name);
      }
    }
  }
  return exports;
}
