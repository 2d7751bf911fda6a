/**
 * Predictions for the objects that `new` makes with no plan: those of ordinary functions, and of
 * classes that are made often or extend what is unknown. They are foreign, so nothing is proved of
 * them, but a wild thing for each constructor keeps their fields and methods apart.
 */
import { FunctionKind } from "../program.ts";
import type { Analysis } from "./analysis.ts";
import { Form, type Thing } from "./things.ts";
import { sortOfVariety, TYPED_ARRAYS } from "./typed-arrays.ts";
import { NOTHING, ofThing, restrict, type ValueType } from "./value-type.ts";

export function firstPrototypeOf(analysis: Analysis, { flow }: Thing): ValueType {
  if (flow?.script?.kind !== FunctionKind.Ordinary) return NOTHING;
  flow.firstPrototype ??= analysis.makePredictedThing();
  return ofThing(flow.firstPrototype);
}

/** The part of a type that is predicted to serve as a prototype. */
export function ordinaryPart(type: ValueType): ValueType {
  const things = type.things.filter(({ form }) => form === Form.Object);
  return restrict(type, 0, things);
}

/** What is made for these values of `new.target`, which must have escaped. */
export function offspringOf(analysis: Analysis, makers: ValueType): ValueType {
  const made = makers.things.map((maker) => {
    const { flow } = maker;
    if (flow === undefined) return NOTHING;
    flow.offspring ??= analysis.makePredictedThing();
    const assigned = ordinaryPart(analysis.read(analysis.fieldOf(maker, "prototype")));
    analysis.addPrototype(
      flow.offspring,
      analysis.join(firstPrototypeOf(analysis, maker), assigned),
    );
    return ofThing(flow.offspring);
  });
  return analysis.joinAll(made);
}

/** The instances of a class that extends a typed array, as `Buffer` does, are indexed like one. */
export function inheritSort(analysis: Analysis, base: Thing, makers: ValueType): void {
  const variety = base.form === Form.BuiltIn ? (analysis.builtIns.pathOf(base) ?? "") : "";
  if (!Object.hasOwn(TYPED_ARRAYS, variety)) return;
  for (const thing of offspringOf(analysis, makers).things) thing.sort = sortOfVariety(variety);
}
