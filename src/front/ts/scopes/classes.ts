/**
 * The scopes of classes. Static members are set up by the code around the class. Instance fields
 * are set up inside the constructor, where inference can see them, unless its `super()` is unusual.
 */
import type * as t from "@babel/types";
import { decoratorsOf, storageOf } from "../parse/accessors.ts";
import { constantKey, isConstructor, isField, NodeMaker } from "../parse/nodes.ts";
import { walkExpression } from "./expressions.ts";
import { walkFunction } from "./functions.ts";
import {
  BindingKind,
  CLASS,
  type ClassScopes,
  CONSTRUCTOR,
  DECORATIONS,
  expected,
  FIELDS,
  type FunctionScopes,
  HOME,
  NEVER,
  NEW_TARGET,
  type Scope,
  ScopeKind,
  THIS,
  Use,
} from "./model.ts";
import { walkBody } from "./statements.ts";
import { EvalSyntaxError, type Walker } from "./walker.ts";

type ClassMember = t.ClassBody["body"][number];

export function walkClass(walker: Walker, node: t.Class): void {
  walkDecorators(walker, node);
  const name = walker.newScope(ScopeKind.Block);
  name.isStrict = true;
  const own = node.id ? name.declare(node.id.name, BindingKind.Const) : undefined;
  const { superClass } = node;
  if (superClass) walker.within(name, () => walkExpression(walker, superClass));
  const members = walker.newScope(ScopeKind.Block, name);
  walker.within(members, () => {
    for (const member of node.body.body) declarePrivateName(walker, member);
    for (const hidden of [HOME, CLASS, FIELDS, DECORATIONS])
      members.declare(hidden, BindingKind.Const);
    for (const member of node.body.body) walkKey(walker, member);
    // No member can run until the class is whole, though its closure is made before that.
    const late = [...members.bindings.values(), ...(own ? [own] : [])].filter(
      ({ readyAt }) => readyAt === NEVER,
    );
    for (const binding of late) binding.safeFrom = walker.tick();
    const scopes = walkConstructor(walker, node, name);
    walkInstanceFields(walker, scopes);
    walkMethods(walker, node);
    for (const binding of late) binding.readyAt = walker.tick();
    walkInitializers(walker, scopes, scopes.statics, true);
  });
}

function declarePrivateName(walker: Walker, member: ClassMember): void {
  if (!("key" in member) || member.key.type !== "PrivateName") return;
  const { scope, analysis } = walker;
  const name = `#${member.key.id.name}`;
  const binding = scope.bindings.get(name) ?? walker.declareReady(scope, name);
  if (member.type !== "ClassPrivateMethod") return;
  const methods = analysis.privateMethods.get(binding) ?? { isStatic: member.static };
  const closure = scope.declare(`<${member.kind} ${name}>`, BindingKind.Const);
  methods[member.kind] = closure;
  // Decorators are handed the closures, so these need room even if nothing calls them.
  if (decoratorsOf(member).length > 0)
    for (const held of [closure, methods.get]) walker.referTo(held, Use.Write);
  analysis.privateMethods.set(binding, methods);
}

function walkDecorators(walker: Walker, node: t.Node): void {
  for (const decorator of decoratorsOf(node)) {
    walkExpression(walker, decorator.expression);
  }
}

function numberDecorated(node: t.Class): Map<t.Node, number> | null {
  const members = node.body.body.filter((member) => decoratorsOf(member).length > 0);
  if (members.length + decoratorsOf(node).length === 0) return null;
  const numbers = new Map<t.Node, number>();
  for (const [index, member] of [...members, node].entries()) {
    numbers.set(member, index).set(storageOf(member) ?? member, index);
  }
  return numbers;
}

function walkKey(walker: Walker, member: ClassMember): void {
  walkDecorators(walker, member);
  if (!("computed" in member) || !member.computed) return;
  walkExpression(walker, member.key);
  if (!isField(member) || constantKey(member.key, true) !== undefined) return;
  const { scope } = walker;
  const key = scope.declare(`<key ${scope.bindings.size}>`, BindingKind.Const);
  walker.analysis.computedKeys.set(member, key);
}

/** Lowering makes the `super()` of a derived one pass its arguments on. */
function defaultConstructor(node: t.Class): t.ClassMethod {
  const make = new NodeMaker(node);
  const callee = make.node<t.Super>({ type: "Super" });
  const call = make.statement(make.node({ type: "CallExpression", callee, arguments: [] }));
  return make.node({
    type: "ClassMethod",
    kind: "constructor",
    key: make.identifier("constructor"),
    params: [],
    body: make.block(node.superClass ? [call] : []),
    computed: false,
    static: false,
    generator: false,
    async: false,
  });
}

