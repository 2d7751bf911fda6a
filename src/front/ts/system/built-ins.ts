/** The calls of runtime/js/core/declare.ts, which describe the built-in objects. */
import type { CallExpression, Node, ObjectMethod, Statement } from "@babel/types";
import { runtimeSymbol } from "../../../ir/managed.ts";
import {
  CellForm,
  type Constant,
  dataProperty,
  type ObjectCell,
  type Reference,
  type StaticKey,
} from "../image/cells.ts";
import { TypeScope } from "./annotations.ts";
import type { ClassInfo } from "./classes.ts";
import type { Compilation } from "./compilation.ts";
import type { Known } from "./constant-arithmetic.ts";
import { Effect } from "./effects.ts";
import { argumentParameters } from "./entries.ts";
import { Role, type Routine } from "./routine.ts";
import { nameOf, type SystemFile } from "./sources.ts";
import { instanceOf, POINTER, VALUE } from "./types.ts";

export class BuiltIns {
  readonly wellKnownSymbols = new Map<string, Known>();
  private readonly entries = new Map<string, Routine>();
  private readonly startedStatements = new Set<Statement>();

  constructor(private readonly compilation: Compilation) {}

  wellKnownSymbol(name: string): Known {
    const { image } = this.compilation;
    const description = `Symbol.${name}`;
    const known = this.wellKnownSymbols.get(description) ?? {
      type: this.typeOf("JSSymbol"),
      value: { id: image.cell("JSSymbol", { description }, [], runtimeSymbol(description)).id },
    };
    this.wellKnownSymbols.set(description, known);
    return known;
  }

  /** Runs the `defineProperties` calls that have not run yet; with `target`, only those on it. */
  defineAllProperties(target?: ObjectCell): void {
    const { compilation } = this;
    for (const file of compilation.files.values()) {
      for (const statement of file.statements) {
        if (this.startedStatements.has(statement)) continue;
        compilation.attempt(() => this.runStatement(file, statement, target));
      }
    }
  }

  call(scope: TypeScope, name: string, node: CallExpression): Known | undefined {
    const { constants } = this.compilation;
    const [first, second, third, fourth] = node.arguments;
    switch (name) {
      case "defineObject":
        return this.defineObject(scope, first, second, third);
      case "defineShape":
        return this.defineShape(scope, first, second, third, fourth);
      case "defineFunction": {
        const native = this.nativeNamedBy(scope, second);
        return this.known(this.makeFunction(constants.text(scope, first), native, constants.stem));
      }
      case "defineConstructor":
        return this.defineConstructor(scope, first, second, third, fourth);
      case "entryOf":
        return { type: POINTER, value: this.entryOf(this.nativeNamedBy(scope, first)) };
      case "methodOf": {
        const owner = this.object(scope, first);
        const key = this.key(scope, second);
        const { image } = this.compilation;
        if (image.ownProperty(owner, key) === undefined) this.defineAllProperties(owner);
        const property = image.ownProperty(owner, key) ?? scope.file.fail(node, "no such method");
        return { type: this.typeOf("JSFunction"), value: property.value };
      }
      default:
        return undefined;
    }
  }

  private defineObject(scope: TypeScope, prototype: Node, named?: Node, given?: Node): Known {
    const { compilation } = this;
    const { constants, image } = compilation;
    const kind = this.classNamedBy(scope, named);
    const fields: Record<string, Constant> = {};
    for (const property of given === undefined ? [] : this.propertiesOf(scope, given)) {
      const field = kind.fields.get(nameOf(property.key));
      if (field === undefined || property.type !== "ObjectProperty") {
        return scope.file.fail(property, "this must be a field and a constant");
      }
      fields[nameOf(property.key)] = constants.valueAs(scope, property.value, field.type);
    }
    const parent = this.prototype(scope, prototype);
    const { id } = image.object(kind.name, parent, fields, constants.stem, true);
    return { type: instanceOf(kind), value: { id } };
  }

