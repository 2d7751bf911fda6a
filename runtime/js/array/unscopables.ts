/** The methods of arrays that a `with` statement does not see. */
import { defineObject, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { ArrayPrototype } from "../core/prototypes.ts";

const ArrayUnscopables = defineObject(null);

defineProperties(
  ArrayUnscopables,
  {
    at: true,
    copyWithin: true,
    entries: true,
    fill: true,
    find: true,
    findIndex: true,
    findLast: true,
    findLastIndex: true,
    flat: true,
    flatMap: true,
    includes: true,
    keys: true,
    toReversed: true,
    toSorted: true,
    toSpliced: true,
    values: true,
  },
  Attributes.Plain,
);

defineProperties(
  ArrayPrototype,
  { [Symbol.unscopables]: ArrayUnscopables },
  Attributes.Configurable,
);
