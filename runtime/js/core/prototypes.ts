/** The built-in objects that several families share. Each family declares its own properties. */
import { JSArray } from "./array.ts";
import { defineFunction, defineObject, defineShape } from "./declare.ts";
import { JSObject } from "./object.ts";
import { JSWrapper, StringWrapper } from "./wrapper.ts";

export const ObjectPrototype: JSObject = defineObject(null);
/** The one function whose prototype is not itself. */
export const FunctionPrototype = defineFunction("", returnUndefined);
export const ArrayPrototype: JSArray = defineObject(ObjectPrototype, JSArray);
export const StringPrototype = defineObject(ObjectPrototype, StringWrapper, { value: "" });
export const NumberPrototype = defineObject(ObjectPrototype, JSWrapper, { value: 0 });
export const BooleanPrototype = defineObject(ObjectPrototype, JSWrapper, { value: false });
export const SymbolPrototype = defineObject(ObjectPrototype);
export const IteratorPrototype = defineObject(ObjectPrototype);
export const AsyncIteratorPrototype = defineObject(ObjectPrototype);
export const ArrayIteratorPrototype = defineObject(IteratorPrototype);

export const ErrorPrototype = defineObject(ObjectPrototype);
export const TypeErrorPrototype = defineObject(ErrorPrototype);
export const RangeErrorPrototype = defineObject(ErrorPrototype);
export const ReferenceErrorPrototype = defineObject(ErrorPrototype);
export const SyntaxErrorPrototype = defineObject(ErrorPrototype);
export const EvalErrorPrototype = defineObject(ErrorPrototype);
export const URIErrorPrototype = defineObject(ErrorPrototype);

export const GlobalObject = defineObject(ObjectPrototype);

/** Of `{}`. */
export const OBJECT_SHAPE = defineShape(JSObject, ObjectPrototype, [], 4);
export const ARRAY_SHAPE = defineShape(JSArray, ArrayPrototype);

function returnUndefined(): undefined {
  return undefined;
}
