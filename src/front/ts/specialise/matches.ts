/**
 * `===` between a value that may be a double and an integer constant, as in most `switch`es. The value
 * becomes an integer once, and all the tests after that compare words, which can make a jump table.
 */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Block, Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { knownIndex } from "../infer/properties.ts";
import { isOnly, Kind, mayBe } from "../infer/value-type.ts";
import type { Operand } from "./emitter.ts";
import type { Site } from "./site.ts";

/** For one function. */
export class IntegerMatches {
  /** By value of the source: its latest integer, and the source's block in which that was made. */
  private readonly known = new Map<Value, { readonly block: Block; readonly integer: Value }>();

  /** Undefined if the site is no such test. Every way to the site's end must pass the cursor. */
  emit(site: Site): Value | undefined {
    const { emitter, flow, inst, operands } = site;
    if (site.operation !== Dynamic.StrictEquals || site.isSpeculative) return undefined;
    const side = knownIndex(operands[1].type) === undefined ? 1 : 0;
    const constant = knownIndex(operands[1 - side].type);
    const operand = operands[side];
    const { type } = operand;
    const isNumeric = isOnly(type, Kind.Number | Kind.Undefined) && mayBe(type, Kind.Double);
    if (constant === undefined || isNumeric || !mayBe(type, Kind.NotInteger)) return undefined;
    if (emitter.fn.type(operand.value) !== Type.Ref) return undefined;
    const subject = flow.fn.argument(inst, side);
    const block = flow.fn.blockOf(inst);
    let found = this.known.get(subject);
    if (found === undefined || !flow.graph.dominators().dominates(found.block, block)) {
      found = { block, integer: toInteger(site, operand) };
      this.known.set(subject, found);
    }
    return emitter.binary(Op.Eq, found.integer, emitter.int(constant));
  }
}

function toInteger({ emitter, isWarm }: Site, operand: Operand): Value {
  const call = (): Value => emitter.callRuntime("integerToMatch", [operand.value]);
  if (!isWarm) return call();
  return emitter.withFallback(Type.I64, (other) => emitter.requireInteger(operand, other), call);
}
