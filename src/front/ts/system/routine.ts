/** Whatever becomes a function of the IR: functions, methods, constructors and natives' entries. */
import type {
  ClassMethod,
  ClassPrivateMethod,
  Expression,
  FunctionDeclaration,
  Node,
  ObjectMethod,
  TSDeclareFunction,
  TSDeclareMethod,
} from "@babel/types";
import type { Global } from "../../../ir/module.ts";
import {
  Convention,
  Extension,
  type Parameter as MachineParameter,
  NOT_VARIADIC,
  type Signature,
  scalar,
} from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { isSignedStorage, Storage, storedType } from "../image/storage.ts";
import { ENTRY_SIGNATURE, managedSignature } from "../managed.ts";
import { TypeScope } from "./annotations.ts";
import type { ClassInfo } from "./classes.ts";
import { Effects } from "./effects.ts";
import type { SystemFile } from "./sources.ts";
import {
  hasValue,
  Kind,
  machineType,
  type SystemType,
  type TaggedType,
  type TypeVariable,
  VALUE,
  VOID,
} from "./types.ts";

export type FunctionNode =
  | FunctionDeclaration
  | TSDeclareFunction
  | ClassMethod
  | ClassPrivateMethod
  | TSDeclareMethod
  | ObjectMethod;

export enum Role {
  Function,
  Method,
  Constructor,
  /** Calls a native in the convention of JavaScript functions. */
  CallEntry,
  ConstructEntry,
}

export interface Parameter {
  readonly name: string;
  readonly type: SystemType;
  readonly isOptional: boolean;
  readonly isRest: boolean;
  readonly initializer: Expression | undefined;
  /** The scope that its initializer is written in, which differs for an inherited constructor. */
  readonly scope: TypeScope;
}

/** `value is T`, or `asserts value is T`. */
export interface Predicate {
  /** The parameter's index, or -1 for `this`. */
  readonly parameter: number;
  readonly type: TaggedType;
}

export interface Header {
  readonly scope: TypeScope;
  readonly variables: readonly TypeVariable[];
  readonly thisType: SystemType | undefined;
  readonly parameters: readonly Parameter[];
  readonly result: SystemType;
  readonly predicate: Predicate | undefined;
}

export class Routine {
  readonly effects = new Effects();
  /** Its name in the manifest, or the empty string. */
  exportedName = "";
  /** For a method that overrides another: the first of its line, whose signature it has. */
  overridden: Routine | undefined = undefined;
  /** For an entry. */
  native: Routine | undefined = undefined;
  /** How many places call it or take its address. */
  useCount = 0;
  private knownHeader: Header | undefined = undefined;
  private knownSignature: Signature | undefined = undefined;

  /** A constructor that its class does not spell out has no node. */
  constructor(
    readonly role: Role,
    readonly global: Global,
    readonly node: FunctionNode | undefined,
    private readonly outer: TypeScope,
    readonly tags: ReadonlyMap<string, string>,
    readonly owner: ClassInfo | undefined = undefined,
  ) {}

  get file(): SystemFile {
    return this.outer.file;
  }

  get isEntry(): boolean {
    return this.role >= Role.CallEntry;
  }

  /** It has no body here: it is abstract, or a C function. */
  get isAbsent(): boolean {
    return this.node?.type === "TSDeclareFunction" || this.node?.type === "TSDeclareMethod";
  }

  /** Its parameters and result are of the widths that their annotations say, as in C. */
  get hasCInterface(): boolean {
    return this.node?.type === "TSDeclareFunction" || this.tags.has("export");
  }

  get header(): Header {
    this.knownHeader ??= this.node === undefined ? this.inheritedHeader() : this.read(this.node);
    return this.knownHeader;
  }

  /** With a status, which is dropped later if it turns out never to throw. */
  get signature(): Signature {
    this.knownSignature ??= this.overridden?.signature ?? this.makeSignature();
    return this.knownSignature;
  }

  get startsWithStatus(): boolean {
    return !this.hasCInterface || this.tags.has("throws");
  }

