/**
 * CommonJS. A call of `require` with a constant is resolved here, and costs nothing more than an
 * import. `module`, `__dirname` and the rest come from a companion module that is written for the
 * file. If `require` is used in any other way, the companion lists all that it may be asked for.
 */
import type * as t from "@babel/types";
import { asUserFault } from "../../../source/error.ts";
import { constantString, isMember } from "../parse/nodes.ts";
import { type Binding, THIS } from "../scopes/model.ts";
import type { RequireCall, Walker } from "../scopes/walker.ts";
import { absentModule, warnOfAbsentMembers } from "./absent.ts";
import { BUILT_IN_FOLDER, isBuiltInPath } from "./built-in.ts";
import { guessSpecifiers } from "./computed.ts";
import { asRequired } from "./facades.ts";
import { variableGiven } from "./members.ts";
import type { Registry, Request } from "./registry.ts";
import { Unit } from "./unit.ts";

const HELPERS = `${BUILT_IN_FOLDER}internal/require.ts`;

export class CommonJs {
  /** For each unit that has been read: what its `require` may be asked for, if it needs one. */
  private readonly tables = new Map<Unit, string | undefined>();

  private readonly required = new Set<Unit>();

  /** The `module` of `entry` is `require.main`. */
  constructor(
    private readonly registry: Registry,
    private readonly entry: Unit,
  ) {}

  read(unit: Unit, walker: Walker): void {
    const own = unit.code.parameters.bindings.get("require");
    const isDirect = ({ node }: RequireCall): boolean =>
      constantString(node.arguments[0]) !== undefined && callsOwnRequire(unit, walker, node, own);
    const direct = walker.requireCalls.filter(isDirect);
    const certain = unconditionalCalls(unit.code.node);
    for (const call of direct) this.follow(unit, walker, call, certain.has(call.node));

    const makesOwn =
      /\bcreateRequire\b/.test(unit.code.source.text) ||
      (own === undefined && walker.requireCalls.length > direct.length);
    const needsTable =
      unit.links === null && (makesOwn || (own?.references.length ?? 0) > direct.length);
    this.tables.set(unit, needsTable ? this.tableOf(unit, walker) : undefined);
    const usesWrapper =
      own !== undefined &&
      ["module", "exports", "__filename", "__dirname", ...(unit.isCommonJs ? [THIS] : [])].some(
        (name) => unit.code.parameters.binding(name).isUsed,
      );
    if (needsTable || usesWrapper || this.required.has(unit)) this.companionOf(unit);
  }

  private follow(
    unit: Unit,
    walker: Walker,
    { node, isInTry }: RequireCall,
    isCertain: boolean,
  ): void {
    const { registry } = this;
    const request: Request = {
      specifier: constantString(node.arguments[0]) ?? "",
      node: node.arguments[0],
      manner: "require",
    };
    let target = registry.lookUp(unit, request);
    // A `try` is a test for the feature, which must fail.
    if (!(target instanceof Unit) && !isInTry)
      target = absentModule(registry, unit, request) ?? target;
    if (target instanceof Unit) {
      target = asRequired(registry, target);
      if (target.isCommonJs) this.required.add(target);
      if (target.isCommonJs && this.tables.has(target)) this.companionOf(target);
      if (isCertain) unit.needs.add(target);
      const variable = isBuiltInPath(target.path) ? variableGiven(unit, node) : undefined;
      if (variable !== undefined) warnOfAbsentMembers(walker, variable, target);
    } else if (isCertain || ("isAddOn" in target && !isInTry)) unit.failure ??= target;
    unit.requires.set(node, target);
  }