function walkConstructor(walker: Walker, node: t.Class, name: Scope): ClassScopes {
  const members = walker.scope;
  const method = node.body.body.find(isConstructor) ?? defaultConstructor(node);
  const constructorCode = walker.newFunction(method);
  const { parameters } = constructorCode;
  parameters.home = members.binding(HOME);
  const statics = initializerScope(walker, members.owner, CLASS);
  const decorated = numberDecorated(node);
  const scopes = { node, name, members, constructorCode, instances: null, statics, decorated };
  walker.analysis.classes.set(node, scopes).set(constructorCode, scopes);
  if (node.superClass) {
    walker.referTo(parameters.declare(THIS, BindingKind.Const), Use.Read, parameters);
    walker.declareReady(parameters, CONSTRUCTOR);
  }
  walkFunction(walker, method, constructorCode);
  if (!bindsThisOnce(constructorCode)) parameters.binding(THIS).isAssigned = true;
  return scopes;
}

/** True of a base constructor, and of one whose only `super()` is a statement of its body. */
export function bindsThisOnce({ superCalls, parameters }: FunctionScopes): boolean {
  return superCalls.length <= 1 && parameters.binding(THIS).readyAt !== NEVER;
}

function initializerScope(walker: Walker, owner: FunctionScopes | null, home: string): Scope {
  const scope = walker.newScope(ScopeKind.Initializer, walker.scope, owner);
  walker.declareReady(scope, THIS);
  walker.declareReady(scope, NEW_TARGET);
  scope.home = walker.scope.binding(home);
  return scope;
}

function walkInstanceFields(walker: Walker, scopes: ClassScopes): void {
  const { node, members, constructorCode } = scopes;
  const hasWork = (member: ClassMember): boolean =>
    (isField(member) || member.type === "ClassPrivateMethod") && !member.static;
  if (!node.body.body.some(hasWork) && scopes.decorated === null) return;
  let owner = constructorCode;
  if (!bindsThisOnce(constructorCode)) {
    owner = walker.newFunction(node.body);
    walker.analysis.classes.set(owner, scopes);
    for (const scope of constructorCode.superCalls) {
      walker.referTo(members.binding(FIELDS), Use.Read, scope);
    }
  }
  scopes.instances = initializerScope(walker, owner, HOME);
  walkInitializers(walker, scopes, scopes.instances, false);
}

function walkMethods(walker: Walker, node: t.Class): void {
  for (const member of node.body.body) {
    const isMethod = member.type === "ClassMethod" || member.type === "ClassPrivateMethod";
    if (!isMethod || member.kind === "constructor") continue;
    const code = walker.newFunction(member);
    code.parameters.home = walker.scope.binding(member.static ? CLASS : HOME);
    walkFunction(walker, member, code);
  }
}

function walkInitializers(
  walker: Walker,
  { node, decorated }: ClassScopes,
  scope: Scope,
  isStatic: boolean,
): void {
  walker.within(scope, () => {
    if (decorated !== null) walker.referTo(scope.find(DECORATIONS));
    for (const member of node.body.body) {
      if (member.type === "StaticBlock") {
        if (isStatic)
          walker.inBlock(member, () => walkBody(walker, member.body), ScopeKind.Variables);
      } else if ("key" in member && Boolean(member.static) === isStatic) {
        if (member.key.type === "PrivateName") walker.referTo(scope.find(`#${member.key.id.name}`));
        walker.referTo(walker.analysis.computedKeys.get(member));
        if (isField(member) && member.value) walkExpression(walker, member.value);
      }
    }
  });
}

export function walkSuperCall(walker: Walker): void {
  const scope = walker.scope.thisScope();
  if (!scope?.bindings.has(CONSTRUCTOR))
    throw new EvalSyntaxError("'super' keyword unexpected here");
  expected(scope.owner).superCalls.push(walker.scope);
  for (const name of [CONSTRUCTOR, NEW_TARGET, THIS]) walker.referTo(scope.binding(name));
}

export function walkPrivateName(walker: Walker, node: t.PrivateName): void {
  const name = `#${node.id.name}`;
  const binding = walker.scope.find(name);
  if (binding === undefined) {
    throw new EvalSyntaxError(`Private field '${name}' must be declared in an enclosing class`);
  }
  const methods = walker.analysis.privateMethods.get(binding);
  for (const used of [binding, methods?.method, methods?.get, methods?.set]) walker.referTo(used);
}