  private defineShape(
    scope: TypeScope,
    named: Node,
    prototype: Node,
    list?: Node,
    spare?: Node,
  ): Known {
    const { constants, image } = this.compilation;
    if (list !== undefined && list.type !== "ArrayExpression") {
      return scope.file.fail(list, "the keys must be a list");
    }
    const keys = (list?.elements ?? []).map((element) => ({
      key: this.key(scope, element ?? named),
      attributes: this.attributes("Plain"),
    }));
    const spareSlots = spare === undefined ? 0 : Number(constants.integer(scope, spare));
    const kind = this.classNamedBy(scope, named).name;
    const parent = this.prototype(scope, prototype);
    const { id } = image.shape(kind, parent, keys, spareSlots, constants.stem);
    return { type: this.typeOf("Shape"), value: { id } };
  }

  private defineConstructor(
    scope: TypeScope,
    name: Node,
    instances: Node,
    native: Node,
    parent?: Node,
  ): Known {
    const { constants } = this.compilation;
    const routine = this.nativeNamedBy(scope, native);
    const text = constants.text(scope, name);
    const cell = this.makeFunction(
      text,
      routine,
      constants.stem,
      this.entryOf(routine, Role.ConstructEntry),
    );
    if (parent !== undefined) cell.prototype = this.prototype(scope, parent);
    if (nameOf(instances) !== "undefined") {
      const prototype = this.object(scope, instances);
      cell.properties.push(
        dataProperty("prototype", { id: prototype.id }, this.attributes("None")),
      );
      const link = dataProperty("constructor", { id: cell.id }, this.attributes("Hidden"));
      prototype.properties.unshift(link);
    }
    return this.known(cell);
  }

  private runStatement(file: SystemFile, statement: Statement, only?: ObjectCell): void {
    const { compilation } = this;
    const call = statement.type === "ExpressionStatement" ? statement.expression : statement;
    if (call.type !== "CallExpression" || nameOf(call.callee) !== "defineProperties") {
      file.fail(statement, "the top level runs no code");
      return;
    }
    const scope = new TypeScope(compilation, file);
    const [targetNode, list, given] = call.arguments;
    // Evaluating any other target here could start a cycle.
    const wanted = only === undefined ? "" : compilation.module.globals[only.id].name;
    if (only !== undefined && !wanted.endsWith(`.${nameOf(targetNode)}`)) return;
    this.startedStatements.add(statement);
    const target = this.object(scope, targetNode);
    const attributes =
      given === undefined
        ? this.attributes("Hidden")
        : Number(compilation.constants.integer(scope, given));
    for (const property of this.propertiesOf(scope, list)) {
      compilation.attempt(() => this.defineProperty(scope, target, property, attributes));
    }
  }

  private defineProperty(
    scope: TypeScope,
    target: ObjectCell,
    node: PropertyNode,
    attributes: number,
  ): void {
    const { compilation } = this;
    const { constants, image, module } = compilation;
    const key = node.computed ? this.key(scope, node.key) : nameOf(node.key);
    const symbol = typeof key === "string" ? undefined : image.cellOf(key);
    const text = symbol?.form === CellForm.Plain ? `[${symbol.fields.description}]` : `${key}`;
    const kind = node.type === "ObjectMethod" ? node.kind : "method";
    const name = kind === "method" ? text : `${kind} ${text}`;
    const stem = `${module.globals[target.id].name}.${name.replace(/\W+/g, "_")}`;
    const native =
      node.type === "ObjectMethod"
        ? compilation.addRoutine(
            Role.Function,
            `${stem.slice(runtimeSymbol("").length)}.native`,
            node,
            scope,
            scope.file.tagsOf(node),
          )
        : compilation.functionOf(scope.file.find(nameOf(node.value)));
    const outerStem = constants.stem;
    constants.stem = stem;
    const value =
      native !== undefined || node.type === "ObjectMethod"
        ? { id: this.makeFunction(name, native ?? scope.file.fail(node, ""), stem).id }
        : constants.valueAs(scope, node.value, VALUE);
    constants.stem = outerStem;

    const earlier = image.ownProperty(target, key);
    const place =
      earlier === undefined ? target.properties.length : target.properties.indexOf(earlier);
    if (kind === "method") {
      target.properties[place] = dataProperty(key, value, attributes);
      return;
    }
    target.properties[place] = {
      ...dataProperty(key, undefined, attributes & ~this.attributes("Writable")),
      isAccessor: true,
      getter: kind === "get" ? value : earlier?.getter,
      setter: kind === "set" ? value : earlier?.setter,
    };
  }

