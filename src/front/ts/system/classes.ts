/** Classes: where their fields lie, and which of their methods are called through the layout. */
import type { ClassDeclaration, Expression, Node } from "@babel/types";
import type { Reference } from "../image/cells.ts";
import {
  type Field,
  fieldAccess,
  itemAccess,
  LAYOUT_ACCESS,
  Storage,
  storageSize,
  WORD_SIZE,
} from "../image/storage.ts";
import { TypeScope } from "./annotations.ts";
import type { Compilation } from "./compilation.ts";
import { type Effects, Family } from "./effects.ts";
import { hashText } from "./lasting-image.ts";
import { type FunctionNode, Role, type Routine, readParameter } from "./routine.ts";
import { type Declaration, nameOf, type SystemFile } from "./sources.ts";
import {
  hasMember,
  type Instance,
  instanceOf,
  Member,
  NO_SUBSTITUTION,
  type Substitution,
  type SystemType,
  substitute,
  type TaggedType,
  type TypeVariable,
  tagged,
} from "./types.ts";

export interface TypedField extends Field {
  readonly type: SystemType;
}

/** What a constructor does for one field, before its own statements. */
export interface FieldStart {
  readonly name: string;
  /** A parameter property takes its parameter. With neither, the field is set to undefined. */
  readonly isParameter: boolean;
  readonly value: Expression | undefined;
}

/** A method that is called through the layout. */
export interface VirtualSlot {
  readonly index: number;
  readonly effects: Effects;
}

type ClassMember = ClassDeclaration["body"]["body"][number];

export class ClassInfo {
  /** Unique in the runtime. */
  readonly name: string;
  readonly file: SystemFile;
  readonly variables: readonly TypeVariable[];
  readonly selfType: TaggedType;
  readonly children: ClassInfo[] = [];
  parent: ClassInfo | undefined = undefined;
  id = 0;
  lastId = 0;
  layout: Reference = { id: 0 };
  /** These hold what is inherited too. Accessors are named "get x" and "set x". */
  fields = new Map<string, TypedField>();
  methods = new Map<string, Routine>();
  slots = new Map<string, VirtualSlot>();
  items: TypedField | undefined = undefined;
  readonly staticMethods = new Map<string, Routine>();
  readonly starts: FieldStart[] = [];
  /** Its constructor, which may be inherited whole; none if there is nothing to do. */
  initializer: Routine | undefined = undefined;
  scope: TypeScope;
  private parentArguments: readonly SystemType[] = [];
  /** The first byte past its fields. */
  private end = 0;

  constructor(
    private readonly compilation: Compilation,
    readonly declaration: Declaration,
    private readonly node: ClassDeclaration,
  ) {
    this.name = compilation.uniqueName(declaration);
    this.file = declaration.file;
    this.variables = TypeScope.variablesOf(node.typeParameters);
    const ownArguments = this.variables.map((variable) => tagged(0, [], [variable]));
    this.selfType = instanceOf(this, ownArguments);
    this.scope = new TypeScope(compilation, this.file);
  }

  get size(): number {
    return Math.ceil(this.end / WORD_SIZE) * WORD_SIZE;
  }

  /** Whether `new` takes the cell's layout and size from the first argument. */
  get takesShape(): boolean {
    return this.initializer?.header.parameters[0]?.name === "shape";
  }

  /** Whether it is that class or a descendant. */
  extends(other: ClassInfo): boolean {
    return this === other || (this.parent?.extends(other) ?? false);
  }

  /** What the type variables of this class and of its ancestors are in one of its instances. */
  substitutionFor({ typeArguments }: Instance): Substitution {
    const own = new Map<TypeVariable, SystemType>(
      this.variables.map((variable, index) => [
        variable,
        typeArguments[index] ?? variable.fallback,
      ]),
    );
    const { parent } = this;
    if (parent === undefined) return own.size === 0 ? NO_SUBSTITUTION : own;
    const inherited = this.parentArguments.map((type) => substitute(type, own));
    const above = parent.substitutionFor({ class: parent, typeArguments: inherited });
    return above.size === 0 ? own : new Map([...own, ...above]);
  }

  /** An ancestor's type, in terms of this class's own variables. */
  inherit(type: SystemType): SystemType {
    return substitute(type, this.substitutionFor(this.selfType.instances[0]));
  }

  /** Whether some descendant has a method of its own by this name. */
  isOverriddenBelow(name: string): boolean {
    return this.children.some(
      (child) => child.methods.get(name)?.owner === child || child.isOverriddenBelow(name),
    );
  }

  findParent(): void {
    const { node, file, compilation } = this;
    if (!node.superClass) {
      if (this.name !== "Cell") file.fail(node, "a class must extend Cell");
      return;
    }
    this.parent = compilation.classNamedBy(file, node.superClass);
    this.parent.children.push(this);
  }

