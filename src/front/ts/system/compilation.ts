/** The state of one compilation of the whole runtime, and the meanings of its top-level names. */
import type { Node } from "@babel/types";
import { runtimeSymbol } from "../../../ir/managed.ts";
import { type Global, GlobalKind, type Module } from "../../../ir/module.ts";
import type { Signature } from "../../../ir/signature.ts";
import { QuernError } from "../../../source/error.ts";
import type { Constant } from "../image/cells.ts";
import type { Link, Runtime, RuntimeFunction } from "../image/runtime.ts";
import type { RuntimeClass } from "../image/storage.ts";
import { TypeScope } from "./annotations.ts";
import { ClassInfo } from "./classes.ts";
import { Constants } from "./constants.ts";
import { Effect, Effects, Family } from "./effects.ts";
import { LastingImage } from "./lasting-image.ts";
import { type FunctionNode, Role, Routine } from "./routine.ts";
import { type Declaration, nameOf, SubsetError, SystemFile } from "./sources.ts";
import { Kind } from "./types.ts";

export class Compilation implements Runtime {
  readonly files = new Map<string, SystemFile>();
  readonly image: LastingImage;
  readonly constants: Constants = new Constants(this);
  readonly exports = new Map<string, Declaration>();
  readonly routines: Routine[] = [];
  readonly links: Link[] = [];
  /** Parents before children. */
  readonly classes: ClassInfo[] = [];
  /** Each as `file:line: message`. */
  readonly errors = new Set<string>();
  /** The effects of calling a JavaScript function. */
  readonly anything = new Effects();
  private readonly functions = new Map<Declaration, Routine>();
  private readonly routinesByGlobal = new Map<number, Routine>();
  private readonly classesByDeclaration = new Map<Declaration, ClassInfo>();
  private readonly runtimeClasses = new Map<string, RuntimeClass>();
  private readonly families = new Map<string, Family>();

  constructor(readonly module: Module) {
    this.image = new LastingImage(module, this);
    this.anything.gain(Effect.All);
  }

