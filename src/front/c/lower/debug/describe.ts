/** Describes the functions, scopes and variables that a unit lowers, for a debugger. */
import type { DebugScope, DebugUnit, DebugVariable } from "../../../../ir/debug.ts";
import {
  Attribute,
  type Declaration,
  DeclarationKind,
  type FunctionDefinition,
  type Global,
  type Local,
} from "../../tree/declarations.ts";
import { ExprKind } from "../../tree/expressions.ts";
import { StatementKind } from "../../tree/statements.ts";
import { isExpr, walk } from "../../tree/walk.ts";
import { TypeKind } from "../../types/type.ts";
import { DebugTypes } from "./types.ts";

export class Describer {
  private readonly types = new DebugTypes();
  /** The scope of each static local. */
  private readonly owners = new Map<Global, DebugScope>();

  /** Without `hasVariables`, it describes only what a backtrace needs. */
  constructor(
    private readonly unit: DebugUnit,
    readonly hasVariables: boolean,
  ) {}

  describeFunction(global: Global, id: number, definition: FunctionDefinition): void {
    const { unit, types, hasVariables } = this;
    const scope: DebugScope = { parent: null, variables: [] };
    unit.functions.set(id, {
      name: global.name,
      type: hasVariables ? types.ofFunction(global.type) : null,
      scope,
    });
    if (!hasVariables) return;
    for (const parameter of definition.parameters) this.declare(scope, parameter, true);
    for (const used of global.uses ?? []) {
      if (used.symbol.startsWith(`${used.name}.`)) this.owners.set(used, scope);
    }
    // By depth in the tree: the scope that a node's children are in.
    const scopes = [scope];
    walk(definition.body, (node, depth) => {
      const around = scopes[depth];
      const isScope = isExpr(node)
        ? node.kind === ExprKind.Statements
        : node.kind === StatementKind.Block;
      scopes[depth + 1] = isScope && depth > 0 ? { parent: around, variables: [] } : around;
      if (around !== scope) unit.scopes.set(node.position, around);
      if (!isExpr(node)) {
        if (node.kind === StatementKind.Declare) this.declare(around, node.local, false);
      } else if (node.kind === ExprKind.Convert && node.type.kind === TypeKind.Pointer) {
        // What the program casts to, its debugger's user will want to.
        unit.types.add(types.of(node.type));
      }
    });
  }

  describeData(global: Global, id: number): void {
    const { name, position, type, attributes } = global;
    if (!this.hasVariables || name === "" || (attributes & Attribute.WeakReference) !== 0) return;
    const variable: DebugVariable = {
      name,
      position,
      type: this.types.of(type),
      isParameter: false,
      global: id,
    };
    (this.owners.get(global) ?? this.unit).variables.push(variable);
  }

  /** Enumerators and typedefs leave no trace in the code, so all of the user's own are kept. */
  finish(ownDeclarations: readonly Declaration[]): void {
    const { unit, types } = this;
    for (const declaration of this.hasVariables ? ownDeclarations : []) {
      if (declaration.kind === DeclarationKind.Typedef) unit.types.add(types.of(declaration.type));
      else if (declaration.kind === DeclarationKind.Constant && declaration.tag.type !== null)
        unit.types.add(types.of(declaration.tag.type));
    }
    types.finish();
  }

  private declare(
    { variables }: DebugScope,
    { name, position, type }: Local,
    isParameter: boolean,
  ): void {
    if (name !== "")
      variables.push({ name, position, type: this.types.ofVariable(type), isParameter });
  }
}
