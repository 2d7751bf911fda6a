/** What every built-in iterator inherits: it is its own iterable. */

import type { Value } from "../../system.ts";
import { defineProperties } from "../core/declare.ts";
import { AsyncIteratorPrototype, IteratorPrototype } from "../core/prototypes.ts";

defineProperties(IteratorPrototype, {
  [Symbol.iterator](): Value {
    return this;
  },
});

defineProperties(AsyncIteratorPrototype, {
  [Symbol.asyncIterator](): Value {
    return this;
  },
});
