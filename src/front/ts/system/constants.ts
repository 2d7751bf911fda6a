/**
 * The top level, which runs no code: each `const` is evaluated here, when it is first wanted.
 * `new` makes a static cell, by following a constructor that does nothing but set fields.
 */
import type { CallExpression, MemberExpression, Node, TSEnumDeclaration } from "@babel/types";
import { hasStackMaps, ROOT_SECTION, runtimeSymbol } from "../../../ir/managed.ts";
import { Attribute, type Global } from "../../../ir/module.ts";
import { CellForm, type Constant, HOLE, isReference } from "../image/cells.ts";
import { DataWriter } from "../image/data-writer.ts";
import { arrayIndexOf } from "../image/keys.ts";
import { Storage, storageSize, WORD_SIZE } from "../image/storage.ts";
import { TypeScope } from "./annotations.ts";
import { BuiltIns } from "./built-ins.ts";
import type { ClassInfo } from "./classes.ts";
import type { Compilation } from "./compilation.ts";
import {
  foldBinary,
  foldUnary,
  type Known,
  knownBoolean,
  knownInt,
  knownNumber,
  standardConstant,
} from "./constant-arithmetic.ts";
import type { Routine } from "./routine.ts";
import { type Declaration, nameOf, SubsetError } from "./sources.ts";
import { StaticConstruction } from "./static-construction.ts";
import {
  boxedType,
  DOUBLE,
  describe,
  HOLE_TYPE,
  hasMember,
  INT,
  instanceOf,
  isNumeric,
  Kind,
  Member,
  NULL,
  POINTER,
  STRING,
  type SystemType,
  UNDEFINED,
} from "./types.ts";

/** Constants that have names in one place only: a constructor's parameters, or an enum's members. */
export type Locals = ReadonlyMap<string, Known>;

const NO_LOCALS: Locals = new Map();

const GLOBAL_CONSTANTS: Readonly<Record<string, Known>> = {
  undefined: { type: UNDEFINED, value: undefined },
  NaN: { type: DOUBLE, value: Number.NaN },
  Infinity: { type: DOUBLE, value: Number.POSITIVE_INFINITY },
};

export class Constants {
  readonly builtIns: BuiltIns;
  /** What names the cells that are being made. */
  stem = "constant";
  /** A `let` gives its type and its data. Null while it is being evaluated, or if that failed. */
  private readonly known = new Map<Declaration, Known | null>();
  private readonly failed = new Set<Declaration>();
  private readonly enums = new Map<Declaration, Locals>();
  private readonly cStrings = new Map<string, Global>();

  constructor(private readonly compilation: Compilation) {
    this.builtIns = new BuiltIns(compilation);
  }

  ofDeclaration(declaration: Declaration): Known {
    const { file, node, name } = declaration;
    const known = this.known.get(declaration);
    if (this.failed.has(declaration)) throw new SubsetError(file, 0, "");
    if (known !== undefined) return known ?? file.fail(node, `'${name}' is defined by itself`);
    this.known.set(declaration, null);
    const outerStem = this.stem;
    this.stem = runtimeSymbol(this.compilation.uniqueName(declaration));
    const isSound = this.compilation.attempt(() => {
      this.known.set(declaration, this.define(declaration));
    });
    this.stem = outerStem;
    if (!isSound) this.failed.add(declaration);
    return this.ofDeclaration(declaration);
  }

  membersOf(declaration: Declaration, node: TSEnumDeclaration): Locals {
    const known = this.enums.get(declaration);
    if (known !== undefined) return known;
    const members = new Map<string, Known>();
    this.enums.set(declaration, members);
    const scope = new TypeScope(this.compilation, declaration.file);
    let next = 0n;
    for (const { id, initializer } of node.members) {
      if (initializer) next = this.integer(scope, initializer, members);
      members.set(nameOf(id), knownInt(next++));
    }
    return members;
  }

  integer(scope: TypeScope, node: Node, locals = NO_LOCALS): bigint {
    const { value } = this.evaluate(scope, node, locals);
    return typeof value === "bigint" ? value : scope.file.fail(node, "this must be a constant int");
  }

  text(scope: TypeScope, node: Node): string {
    const { value } = this.evaluate(scope, node);
    return typeof value === "string" ? value : scope.file.fail(node, "this must be constant text");
  }

  /** A constant of the given type. */
  valueAs(scope: TypeScope, node: Node, type: SystemType, locals = NO_LOCALS): Constant {
    return this.convert(this.evaluate(scope, node, locals), type, scope, node).value;
  }

  evaluate(scope: TypeScope, node: Node, locals = NO_LOCALS): Known {
    return this.fold(scope, node, locals) ?? scope.file.fail(node, "this is not a constant");
  }

