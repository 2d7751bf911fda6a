/** Builds a large literal of constants. In its description, a `ValueList` stands for an array. */
import { Sequence, ValueList } from "../../heap/cell.ts";
import type { int, Value } from "../../system.ts";
import { arrayOfList } from "../core/array.ts";
import { toKey } from "../core/convert.ts";
import { makeObject } from "../core/make.ts";
import { checkStack } from "../start/stack.ts";

/** Keys and values, by turns. */
export class TableObject extends Sequence {
  [index: int]: Value;
}

export function buildTable(description: Value): Value {
  checkStack();
  if (description instanceof TableObject) {
    const object = makeObject();
    for (let index = 0; index < description.length; index += 2) {
      object.create(toKey(description[index]), buildTable(description[index + 1]));
    }
    return object;
  }
  if (!(description instanceof ValueList)) return description;
  const items = new ValueList(description.length);
  for (let index = 0; index < items.length; index++) items[index] = buildTable(description[index]);
  return arrayOfList(items);
}
