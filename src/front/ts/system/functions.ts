/** Lowers one routine whole. */
import type { Node } from "@babel/types";
import { ENTRY, NO_BLOCK, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Body } from "./body.ts";
import { callParentConstructor } from "./calls.ts";
import type { Compilation } from "./compilation.ts";
import { lowerEntry } from "./entries.ts";
import { Role, type Routine } from "./routine.ts";
import { nameOf, walk } from "./sources.ts";
import { assignedBy, Statements } from "./statements.ts";
import { hasValue, Kind, machineType } from "./types.ts";

/** Gives nothing if the routine has errors. */
export function lowerRoutine(compilation: Compilation, routine: Routine): Body | undefined {
  const { native, owner, header } = routine;
  const body = new Body(compilation, routine, header.scope);
  const node: Node | undefined = (native ?? routine).node ?? owner?.declaration.node;
  if (node === undefined) return undefined;
  if (native !== undefined) {
    finish(body, lowerEntry(body, native, node));
    return body;
  }
  if (!routine.startsWithStatus) {
    // Nothing can be thrown into C.
    body.handler = body.fn.addBlock();
    const { facts } = body;
    body.atEnd(body.handler).emit(Op.Trap, Type.Void);
    body.atEnd(ENTRY).facts = facts;
  }
  const statements = new Statements(body, header.result, (value) => finish(body, value));
  declareParameters(body, statements, node);
  if (routine.node !== undefined && "body" in routine.node)
    statements.lowerAll(routine.node.body.body);
  else {
    const passed = header.parameters.map(({ name }): Node => ({ type: "Identifier", name }));
    callParentConstructor(body, passed, node);
  }
  const { kind } = header.result;
  if (kind === Kind.Void || kind === Kind.Tagged) statements.return(undefined, node);
  body.unreachable();
  return statements.hasErrors ? undefined : body;
}

function declareParameters(body: Body, statements: Statements, node: Node): void {
  const { fn, routine } = body;
  const { thisType, parameters, result } = routine.header;
  if (routine.node !== undefined) {
    walk(node, (inner) => {
      const target = assignedBy(inner);
      if (target !== undefined) body.assignedNames.add(nameOf(target));
    });
  }
  const values = fn.parameters(ENTRY);
  if (thisType !== undefined) body.bind("this", thisType, values.shift() ?? NO_VALUE);
  const fits = (): boolean =>
    parameters.every(
      ({ type }, index) => index < values.length && fn.type(values[index]) === machineType(type),
    ) &&
    (result.kind === Kind.Never ||
      machineType(result) === (fn.signature.results.at(-2)?.type ?? Type.Void));
  if (routine.role === Role.Method && !fits()) {
    body.fail(node, "the parameters and result must be held as those of the overridden method are");
  }
  for (const [index, { name, type }] of parameters.entries()) {
    const value = routine.hasCInterface ? body.widen(values[index], type.storage) : values[index];
    statements.declare(name, type, { type, value });
  }
}

function finish(body: Body, value: Value): void {
  const { routine, fn } = body;
  const { result } = routine.header;
  if (!routine.startsWithStatus) {
    body.return(hasValue(result) ? [body.narrow(value, result.storage)] : []);
  } else if (value === NO_VALUE && fn.signature.results.length > 1) {
    body.unreachable();
  } else if (!passOnResults(body, value)) {
    body.returnNormally(value);
  }
}

/** `return f(...)` gives back both of the call's results untested, so that it can be a tail call. */
function passOnResults(body: Body, value: Value): boolean {
  const { fn, block } = body;
  const site = body.sites.at(-1);
  if (site?.value !== value || site.neverReturns || body.handler !== NO_BLOCK) return false;
  const source = fn.blockOf(site.status);
  const isNext = fn.successorCount(source) === 2 && fn.successor(source, 1) === block;
  if (!isNext || fn.firstInstruction(block) !== NO_VALUE) return false;
  fn.removeTerminator(source);
  body.atEnd(source).return(value === NO_VALUE ? [site.status] : [value, site.status]);
  body.atEnd(block).unreachable();
  return true;
}