  /** Its parent must have been laid out. */
  layOut(): void {
    const { node, parent, compilation } = this;
    if (parent !== undefined) {
      this.fields = new Map(parent.fields);
      this.methods = new Map(parent.methods);
      this.items = parent.items;
      this.end = parent.end;
    }
    compilation.attempt(() => {
      this.scope = this.scope.declaring(node.typeParameters, this.variables, this.selfType);
      this.parentArguments = this.scope.typeArguments(node.superTypeParameters);
    });
    for (const member of node.body.body) compilation.attempt(() => this.addMember(member));
    if (this.items !== undefined) this.items = { ...this.items, offset: this.size };
    // Parameter properties are set first, so that the others' initializers can read them.
    this.starts.sort((one, other) => Number(other.isParameter) - Number(one.isParameter));
    if (this.starts.length > 0) this.initializer ??= this.addRoutine("constructor", undefined);
    this.initializer ??= parent?.initializer;
  }

  /** Every class must have been laid out, and its parent must have its slots. */
  assignSlots(): void {
    this.slots = new Map(this.parent?.slots);
    for (const [name, method] of this.methods) {
      if (method.owner !== this) continue;
      const isVirtual = method.isAbsent || this.isOverriddenBelow(name);
      if (isVirtual && !this.slots.has(name)) {
        this.slots.set(name, { index: this.slots.size, effects: new Family() });
      }
      const family = this.slots.get(name)?.effects;
      if (family instanceof Family) family.add(method.effects);
    }
  }

  private addMember(member: ClassMember): void {
    const { scope, file } = this;
    switch (member.type) {
      case "ClassProperty":
      case "ClassPrivateProperty": {
        // One with a computed name only tells `tsc` that `for-of` works.
        if ("computed" in member && member.computed) return;
        if (member.static) file.fail(member, "a field cannot be static; use the top level");
        const { value } = member;
        const written =
          scope.annotated(member.typeAnnotation) ??
          (value ? this.typeOfInitializer(value) : file.fail(member, "a field needs a type"));
        const type = member.optional ? scope.optional(written, member) : written;
        const name = nameOf(member.key);
        this.addField(name, type, member);
        const isDeclared = member.type === "ClassProperty" && member.declare;
        if (value || (!isDeclared && hasMember(type, Member.Undefined))) {
          this.starts.push({ name, isParameter: false, value: value ?? undefined });
        }
        return;
      }
      case "TSIndexSignature": {
        const type =
          scope.annotated(member.typeAnnotation) ?? file.fail(member, "items need a type");
        this.items = { type, storage: type.storage, offset: 0, access: itemAccess(type.storage) };
        return;
      }
      case "ClassMethod":
      case "ClassPrivateMethod":
      case "TSDeclareMethod":
        this.addMethod(member);
        return;
      default:
        file.fail(member, "this kind of member is not in the subset");
    }
  }

  private typeOfInitializer(value: Expression): SystemType {
    const { scope, compilation, file } = this;
    if (value.type !== "NewExpression") {
      const isSimple = /Literal$|^Unary/.test(value.type);
      if (!isSimple) file.fail(value, "this field needs a type");
      return compilation.constants.evaluate(scope, value).type;
    }
    const kind = compilation.classNamedBy(file, value.callee);
    return instanceOf(kind, scope.typeArguments(value.typeParameters));
  }

  private addField(name: string, type: SystemType, node: Node): void {
    const { storage } = type;
    const inherited = this.fields.get(name);
    if (inherited !== undefined) {
      if (inherited.storage !== storage)
        this.file.fail(node, `'${name}' is inherited as another type`);
      this.fields.set(name, { ...inherited, type });
      return;
    }
    const size = storageSize(storage);
    const offset = Math.ceil(this.end / size) * size;
    this.end = offset + size;
    const access = offset === 0 ? LAYOUT_ACCESS : fieldAccess(storage, hashText(this.name + name));
    this.fields.set(name, { type, storage, offset, access });
  }

  private addMethod(node: Extract<FunctionNode, ClassMember>): void {
    if (node.kind === "constructor") {
      this.initializer = this.addRoutine("constructor", node);
      for (const parameter of node.params) {
        if (parameter.type !== "TSParameterProperty") continue;
        const { name, type } = readParameter(this.scope, parameter);
        this.addField(name, type, parameter);
        this.starts.push({ name, isParameter: true, value: undefined });
      }
      return;
    }
    const name = (node.kind === "method" ? "" : `${node.kind} `) + nameOf(node.key);
    const method = this.addRoutine(name, node);
    if (node.static) {
      this.staticMethods.set(name, method);
      return;
    }
    const inherited = this.methods.get(name);
    method.overridden = inherited?.overridden ?? inherited;
    this.methods.set(name, method);
  }

  private addRoutine(member: string, node: FunctionNode | undefined): Routine {
    const isStatic = node !== undefined && "static" in node && node.static;
    const role =
      member === "constructor" ? Role.Constructor : isStatic ? Role.Function : Role.Method;
    const name = `${this.name}.${member.replace(" ", ".")}`;
    const tags = node === undefined ? new Map() : this.file.tagsOf(node);
    const routine = this.compilation.addRoutine(role, name, node, this.scope, tags, this);
    if (this.declaration.isExported) routine.exportedName = name;
    return routine;
  }

  /** Bit `n` is set if word `n` of an instance is not a tagged word. */
  rawWords(): bigint {
    let bits = 0n;
    for (const { offset, storage } of this.fields.values()) {
      if (storage !== Storage.Tagged) bits |= 1n << BigInt(Math.floor(offset / WORD_SIZE));
    }
    return bits;
  }
}