  private makeSignature(): Signature {
    if (this.isEntry) return ENTRY_SIGNATURE;
    const { thisType, parameters, result } = this.header;
    const types = parameters.map(({ type }) => type);
    if (thisType !== undefined) types.unshift(thisType);
    if (!this.hasCInterface) return provisionalSignature(types, result);
    const results = hasValue(result) ? [this.passedToC(result)] : [];
    return {
      parameters: types.map((type) => this.passedToC(type)),
      results: this.startsWithStatus ? [...results, scalar(Type.I32)] : results,
      fixedCount: NOT_VARIADIC,
      convention: Convention.Default,
    };
  }

  private passedToC({ kind, storage }: SystemType): MachineParameter {
    const type = storedType(storage, this.outer.compilation.module.target);
    if ((kind !== Kind.Int && kind !== Kind.Boolean) || type === Type.I64) return scalar(type);
    // RISC-V keeps even an unsigned 32-bit value sign-extended; elsewhere it makes no difference.
    const isSigned = isSignedStorage(storage) || storage === Storage.Uint32;
    return scalar(type, isSigned ? Extension.Sign : Extension.Zero);
  }

  private inheritedHeader(): Header {
    const parent = this.owner?.parent?.initializer;
    return {
      scope: this.outer,
      variables: [],
      thisType: this.owner?.selfType,
      parameters: (parent?.header.parameters ?? []).map((parameter) => ({
        ...parameter,
        type: this.owner?.inherit(parameter.type) ?? parameter.type,
      })),
      result: VOID,
      predicate: undefined,
    };
  }

  private read(node: FunctionNode): Header {
    const variables = TypeScope.variablesOf(node.typeParameters);
    const scope = this.outer.declaring(node.typeParameters, variables);
    const isNative = node.type === "ObjectMethod";
    const all = node.params.map((parameter) => readParameter(scope, parameter));
    const parameters = all.filter(({ name }) => name !== "this");
    const ownThis = this.role === Role.Function ? undefined : this.owner?.selfType;
    const thisType =
      ownThis ?? (all[0]?.name === "this" ? all[0].type : isNative ? VALUE : undefined);
    const isEffect = this.role === Role.Constructor || ("kind" in node && node.kind === "set");
    const result =
      scope.annotated(node.returnType) ??
      (isEffect ? VOID : isNative ? VALUE : this.file.fail(node, "the result needs a type"));
    const predicate = readPredicate(scope, node.returnType, parameters);
    return { scope, variables, thisType, parameters, result, predicate };
  }
}

export function provisionalSignature(types: readonly SystemType[], result: SystemType): Signature {
  return managedSignature(types.map(machineType), machineType(result), true);
}

export function readParameter(scope: TypeScope, outermost: Node): Parameter {
  const node = outermost.type === "TSParameterProperty" ? outermost.parameter : outermost;
  const initializer = node.type === "AssignmentPattern" ? node.right : undefined;
  const isRest = node.type === "RestElement";
  const target = node.type === "AssignmentPattern" ? node.left : isRest ? node.argument : node;
  if (target.type !== "Identifier") return scope.file.fail(node, "a parameter must be a name");
  const written =
    scope.annotated(isRest ? node.typeAnnotation : target.typeAnnotation) ??
    (initializer === undefined
      ? scope.file.fail(node, `the parameter '${target.name}' needs a type`)
      : scope.compilation.constants.evaluate(scope, initializer).type);
  const type = target.optional ? scope.optional(written, node) : written;
  const isOptional = isRest || initializer !== undefined || target.optional === true;
  return { name: target.name, type, isOptional, isRest, initializer, scope };
}

function readPredicate(
  scope: TypeScope,
  annotation: Node | null | undefined,
  parameters: readonly Parameter[],
): Predicate | undefined {
  const node = annotation?.type === "TSTypeAnnotation" ? annotation.typeAnnotation : undefined;
  if (node?.type !== "TSTypePredicate" || !node.typeAnnotation) return undefined;
  const subject = node.parameterName;
  const parameter = parameters.findIndex(({ name }) => "name" in subject && name === subject.name);
  return { parameter, type: scope.taggedType(node.typeAnnotation.typeAnnotation) };
}
