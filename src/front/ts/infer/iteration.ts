/** What iterating gives. The source of a plain or typed array's iteration is its own thing. */
import type { Analysis } from "./analysis.ts";
import { fillArray } from "./operations.ts";
import { isUntouched, lookUpItem, withoutAccessors } from "./properties.ts";
import { Form, Group, type Thing } from "./things.ts";
import { TYPED_ARRAYS } from "./typed-arrays.ts";
import {
  FOREIGN,
  isLikely,
  Kind,
  mayBe,
  NOTHING,
  ofThing,
  TEXT,
  UNKNOWN,
  type ValueType,
} from "./value-type.ts";

/** A built-in iterator, which escapes if anything but iteration is done with it. */
export function iteratorOf(analysis: Analysis, items: ValueType, purpose = ""): ValueType {
  const iterator = analysis.thingHere(Form.Iterator, () => FOREIGN, purpose);
  analysis.writeField(iterator, Group.Elements, items);
  return ofThing(iterator);
}

export function pairOf(analysis: Analysis, key: ValueType, value: ValueType): ValueType {
  return ofThing(fillArray(analysis, analysis.arrayHere("pair"), [key, value]));
}

export function startIteration(analysis: Analysis, iterable: ValueType): ValueType {
  const sources = iterable.things.map((thing) => {
    const source = sourceOf(analysis, thing);
    if (source !== undefined && iteratesPlainly(analysis, thing)) return source;
    analysis.escapeThing(thing);
    analysis.escape(source ?? NOTHING);
    return analysis.join(source ?? NOTHING, FOREIGN);
  });
  if ((mayBe(iterable, Kind.Foreign) ? isLikely : mayBe)(iterable, Kind.String)) {
    const isPlain = isUntouched(analysis, analysis.heirOf("StringPrototype"), [Group.Symbols]);
    sources.push(iteratorOf(analysis, TEXT, "source"), isPlain ? NOTHING : FOREIGN);
  }
  if (mayBe(iterable, ~(Kind.String | Kind.Missing))) sources.push(FOREIGN);
  return analysis.joinAll(sources);
}

function iteratesPlainly(analysis: Analysis, thing: Thing): boolean {
  analysis.read(thing.state);
  if (thing.form === Form.Iterator && thing.isEscaped) return false;
  const root = thing.form === Form.Iterator ? analysis.heirOf("ObjectPrototype") : thing;
  return isUntouched(analysis, root, [Group.Symbols, "return"]);
}

/** What the source is if it does. */
function sourceOf(analysis: Analysis, thing: Thing): ValueType | undefined {
  const field = (key: Group): ValueType => analysis.readField(thing, key);
  switch (thing.form) {
    case Form.Array:
    case Form.TypedArray:
    case Form.Iterator:
      return ofThing(thing);
    case Form.Set:
      return iteratorOf(analysis, field(Group.Keys), "source");
    case Form.Map:
      return iteratorOf(
        analysis,
        pairOf(analysis, field(Group.Keys), field(Group.Values)),
        "source",
      );
    default:
      return undefined;
  }
}

export function stepIteration(analysis: Analysis, source: ValueType, index?: number): ValueType {
  const items = source.things.map((thing) => {
    if (thing.form === Form.Array) return withoutAccessors(lookUpItem(analysis, thing, index));
    if (thing.form === Form.TypedArray) return TYPED_ARRAYS[thing.variety].item;
    return analysis.readField(thing, Group.Elements);
  });
  return analysis.joinAll([...items, mayBe(source, Kind.Foreign) ? UNKNOWN : NOTHING]);
}

/** Everything that iterating gives. */
export function itemsOfIterable(analysis: Analysis, iterable: ValueType): ValueType {
  return stepIteration(analysis, startIteration(analysis, iterable));
}
