/** From type annotations to the subset's types. */
import type { Node, TSType, TSTypeReference } from "@babel/types";
import { Storage } from "../image/storage.ts";
import type { Compilation } from "./compilation.ts";
import { type Declaration, nameOf, type SystemFile } from "./sources.ts";
import {
  BOOLEAN,
  boxedType,
  DOUBLE,
  HOLE_TYPE,
  INT,
  instanceOf,
  KEY,
  Kind,
  NEVER,
  NULL,
  POINTER,
  STRING,
  type SystemType,
  substitute,
  type TaggedType,
  type TypeVariable,
  tagged,
  UNDEFINED,
  unite,
  VALUE,
  VOID,
} from "./types.ts";

const INTRINSIC_TYPES: Readonly<Record<string, SystemType>> = {
  int: INT,
  double: DOUBLE,
  int8: { kind: Kind.Int, storage: Storage.Int8 },
  uint8: { kind: Kind.Int, storage: Storage.Uint8 },
  int16: { kind: Kind.Int, storage: Storage.Int16 },
  uint16: { kind: Kind.Int, storage: Storage.Uint16 },
  int32: { kind: Kind.Int, storage: Storage.Int32 },
  uint32: { kind: Kind.Int, storage: Storage.Uint32 },
  word: { kind: Kind.Int, storage: Storage.Word },
  float32: { kind: Kind.Double, storage: Storage.Float32 },
  Value: VALUE,
  Hole: HOLE_TYPE,
  Pointer: POINTER,
};

const KEYWORD_TYPES: Readonly<Record<string, SystemType>> = {
  TSBooleanKeyword: BOOLEAN,
  TSNumberKeyword: DOUBLE,
  TSStringKeyword: STRING,
  TSUndefinedKeyword: UNDEFINED,
  TSNullKeyword: NULL,
  TSVoidKeyword: VOID,
  TSNeverKeyword: NEVER,
  TSUnknownKeyword: VALUE,
};

/** The names that annotations in one place can use. */
export class TypeScope {
  constructor(
    readonly compilation: Compilation,
    readonly file: SystemFile,
    readonly variables: readonly TypeVariable[] = [],
    private readonly thisType: SystemType = VALUE,
  ) {}

  /** The variables that a declaration's type parameters stand for, with their bounds still open. */
  static variablesOf(parameters: Node | null | undefined): TypeVariable[] {
    if (parameters?.type !== "TSTypeParameterDeclaration") return [];
    return parameters.params.map(({ name }) => ({ name, bound: VALUE, fallback: VALUE }));
  }

  /** A scope that also has `variables`, whose bounds are then filled in. */
  declaring(
    parameters: Node | null | undefined,
    variables: readonly TypeVariable[],
    thisType = this.thisType,
  ): TypeScope {
    const all = [...variables, ...this.variables];
    const scope = new TypeScope(this.compilation, this.file, all, thisType);
    if (parameters?.type !== "TSTypeParameterDeclaration") return scope;
    for (const [index, parameter] of parameters.params.entries()) {
      const variable = variables[index];
      if (parameter.constraint) variable.bound = scope.taggedType(parameter.constraint);
      variable.fallback = parameter.default ? scope.taggedType(parameter.default) : variable.bound;
    }
    return scope;
  }

  /** The type in a `: T`, if there is one. */
  annotated(annotation: Node | null | undefined): SystemType | undefined {
    return annotation?.type === "TSTypeAnnotation"
      ? this.type(annotation.typeAnnotation)
      : undefined;
  }

  typeArguments(node: Node | null | undefined): SystemType[] {
    if (node?.type !== "TSTypeParameterInstantiation") return [];
    return node.params.map((argument) => this.type(argument));
  }

  /** What a parameter or field with `?` holds. */
  optional(type: SystemType, node: Node): SystemType {
    return unite(type, UNDEFINED) ?? this.file.fail(node, "this cannot be optional");
  }

  taggedType(node: TSType): TaggedType {
    return boxedType(this.type(node)) ?? this.file.fail(node, "this must be a tagged word");
  }

  type(node: TSType): SystemType {
    const { file } = this;
    if (Object.hasOwn(KEYWORD_TYPES, node.type)) return KEYWORD_TYPES[node.type];
    switch (node.type) {
      case "TSTypeReference":
        return this.reference(node);
      case "TSSymbolKeyword":
        return instanceOf(this.compilation.coreClass("JSSymbol"));
      case "TSThisType":
        return this.thisType;
      case "TSParenthesizedType":
        return this.type(node.typeAnnotation);
      case "TSTypePredicate":
        return node.asserts ? VOID : BOOLEAN;
      case "TSArrayType":
        return instanceOf(this.compilation.coreClass("ValueList"), [this.type(node.elementType)]);
      case "TSLiteralType":
        if (node.literal.type === "BooleanLiteral") return BOOLEAN;
        return node.literal.type === "StringLiteral" ? STRING : INT;
      case "TSUnionType":
        return node.types
          .map((member) => this.type(member))
          .reduce((one, other) => unite(one, other) ?? file.fail(node, "no word holds this union"));
      case "TSFunctionType": {
        const required = (annotation: Node | null | undefined): SystemType =>
          this.annotated(annotation) ?? file.fail(node, "a function type must be fully typed");
        const parameters = node.parameters.map(({ typeAnnotation }) => required(typeAnnotation));
        const result = required(node.typeAnnotation);
        return { kind: Kind.Function, storage: Storage.Pointer, parameters, result };
      }
      default:
        return file.fail(node, `this kind of type (${node.type}) is not in the subset`);
    }
  }

  private reference(node: TSTypeReference): SystemType {
    // Only a member of an enum has a qualified name.
    if (node.typeName.type !== "Identifier") return INT;
    const name = nameOf(node.typeName);
    const variable = this.variables.find((candidate) => candidate.name === name);
    if (variable !== undefined) return tagged(0, [], [variable]);
    const declaration = this.file.find(name) ?? this.file.fail(node, `unknown type '${name}'`);
    const type = this.declaredType(declaration, this.typeArguments(node.typeParameters));
    return type ?? this.file.fail(node, `the type '${name}' is not in the subset`);
  }

  private declaredType(declaration: Declaration, given: SystemType[]): SystemType | undefined {
    const { name, node, file, isIntrinsic, isExported } = declaration;
    if (isIntrinsic && Object.hasOwn(INTRINSIC_TYPES, name)) return INTRINSIC_TYPES[name];
    if (isIntrinsic && name === "Compiled" && given[0]?.kind === Kind.Function) {
      return { ...given[0], isCompiled: true };
    }
    if (name === "Key" && isExported) return KEY;
    if (node.type === "TSEnumDeclaration") return INT;
    if (node.type === "ClassDeclaration") {
      return instanceOf(this.compilation.classOf(declaration), given);
    }
    if (node.type !== "TSTypeAliasDeclaration") return undefined;
    const variables = TypeScope.variablesOf(node.typeParameters);
    const scope = new TypeScope(this.compilation, file).declaring(node.typeParameters, variables);
    const substitution = new Map(
      variables.map((one, index) => [one, given[index] ?? one.fallback]),
    );
    return substitute(scope.type(node.typeAnnotation), substitution);
  }
}