  /** Runs one piece of work, and records its error if it has one. Returns whether it had none. */
  attempt(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      if (error instanceof QuernError) this.errors.add(error.message);
      else if (!(error instanceof SubsetError)) throw error;
      else if (error.message !== "") {
        this.errors.add(`runtime/${error.file.path}:${error.line}: ${error.message}`);
      }
      return false;
    }
  }

  read(texts: ReadonlyMap<string, string>): void {
    for (const [path, text] of texts) this.files.set(path, new SystemFile(path, text, this.files));
    for (const file of this.files.values()) this.attempt(() => file.read());
    const declarations = this.declarations();
    for (const declaration of declarations) this.attempt(() => this.export(declaration));
    for (const declaration of declarations) this.declare(declaration);
    for (const kind of this.classesByDeclaration.values()) this.attempt(() => kind.findParent());
    for (const kind of this.classesByDeclaration.values()) {
      if (kind.parent === undefined) this.layOut(kind);
    }
    for (const kind of this.classes) kind.assignSlots();
  }

  /** Those that have a definition to compile. */
  declarations(): Declaration[] {
    return [...this.files.values()]
      .flatMap((file) => [...file.declarations.values()])
      .filter(({ isIntrinsic }) => !isIntrinsic);
  }

  uniqueName(declaration: Declaration): string {
    const { name, file } = declaration;
    return this.exports.get(name) === declaration ? name : file.qualify(name);
  }

  addRoutine(
    role: Role,
    name: string,
    node: FunctionNode | undefined,
    scope: TypeScope,
    tags: ReadonlyMap<string, string>,
    owner?: ClassInfo,
  ): Routine {
    const isForeign = node?.type === "TSDeclareFunction";
    const ownSymbol = isForeign ? nameOf(node.id ?? node) : runtimeSymbol(name);
    const symbol = tags.get("symbol") ?? tags.get("export") ?? ownSymbol;
    const global = this.module.declare(symbol, GlobalKind.Function);
    global.kind = GlobalKind.Function;
    const routine = new Routine(role, global, node, scope, tags, owner);
    routine.effects.name = name;
    this.routines.push(routine);
    this.routinesByGlobal.set(global.id, routine);
    return routine;
  }

  functionOf(declaration: Declaration | undefined): Routine | undefined {
    return declaration === undefined ? undefined : this.functions.get(declaration);
  }

  routineAt(id: number): Routine | undefined {
    return this.routinesByGlobal.get(id);
  }

  classOf(declaration: Declaration): ClassInfo {
    const kind = this.classesByDeclaration.get(declaration);
    return kind ?? declaration.file.fail(declaration.node, `'${declaration.name}' is not a class`);
  }

  classNamedBy(file: SystemFile, node: Node): ClassInfo {
    const declaration = file.find(nameOf(node));
    if (declaration?.node.type !== "ClassDeclaration") file.fail(node, "this must name a class");
    return this.classOf(declaration as Declaration);
  }

  /** Something that implicit operations rely on. */
  coreDeclaration(name: string): Declaration {
    const declaration = this.exports.get(name);
    if (declaration === undefined) throw new QuernError(`the runtime must export '${name}'`);
    return declaration;
  }

  coreClass(name: string): ClassInfo {
    return this.classOf(this.coreDeclaration(name));
  }

  /** The functions that a value of a function type may be. */
  familyOf({ parameters, results }: Signature): Family {
    const key = `${parameters.map(({ type }) => type)}:${results.map(({ type }) => type)}`;
    const family = this.families.get(key) ?? new Family();
    this.families.set(key, family);
    return family;
  }

  /** A global of data that is no cell. */
  declareData(stem: string): Global {
    return this.module.globals[this.image.declareData(stem)];
  }

  // What the builder asks of the runtime, while the runtime is still being compiled.

  findFunction(name: string): RuntimeFunction | undefined {
    const routine = this.functionOf(this.exports.get(name));
    if (routine === undefined) return undefined;
    const { global, signature, header, startsWithStatus } = routine;
    const alwaysThrows = header.result.kind === Kind.Never;
    return { id: global.id, signature, throws: startsWithStatus, alwaysThrows };
  }

  findClass(name: string): RuntimeClass | undefined {
    return this.runtimeClasses.get(name);
  }

  findConstant(name: string): { readonly value: Constant } | undefined {
    const declaration = this.exports.get(name);
    return declaration === undefined ? undefined : this.constants.ofDeclaration(declaration);
  }

  findAtom(): undefined {
    return undefined;
  }

  findCell(): undefined {
    return undefined;
  }

  private export(declaration: Declaration): void {
    const { name, node, file, isExported } = declaration;
    const hasNoSymbol = node.type.startsWith("TS") && node.type !== "TSEnumDeclaration";
    if (!isExported || hasNoSymbol) return;
    const earlier = this.exports.get(name);
    if (earlier !== undefined) file.fail(node, `${earlier.file.path} exports '${name}' too`);
    this.exports.set(name, declaration);
  }

  private declare(declaration: Declaration): void {
    const { node, file, statement } = declaration;
    if (node.type === "ClassDeclaration") {
      this.classesByDeclaration.set(declaration, new ClassInfo(this, declaration, node));
    } else if (node.type === "FunctionDeclaration" || node.type === "TSDeclareFunction") {
      const name = this.uniqueName(declaration);
      const scope = new TypeScope(this, file);
      const routine = this.addRoutine(Role.Function, name, node, scope, file.tagsOf(statement));
      if (name === declaration.name) routine.exportedName = name;
      this.functions.set(declaration, routine);
    }
  }

  private layOut(kind: ClassInfo): void {
    kind.id = this.classes.push(kind) - 1;
    kind.layout = this.image.cell("Layout", {}, [], `layout.${kind.name}`);
    kind.layOut();
    for (const child of kind.children) this.layOut(child);
    kind.lastId = this.classes.length - 1;
    const fields = [...kind.fields].map(([name, { offset, storage, access }]) => [
      name,
      { offset, storage, access },
    ]);
    const { name, id, lastId, size, items, layout } = kind;
    this.runtimeClasses.set(name, {
      name,
      id,
      lastId,
      size,
      fields: Object.fromEntries(fields),
      items: items ? { offset: items.offset, storage: items.storage, access: items.access } : null,
      layout: layout.id,
      defaults: {},
    });
  }
}
