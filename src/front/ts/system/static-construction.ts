/** `new` at the top level: runs, at compile time, constructors that only set fields to constants. */
import type { Node, Statement } from "@babel/types";
import type { Constant, Reference } from "../image/cells.ts";
import type { TypeScope } from "./annotations.ts";
import type { ClassInfo } from "./classes.ts";
import type { Known } from "./constant-arithmetic.ts";
import type { Constants, Locals } from "./constants.ts";
import { nameOf, SubsetError } from "./sources.ts";
import { UNDEFINED } from "./types.ts";

export class StaticConstruction {
  private readonly fields: Record<string, Constant> = {};
  private readonly constants: Constants;

  constructor(
    private readonly kind: ClassInfo,
    private readonly scope: TypeScope,
    private readonly node: Node,
  ) {
    this.constants = scope.compilation.constants;
  }

  run(values: readonly Known[]): Reference {
    const { kind, constants, fields } = this;
    this.construct(kind, values);
    const cell = this.scope.compilation.image.cell(kind.name, fields, [], constants.stem);
    return { id: cell.id };
  }

  private construct(kind: ClassInfo | undefined, values: readonly Known[]): void {
    const initializer = kind?.initializer;
    const owner = initializer?.owner;
    if (initializer === undefined || owner === undefined) return;
    const { constants } = this;
    const locals = new Map<string, Known>();
    for (const [index, parameter] of initializer.header.parameters.entries()) {
      const { name, type, scope } = parameter;
      const given =
        values[index] ??
        (parameter.initializer === undefined
          ? { type: UNDEFINED, value: undefined }
          : constants.evaluate(scope, parameter.initializer, locals));
      locals.set(name, constants.convert(given, type, this.scope, this.node));
    }
    const { node } = initializer;
    if (node === undefined || !("body" in node)) {
      this.construct(owner.parent, [...locals.values()]);
      this.startFields(owner, locals);
      return;
    }
    for (const statement of node.body.body) this.execute(owner, statement, locals);
  }

  private execute(owner: ClassInfo, statement: Statement, locals: Locals): void {
    const { scope, file } = owner;
    const node = statement.type === "ExpressionStatement" ? statement.expression : statement;
    if (node.type === "CallExpression" && node.callee.type === "Super") {
      const values = node.arguments.map((value) => this.constants.evaluate(scope, value, locals));
      this.construct(owner.parent, values);
      this.startFields(owner, locals);
    } else if (
      node.type === "AssignmentExpression" &&
      node.operator === "=" &&
      node.left.type === "MemberExpression" &&
      node.left.object.type === "ThisExpression" &&
      !node.left.computed
    ) {
      this.set(owner, nameOf(node.left.property), node.right, locals);
    } else {
      file.fail(node, "a constructor that the top level uses may only set fields");
    }
  }

  private startFields(owner: ClassInfo, locals: Locals): void {
    for (const { name, isParameter, value } of owner.starts) {
      if (value !== undefined) this.set(owner, name, value, locals);
      else this.fields[name] = isParameter ? locals.get(name)?.value : undefined;
    }
  }

  private set(owner: ClassInfo, name: string, value: Node, locals: Locals): void {
    const field = owner.fields.get(name) ?? owner.file.fail(value, `there is no field '${name}'`);
    this.fields[name] = this.constants.valueAs(owner.scope, value, field.type, locals);
  }
}

/** What a class's own fields start as, where its constructor says so without any arguments. */
export function defaultFields(kind: ClassInfo): Record<string, Constant> {
  const fields: Record<string, Constant> = {};
  for (const { name, isParameter, value } of kind.starts) {
    const parameter = kind.initializer?.header.parameters.find((one) => one.name === name);
    const node = isParameter ? parameter?.initializer : value;
    const field = kind.fields.get(name);
    if (field === undefined || node?.type === "NewExpression") continue;
    if (node === undefined) {
      if (!isParameter || parameter?.isOptional) fields[name] = undefined;
      continue;
    }
    try {
      fields[name] = kind.scope.compilation.constants.valueAs(kind.scope, node, field.type);
    } catch (error) {
      if (!(error instanceof SubsetError)) throw error;
    }
  }
  return fields;
}