  convert(known: Known, type: SystemType, scope: TypeScope, node: Node): Known {
    const { value } = known;
    if (type.kind === Kind.Tagged && boxedType(known.type) !== undefined) {
      const isKey = hasMember(type, Member.Key) && typeof value === "string";
      if (isKey && arrayIndexOf(value) >= 0) return { type, value: Number(value) };
      return { type, value: typeof value === "bigint" ? Number(value) : value };
    }
    if (type.kind === Kind.Double && isNumeric(known.type)) return { type, value: Number(value) };
    if (type.kind === known.type.kind) return { type, value };
    return scope.file.fail(node, `${describe(known.type)} does not convert to ${describe(type)}`);
  }

  /** `Enum.Member`, `Symbol.iterator`, `Number.MAX_VALUE` and the like. */
  qualified(scope: TypeScope, node: MemberExpression): Known | undefined {
    if (node.computed || node.object.type !== "Identifier") return undefined;
    const owner = node.object.name;
    const name = nameOf(node.property);
    const declaration = scope.file.find(owner);
    if (declaration === undefined) {
      if (owner !== "Symbol") return standardConstant(owner, name);
      return this.builtIns.wellKnownSymbol(name);
    }
    if (declaration.node.type !== "TSEnumDeclaration") return undefined;
    const member = this.membersOf(declaration, declaration.node).get(name);
    return member ?? scope.file.fail(node, `'${owner}' has no member '${name}'`);
  }

  /** What a name that is no local variable and no `let` stands for. */
  named(scope: TypeScope, node: Node, name: string): Known {
    const declaration = scope.file.find(name);
    if (declaration === undefined) {
      if (Object.hasOwn(GLOBAL_CONSTANTS, name)) return GLOBAL_CONSTANTS[name];
      return scope.file.fail(node, `unknown name '${name}'`);
    }
    const routine = this.compilation.functionOf(declaration);
    if (routine !== undefined) return this.addressOf(routine);
    const isConstant = declaration.node.type === "VariableDeclarator" && !declaration.isMutable;
    if (!isConstant) scope.file.fail(node, `'${name}' is not a constant`);
    return this.ofDeclaration(declaration);
  }

  cString(text: string): Global {
    const global = this.cStrings.get(text) ?? this.compilation.declareData("c_string");
    this.cStrings.set(text, global);
    const bytes = new TextEncoder().encode(text);
    global.attributes |= Attribute.Constant;
    global.data = { size: bytes.length + 1, bytes, relocations: [] };
    return global;
  }

  private addressOf(routine: Routine): Known {
    const { parameters, result } = routine.header;
    routine.useCount++;
    if (!routine.hasCInterface) this.compilation.familyOf(routine.signature).add(routine.effects);
    const types = parameters.map(({ type }) => type);
    return {
      type: routine.hasCInterface
        ? POINTER
        : { kind: Kind.Function, storage: Storage.Pointer, parameters: types, result },
      value: { id: routine.global.id },
    };
  }

