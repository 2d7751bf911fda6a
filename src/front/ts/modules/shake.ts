/**
 * Takes out of Node's modules what a program cannot reach, before any of it is lowered. Inference
 * would find less, since it must assume much once a program reflects.
 *
 * It relies on how runtime/node is written: a declaration has no effect but to give its variables
 * their values, and `f.key = value` at the top level matters only if the function `f` does.
 */
import type * as t from "@babel/types";
import { boundIdentifiers, constantKey, declarationIn, NodeMaker } from "../parse/nodes.ts";
import {
  Binding,
  BindingKind,
  DEFAULT_EXPORT,
  type Reference,
  type Scope,
} from "../scopes/model.ts";
import type { Walker } from "../scopes/walker.ts";
import { isOwnModule } from "./built-in.ts";
import { namespaceEntries, resolveExport } from "./link.ts";
import { membersRequired, membersUsed } from "./members.ts";
import { Unit } from "./unit.ts";

/** A top-level statement, or a property of a default export that the compiler wrote. */
interface Part {
  readonly node: t.Node;
  readonly references: Reference[];
  isLive: boolean;
}

export function shakeNodeModules(walkers: ReadonlyMap<Unit, Walker>): void {
  if ([...walkers.keys()].some(({ path }) => isOwnModule(path))) new Shaker(walkers).shake();
}

class Shaker {
  private readonly parts = new Map<Unit, Part[]>();
  /** What each variable needs, and of a default export, each member. */
  private readonly needs = new Map<Binding, { part: Part; member?: string | undefined }[]>();
  private readonly namespaces = new Map<Binding, Unit>();
  private readonly live = new Set<Binding>();
  private readonly pending: Part[] = [];

  constructor(private readonly walkers: ReadonlyMap<Unit, Walker>) {}

  shake(): void {
    for (const [unit, walker] of this.walkers) {
      this.namespaces.set(unit.namespace, unit);
      if (isOwnModule(unit.path)) this.split(unit, walker);
    }
    for (const [unit, walker] of this.walkers) this.keepUsedBy(unit, walker);
    for (let part = this.pending.pop(); part !== undefined; part = this.pending.pop()) {
      for (const { binding } of part.references) if (binding !== null) this.keep(binding.origin);
    }
    for (const [unit, parts] of this.parts) this.sweep(unit, parts);
  }

  private split(unit: Unit, walker: Walker): void {
    const { node: program, body } = unit.code;
    const parts: Part[] = [];
    const add = (node: t.Node, names: readonly string[], member?: string): void => {
      const part = { node, references: [], isLive: false };
      parts.push(part);
      const owners = names
        .flatMap((name) => body.bindings.get(name) ?? [])
        .filter(({ kind }) => kind !== BindingKind.Import);
      if (owners.length === 0) this.revive(part);
      for (const owner of owners)
        this.needs.set(owner, [...(this.needs.get(owner) ?? []), { part, member }]);
    };
    for (const statement of program.type === "Program" ? program.body : []) {
      const node = declarationIn(statement);
      if (unit.links === null || node.type !== "ObjectExpression")
        add(statement, ownersOf(statement, body));
      else
        for (const property of node.properties)
          add(property, [DEFAULT_EXPORT], constantKey((property as t.ObjectProperty).key));
    }
    for (const [reference, { start }] of walker.uses) {
      // The statements that an enum turns into share its place, and so its uses.
      for (const { node, references } of parts)
        if ((node.start ?? 0) <= (start ?? 0) && (start ?? 0) < (node.end ?? 0))
          references.push(reference);
    }
    this.parts.set(unit, parts);
  }

  private keepUsedBy(unit: Unit, walker: Walker): void {
    for (const target of unit.dynamicImports.values())
      if (target instanceof Unit) this.keep(target.namespace);
    for (const [call, target] of unit.requires) {
      const given =
        target instanceof Unit && this.parts.has(target) ? resolveExport(target, "default") : null;
      if (given instanceof Binding) this.keep(given, membersRequired(unit, walker, call));
    }
    if (this.parts.has(unit)) return;
    for (const binding of unit.imports.keys())
      this.keep(binding.origin, membersUsed(walker, binding));
    const passesOn =
      unit.starExports.length > 0 ||
      [...unit.exports.values()].some((entry) => !(entry instanceof Binding));
    if (passesOn) this.keep(unit.namespace);
  }

  /** With no `members`, all of them. */
  private keep(binding: Binding, members?: ReadonlySet<string>): void {
    const isNew = !this.live.has(binding);
    this.live.add(binding);
    for (const { part, member } of this.needs.get(binding) ?? [])
      if (member === undefined || (members?.has(member) ?? true)) this.revive(part);
    const unit = isNew ? this.namespaces.get(binding) : undefined;
    for (const [, exported] of unit === undefined ? [] : namespaceEntries(unit))
      this.keep(exported);
  }

  private revive(part: Part): void {
    if (!part.isLive) this.pending.push(part);
    part.isLive = true;
  }

  private sweep({ code: { node: program, body, parameters } }: Unit, parts: readonly Part[]): void {
    if (program.type !== "Program") return;
    const dead = new Set(parts.filter(({ isLive }) => !isLive).map(({ node }) => node));
    const unused = new Set(parts.flatMap(({ references }) => references));
    for (const { references, isLive } of parts)
      if (isLive) for (const reference of references) unused.delete(reference);
    // The analysis knows statements by their places in the list.
    program.body = program.body.map((statement) => {
      const node = declarationIn(statement);
      if (node.type === "ObjectExpression")
        node.properties = node.properties.filter((property) => !dead.has(property));
      return dead.has(statement)
        ? new NodeMaker(statement).node({ type: "EmptyStatement" })
        : statement;
    });
    for (const binding of [...body.bindings.values(), ...parameters.bindings.values()]) {
      const kept = binding.references.filter((reference) => !unused.has(reference));
      binding.references.splice(0, binding.references.length, ...kept);
      binding.isExported &&= this.live.has(binding);
    }
  }
}

function ownersOf(statement: t.Statement, scope: Scope): string[] {
  const node = declarationIn(statement);
  if (statement.type === "ExportDefaultDeclaration") return [DEFAULT_EXPORT];
  if (node.type !== "ExpressionStatement") return boundIdentifiers(node).map(({ name }) => name);
  const target = node.expression.type === "AssignmentExpression" ? node.expression.left : undefined;
  const owner =
    target?.type === "MemberExpression" && target.object.type === "Identifier"
      ? target.object.name
      : "";
  return scope.bindings.get(owner)?.hoisted ? [owner] : [];
}
