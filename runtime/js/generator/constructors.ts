/** The constructors and prototypes of generator functions and async functions. */
import type { Value } from "../../system.ts";
import { defineConstructor, defineObject, defineProperties, type Rest } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { asList } from "../core/list.ts";
import {
  AsyncIteratorPrototype,
  FunctionPrototype,
  IteratorPrototype,
} from "../core/prototypes.ts";
import { FunctionConstructor, functionFromText } from "../function/function.ts";

export const GeneratorFunctionPrototype = defineObject(FunctionPrototype);
export const AsyncFunctionPrototype = defineObject(FunctionPrototype);
export const AsyncGeneratorFunctionPrototype = defineObject(FunctionPrototype);
export const GeneratorPrototype = defineObject(IteratorPrototype);
export const AsyncGeneratorPrototype = defineObject(AsyncIteratorPrototype);

const GeneratorFunction = defineConstructor(
  "GeneratorFunction",
  undefined,
  constructGeneratorFunction,
  FunctionConstructor,
);
const AsyncFunction = defineConstructor(
  "AsyncFunction",
  undefined,
  constructAsyncFunction,
  FunctionConstructor,
);
const AsyncGeneratorFunction = defineConstructor(
  "AsyncGeneratorFunction",
  undefined,
  constructAsyncGeneratorFunction,
  FunctionConstructor,
);

/** @length 1 */
function constructGeneratorFunction(newTarget: Value, ...parts: Rest): Value {
  return functionFromText("function*", asList(parts), newTarget);
}

/** @length 1 */
function constructAsyncFunction(newTarget: Value, ...parts: Rest): Value {
  return functionFromText("async function", asList(parts), newTarget);
}

/** @length 1 */
function constructAsyncGeneratorFunction(newTarget: Value, ...parts: Rest): Value {
  return functionFromText("async function*", asList(parts), newTarget);
}

defineProperties(GeneratorFunction, { prototype: GeneratorFunctionPrototype }, Attributes.None);
defineProperties(AsyncFunction, { prototype: AsyncFunctionPrototype }, Attributes.None);
defineProperties(
  AsyncGeneratorFunction,
  { prototype: AsyncGeneratorFunctionPrototype },
  Attributes.None,
);

defineProperties(
  GeneratorFunctionPrototype,
  {
    prototype: GeneratorPrototype,
    constructor: GeneratorFunction,
    [Symbol.toStringTag]: "GeneratorFunction",
  },
  Attributes.Configurable,
);
defineProperties(
  AsyncFunctionPrototype,
  { constructor: AsyncFunction, [Symbol.toStringTag]: "AsyncFunction" },
  Attributes.Configurable,
);
defineProperties(
  AsyncGeneratorFunctionPrototype,
  {
    prototype: AsyncGeneratorPrototype,
    constructor: AsyncGeneratorFunction,
    [Symbol.toStringTag]: "AsyncGeneratorFunction",
  },
  Attributes.Configurable,
);
defineProperties(
  GeneratorPrototype,
  { constructor: GeneratorFunctionPrototype, [Symbol.toStringTag]: "Generator" },
  Attributes.Configurable,
);
defineProperties(
  AsyncGeneratorPrototype,
  { constructor: AsyncGeneratorFunctionPrototype, [Symbol.toStringTag]: "AsyncGenerator" },
  Attributes.Configurable,
);
