/** The values that the global object holds, other than constructors and namespaces. */

import { INFINITY, NOT_A_NUMBER } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { GlobalObject } from "../core/prototypes.ts";

defineProperties(GlobalObject, { globalThis: GlobalObject, global: GlobalObject });
defineProperties(
  GlobalObject,
  { Infinity: INFINITY, NaN: NOT_A_NUMBER, undefined: undefined },
  Attributes.None,
);