  private tableOf(unit: Unit, walker: Walker): string {
    const { registry } = this;
    const loaded = new Set<string>();
    const onlyResolved = new Set<string>();
    const computed: t.Node[] = [];
    for (const { node } of walker.requireCalls) {
      const specifier = constantString(node.arguments[0]);
      if (specifier === undefined) computed.push(node.arguments[0]);
      else (isResolve(node) ? onlyResolved : loaded).add(specifier);
    }
    for (const guess of computed.length > 0
      ? guessSpecifiers(registry, unit, walker, computed, "require")
      : [])
      loaded.add(guess);
    const rows = [...new Set([...loaded, ...onlyResolved])].flatMap((specifier) => {
      const path = this.pathOf(specifier, unit);
      if (path === undefined) return [];
      const [name, location] = [specifier, registry.locationOf(path)].map((text) =>
        JSON.stringify(text),
      );
      return [`[${name}, ${location}${loaded.has(specifier) ? `, () => require(${name})` : ""}]`];
    });
    return `[${rows.join(",")}]`;
  }

  private pathOf(specifier: string, unit: Unit): string | undefined {
    try {
      return this.registry.resolver.resolve(specifier, unit.path, "require");
    } catch (error) {
      asUserFault(error);
      return undefined;
    }
  }

  private companionOf(unit: Unit): Unit {
    if (unit.companion !== null) return unit.companion;
    const { text } = unit.code.source;
    const isMain = unit === this.entry;
    const table = this.tables.get(unit) ?? (/\bmodule\.require\b/.test(text) ? "[]" : undefined);
    const links: Record<string, Unit> = {};
    const lines = [
      "export const { filename: __filename, dirname: __dirname } = import.meta;",
      `export const module = { id: ${isMain ? '"."' : "__filename"}, path: __dirname, exports: {},`,
      "filename: __filename, loaded: false, children: [], paths: [] };",
      "export const { exports } = module;",
    ];
    /** The expression for another unit's `module`. */
    const moduleOf = (other: Unit | null | undefined, name: string): string => {
      if (other === unit) return "module";
      if (!other?.code.parameters.bindings.has("require") || !this.tables.has(other))
        return "undefined";
      links[`<${name}>`] = this.companionOf(other);
      lines.push(`import { module as ${name} } from "<${name}>";`);
      return name;
    };
    if (/\bmodule\.parent\b/.test(text))
      lines.push(`module.parent = ${isMain ? null : moduleOf(unit.importer, "parent")};`);
    if (table !== undefined) {
      const main = moduleOf(this.entry, "main");
      lines.push(
        `import { makeRequire } from "${HELPERS}";`,
        `const made = makeRequire(__filename, ${main}, ${table});`,
        "module.require = made; export { made as require };",
      );
    }
    unit.companion = this.registry.write(unit, lines.join("\n"), links);
    unit.requests.add(unit.companion);
    return unit.companion;
  }
}

function isResolve({ callee }: t.CallExpression): boolean {
  return (
    isMember(callee) && callee.property.type === "Identifier" && callee.property.name === "resolve"
  );
}

function callsOwnRequire(
  unit: Unit,
  walker: Walker,
  { callee }: t.CallExpression,
  own: Binding | undefined,
): boolean {
  const reference = walker.analysis.references.get(callee);
  if (reference?.name !== "require" || reference.detours !== null) return false;
  // In the compiler's own modules, it is a free name.
  if (own === undefined) return unit.links !== null;
  return reference.binding === own && !own.isAssigned && own.hoisted === null;
}

/** The calls that the top level makes on every run, as in `const a = f(require("a")).b`. */
function unconditionalCalls(program: t.Node): Set<t.Node> {
  const reached = new Set<t.Node>(program.type === "Program" ? program.body : []);
  // The set grows as it is walked.
  for (const node of reached) for (const part of certainParts(node)) if (part) reached.add(part);
  return reached;
}

function certainParts(node: t.Node): readonly (t.Node | null | undefined)[] {
  switch (node.type) {
    case "ExpressionStatement":
      return [node.expression];
    case "VariableDeclaration":
      return node.declarations.map(({ init }) => init);
    case "AssignmentExpression":
      return node.operator === "=" ? [node.right] : [];
    case "MemberExpression":
      return [node.object];
    case "CallExpression":
    case "NewExpression":
      return [node.callee, ...node.arguments];
    case "ObjectExpression":
      return node.properties;
    case "ObjectProperty":
      return [node.value];
    default:
      return [];
  }
}
