/** Short cuts for calls and for `new`, from the functions that they were seen to reach. */
import type { Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { type Sighting, totalOf } from "../../../../profile/measurements.ts";
import { FIRST_ARGUMENT, isClass } from "../../infer/calls.ts";
import type { Flow } from "../../infer/flow.ts";
import { Kind, mayBe, onlyThing } from "../../infer/value-type.ts";
import { FunctionKind, type ScriptFunction } from "../../program.ts";
import {
  argumentsFromList,
  callDirectly,
  constructDirectly,
  invokeBody,
  undefinedOperand,
} from "../calls.ts";
import { mayCallIndirectly } from "../conventions.ts";
import type { Emitter, Operand } from "../emitter.ts";
import { intrinsicAt, pathOfIntrinsic } from "../intrinsics.ts";
import type { Site } from "../site.ts";
import { asSeenNumber, onNumbers } from "./kinds.ts";
import { record } from "./record.ts";
import { groupSightings, type ShortCut, type Tests, tryShortCuts } from "./short-cuts.ts";

const MOST_TARGETS = 6;

function functionNamed({ emitter }: Site, identity: string | undefined): Flow | undefined {
  return identity === undefined
    ? undefined
    : emitter.statics.profile?.functionNamed(emitter.analysis, identity);
}

function callableNamed(site: Site, identity: string | undefined): Flow | undefined {
  const target = functionNamed(site, identity);
  return target === undefined || isClass(target.script as ScriptFunction) ? undefined : target;
}

function chooseFunction(emitter: Emitter, tests: Tests, callee: Operand, target: Flow): void {
  const { statics } = emitter;
  const value = emitter.boxed(callee);
  if (target.hasStaticClosure) {
    tests.choose(emitter.binary(Op.Eq, value, emitter.tagged(statics.closureOf(target))));
    return;
  }
  tests.require(emitter.isCell(value));
  tests.require(emitter.cellIsInstance(value, "JSFunction"));
  const info = emitter.loadField(value, "JSFunction", "info");
  tests.choose(emitter.binary(Op.Eq, info, emitter.tagged(statics.staticsOf(target).info)));
}

function chooseBuiltIn({ emitter, operands }: Site, tests: Tests, path: string): void {
  const builtIn = emitter.tagged(emitter.analysis.builtIns.cellAtPath(path));
  tests.choose(emitter.binary(Op.Eq, emitter.boxed(operands[0]), builtIn));
}

/** A short cut for each of the commonest labels that `wayFor` has one for. */
function shortCutsBy(
  { seen }: Site,
  wayFor: (words: string[]) => ShortCut["emit"] | undefined,
): ShortCut[] {
  return seen
    .flatMap(({ label, count }) => {
      const emit = wayFor(label.split(" "));
      return emit === undefined ? [] : [{ count, emit }];
    })
    .slice(0, MOST_TARGETS);
}

export function emitSeenCall(site: Site, general: () => Value): Value | undefined {
  const { emitter, operands, seen } = site;
  const [callee, name, receiver, ...values] = operands;
  const builtIns = groupSightings(seen, ([word]) => pathOfIntrinsic(word)).flatMap(
    ([path, sightings]) => builtInShortCut(site, path, sightings) ?? [],
  );
  const isUnknown = mayCallIndirectly(callee.type);
  const isCall = onlyThing(callee.type)?.cell !== undefined || isUnknown;
  const scripts = shortCutsBy(site, ([first, second]) => {
    const isThroughCall = first === "call" && isCall;
    const target = callableNamed(site, isThroughCall ? second : isUnknown ? first : undefined);
    if (target === undefined) return undefined;
    // `f.call(x, ...)` is a call of its receiver, with the rest moved down one place.
    const given = isThroughCall
      ? [receiver, name, values[0] ?? undefinedOperand(emitter), ...values.slice(1)]
      : operands;
    return (tests) => {
      if (isThroughCall) chooseBuiltIn(site, tests, "Function.prototype.call");
      chooseFunction(emitter, tests, given[0], target);
      return callDirectly({ ...site, operands: given }, target);
    };
  });
  return tryShortCuts(site, site.representation, [...scripts, ...builtIns], general);
}

function builtInShortCut(site: Site, path: string, sightings: Sighting[]): ShortCut | undefined {
  const { emitter, operands } = site;
  const values = operands.slice(FIRST_ARGUMENT);
  const intrinsic = intrinsicAt(path, values.length);
  const isMath = path.startsWith("Math.");
  if (intrinsic === undefined || (isMath && values.length > 2)) return undefined;
  const seen = isMath ? onNumbers(sightings, values.length) : sightings;
  const emit = (tests: Tests): Value => {
    chooseBuiltIn(site, tests, path);
    const given = isMath
      ? values.map((operand, position) => asSeenNumber(emitter, tests, operand, seen, position))
      : values;
    const leave = (): Value => {
      emitter.jump(tests.otherwise);
      emitter.continueUnreachable();
      return emitter.fn.zero(site.representation);
    };
    return intrinsic({ ...site, require: tests.require }, given, leave);
  };
  return { count: totalOf(seen), emit };
}

/** `target.apply(receiver, arguments)`: its operands are the runtime's routine, those two and a list. */
export function emitApplication(site: Site): Value {
  const { emitter, flow, operands } = site;
  const [, callee, receiver, list] = operands;
  record(site, "recordCallee", () => [emitter.boxed(callee)]);
  const general = (): Value =>
    emitter.callRuntime(
      "applyToList",
      [callee, receiver, list].map((one) => emitter.boxed(one)),
    );
  const shortCuts = shortCutsBy(site, ([identity]) => {
    const target = callableNamed(site, identity);
    if (target === undefined) return undefined;
    return (tests) => {
      chooseFunction(emitter, tests, callee, target);
      emitter.statics.noteDirectCall(flow, target);
      const given = argumentsFromList(emitter, target, list.value);
      const call = { callee, receiver, newTarget: undefinedOperand(emitter), ...given };
      return emitter.boxed(invokeBody(emitter, target, call));
    };
  });
  return tryShortCuts(site, Type.Ref, shortCuts, general) ?? general();
}

export function emitSeenConstruction(site: Site, general: () => Value): Value | undefined {
  const { emitter, operands } = site;
  if (!mayBe(operands[0].type, Kind.Foreign)) return undefined;
  const shortCuts = shortCutsBy(site, ([identity]) => {
    const target = functionNamed(site, identity);
    const script = target?.script;
    if (target === undefined || script === undefined) return undefined;
    if (!isClass(script) && script.kind !== FunctionKind.Ordinary) return undefined;
    return (tests) => {
      chooseFunction(emitter, tests, operands[0], target);
      return constructDirectly(site, target);
    };
  });
  return tryShortCuts(site, Type.Ref, shortCuts, general);
}
