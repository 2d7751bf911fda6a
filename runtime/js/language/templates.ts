/** The frozen array that a tagged template passes, made once for each place in the source. */
import type { Box, ValueList } from "../../heap/cell.ts";
import type { Value } from "../../system.ts";
import { type JSArray, makeArray } from "../core/array.ts";
import { Attributes, Descriptor, dataDescriptor, Fields } from "../core/descriptor.ts";

export function templateObject(cache: Box, cooked: ValueList, raw: ValueList): Value {
  if (cache.value === undefined) {
    const strings = frozenArray(cooked);
    strings.addProperty("raw", frozenArray(raw), Attributes.None);
    cache.value = strings;
  }
  return cache.value;
}

function frozenArray(items: ValueList): JSArray {
  const array = makeArray();
  for (let index = 0; index < items.length; index++) {
    array.defineOwn(index, dataDescriptor(items[index], Attributes.Enumerable));
  }
  array.defineOwn("length", new Descriptor(Fields.Writable, Attributes.None));
  array.preventExtensions();
  return array;
}