  private makeFunction(
    name: string,
    native: Routine,
    stem: string,
    constructEntry: Constant = null,
  ): ObjectCell {
    const { compilation } = this;
    const { image, constants } = compilation;
    const parameters = argumentParameters(native);
    const firstOptional = parameters.findIndex(({ isOptional }) => isOptional);
    const length = Number(
      native.tags.get("length") ?? (firstOptional < 0 ? parameters.length : firstOptional),
    );
    const info = image.cell("FunctionInfo", { name, length, constructEntry }, [], `${stem}.info`);
    const isRoot = stem === runtimeSymbol("FunctionPrototype");
    const parent = compilation.coreDeclaration(isRoot ? "ObjectPrototype" : "FunctionPrototype");
    const prototype = constants.ofDeclaration(parent).value as Reference;
    const fields = { entry: this.entryOf(native), info: { id: info.id } };
    return image.object("JSFunction", prototype, fields, stem, true);
  }

  private entryOf(native: Routine, role = Role.CallEntry): Reference {
    const suffix = role === Role.CallEntry ? "entry" : "construct";
    const name = `${native.effects.name.replace(/\.native$/, "")}.${suffix}`;
    let entry = this.entries.get(name);
    if (entry === undefined) {
      const scope = new TypeScope(this.compilation, native.file);
      entry = this.compilation.addRoutine(role, name, undefined, scope, new Map());
      entry.native = native;
      entry.effects.gain(Effect.Throws);
      this.entries.set(name, entry);
    }
    return { id: entry.global.id };
  }

  private nativeNamedBy({ file }: TypeScope, node: Node): Routine {
    const native = this.compilation.functionOf(file.find(nameOf(node)));
    return native ?? file.fail(node, "this must name a function");
  }

  private propertiesOf({ file }: TypeScope, node: Node): PropertyNode[] {
    if (node.type !== "ObjectExpression") return file.fail(node, "this must be an object literal");
    return node.properties.map((property) =>
      property.type === "SpreadElement" ? file.fail(property, "nothing can be spread") : property,
    );
  }

  private object(scope: TypeScope, node: Node): ObjectCell {
    const { constants, image } = this.compilation;
    const cell = image.cellOf(constants.evaluate(scope, node).value);
    return cell?.form === CellForm.Object
      ? cell
      : scope.file.fail(node, "this is no declared object");
  }

  private prototype(scope: TypeScope, node: Node): Reference | null {
    return node.type === "NullLiteral" ? null : { id: this.object(scope, node).id };
  }

  private key(scope: TypeScope, node: Node): StaticKey {
    const { value } = this.compilation.constants.evaluate(scope, node);
    const isKey = typeof value === "string" || (typeof value === "object" && value !== null);
    return isKey ? value : scope.file.fail(node, "a key must be a string or a symbol");
  }

  private classNamedBy(scope: TypeScope, node: Node | undefined): ClassInfo {
    const { compilation } = this;
    return node === undefined
      ? compilation.coreClass("JSObject")
      : compilation.classNamedBy(scope.file, node);
  }

  private attributes(name: string): number {
    const { compilation } = this;
    const declaration = compilation.coreDeclaration("Attributes");
    const { node } = declaration;
    if (node.type !== "TSEnumDeclaration")
      return declaration.file.fail(node, "this must be an enum");
    return Number(compilation.constants.membersOf(declaration, node).get(name)?.value);
  }

  private typeOf(className: string): Known["type"] {
    return instanceOf(this.compilation.coreClass(className));
  }

  private known({ id }: ObjectCell): Known {
    return { type: this.typeOf("JSFunction"), value: { id } };
  }
}

type PropertyNode = ObjectMethod | Extract<Node, { type: "ObjectProperty" }>;