  private define(declaration: Declaration): Known {
    const { node, file, isIntrinsic, isMutable } = declaration;
    if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier") {
      return file.fail(node, "this is not a constant");
    }
    const scope = new TypeScope(this.compilation, file);
    const annotated = scope.annotated(node.id.typeAnnotation ?? undefined);
    if (isIntrinsic) return this.intrinsic(declaration.name, annotated ?? POINTER);
    const given = node.init ? this.evaluate(scope, node.init) : GLOBAL_CONSTANTS.undefined;
    const known = this.convert(given, annotated ?? given.type, scope, node);
    return isMutable ? this.variable(known) : known;
  }

  private intrinsic(name: string, type: SystemType): Known {
    const { image, module } = this.compilation;
    switch (name) {
      case "hole":
        return { type: HOLE_TYPE, value: HOLE };
      case "nullPointer":
        return { type, value: null };
      case "pointerSize":
        return knownInt(module.target.pointerSize);
      case "isWasm":
        return knownBoolean(module.target.cpu === "wasm32");
      case "hasStackMaps":
        return knownBoolean(hasStackMaps(module.target));
      default:
        // The image fills it in at the end of each program's build.
        return { type, value: { id: image.cell("ValueList", {}, [], runtimeSymbol(name)).id } };
    }
  }

  private variable({ type, value }: Known): Known {
    const global = this.compilation.declareData(this.stem);
    const writer = new DataWriter(this.compilation.image, WORD_SIZE);
    writer.write(0, type.storage, value);
    global.data = writer.finish();
    global.alignment = WORD_SIZE;
    if (type.kind === Kind.Tagged) global.section = ROOT_SECTION;
    return { type, value: { id: global.id } };
  }

  private fold(scope: TypeScope, node: Node, locals: Locals): Known | undefined {
    const operand = (child: Node): Known => this.evaluate(scope, child, locals);
    switch (node.type) {
      case "NumericLiteral":
        return knownNumber(String(node.extra?.raw), node.value);
      case "StringLiteral":
        return { type: STRING, value: node.value };
      case "BooleanLiteral":
        return knownBoolean(node.value);
      case "NullLiteral":
        return { type: NULL, value: null };
      case "TemplateLiteral": {
        const parts = node.expressions.map((part) => operand(part).value);
        const texts = node.quasis.map(({ value }, index) => `${value.cooked}${parts[index] ?? ""}`);
        return parts.some(isReference) ? undefined : { type: STRING, value: texts.join("") };
      }
      case "Identifier":
        return locals.get(node.name) ?? this.named(scope, node, node.name);
      case "MemberExpression":
        return this.qualified(scope, node) ?? this.member(operand(node.object), node);
      case "UnaryExpression":
        return foldUnary(node.operator, operand(node.argument).value);
      case "BinaryExpression":
        return foldBinary(node.operator, operand(node.left).value, operand(node.right).value);
      case "ConditionalExpression":
        return operand(operand(node.test).value ? node.consequent : node.alternate);
      case "TSAsExpression":
        return this.convert(operand(node.expression), scope.type(node.typeAnnotation), scope, node);
      case "NewExpression": {
        const kind = this.compilation.classNamedBy(scope.file, node.callee);
        const cell = new StaticConstruction(kind, scope, node).run(node.arguments.map(operand));
        return { type: instanceOf(kind, scope.typeArguments(node.typeParameters)), value: cell };
      }
      case "CallExpression":
        return this.call(scope, node, locals);
      default:
        return undefined;
    }
  }

  private member({ type, value }: Known, node: MemberExpression): Known | undefined {
    if (node.computed || nameOf(node.property) !== "length") return undefined;
    if (typeof value === "string") return knownInt(value.length);
    return type.kind === Kind.Table ? knownInt(type.length) : undefined;
  }

  private call(scope: TypeScope, node: CallExpression, locals: Locals): Known | undefined {
    const { compilation } = this;
    const declaration = scope.file.find(nameOf(node.callee));
    if (!declaration?.isIntrinsic) return undefined;
    const [first] = node.arguments;
    const [typeArgument] = scope.typeArguments(node.typeParameters);
    switch (declaration.name) {
      case "table":
        return this.table(scope, first, typeArgument);
      case "staticBytes": {
        const global = compilation.declareData(this.stem);
        const size = Number(this.integer(scope, first));
        global.data = { size, bytes: new Uint8Array(0), relocations: [] };
        global.alignment = 2 * WORD_SIZE;
        return { type: POINTER, value: { id: global.id } };
      }
      case "cString":
        return { type: POINTER, value: { id: this.cString(this.text(scope, first)).id } };
      case "layoutOf":
        return this.layoutOf(compilation.classNamedBy(scope.file, first));
      case "reinterpret":
        return this.convert(this.evaluate(scope, first, locals), typeArgument, scope, node);
      default:
        return this.builtIns.call(scope, declaration.name, node);
    }
  }

  layoutOf(kind: ClassInfo): Known {
    return { type: instanceOf(this.compilation.coreClass("Layout")), value: kind.layout };
  }

  private table(scope: TypeScope, list: Node, item: SystemType | undefined): Known {
    if (
      list.type !== "ArrayExpression" ||
      (item?.kind !== Kind.Int && item?.kind !== Kind.Double)
    ) {
      return scope.file.fail(list, "a table needs a type of number, and a list");
    }
    const size = storageSize(item.storage);
    const { length } = list.elements;
    const writer = new DataWriter(this.compilation.image, size * length);
    for (const [index, element] of list.elements.entries()) {
      const value = this.valueAs(scope, element ?? list, item.kind === Kind.Int ? INT : DOUBLE);
      writer.write(index * size, item.storage, value);
    }
    const global = this.compilation.declareData(this.stem);
    global.data = writer.finish();
    global.alignment = size;
    global.attributes |= Attribute.Constant;
    const type = { kind: Kind.Table, storage: Storage.Pointer, item, length } as const;
    return { type, value: { id: global.id } };
  }

  /** The size of the objects that have a shape, if it is a static one. */
  instanceSize(shape: Constant): number | undefined {
    const { image } = this.compilation;
    const cell = image.cellOf(shape);
    if (cell?.form !== CellForm.Shape) return undefined;
    return image.runtimeClass(cell.kind).size + (cell.keys.length + cell.spareSlots) * WORD_SIZE;
  }
}
