/** The functions that `bind` makes. A call passes its arguments on without collecting them. */

import type { ValueList } from "../../heap/cell.ts";
import { isNumber } from "../../heap/values.ts";
import {
  type double,
  type int,
  max,
  min,
  nullPointer,
  type Pointer,
  truncate,
  type Value,
} from "../../system.ts";
import { extraArgument, MOST_ARGUMENTS, setExtraArgument } from "../core/call.ts";
import { toIntegerOrInfinity } from "../core/convert.ts";
import { defineShape, enter, entryOf } from "../core/declare.ts";
import { Descriptor, Fields } from "../core/descriptor.ts";
import { throwRangeError } from "../core/errors.ts";
import { FunctionInfo, isConstructor, JSFunction } from "../core/function.ts";
import { FunctionPrototype } from "../core/prototypes.ts";
import { rootShape, type Shape, ShapeFlag } from "../core/shape.ts";
import { isString } from "../core/string.ts";
import { checkStack } from "../start/stack.ts";

export class BoundFunction extends JSFunction {
  constructor(
    shape: Shape,
    info: FunctionInfo,
    readonly target: JSFunction,
    readonly receiver: Value,
    readonly leading: ValueList,
  ) {
    super(shape, entryOf(callBound), info);
  }

  override boundTarget(): JSFunction | undefined {
    return this.target;
  }
}

const BOUND_SHAPE = defineShape(BoundFunction, FunctionPrototype);
const LONGEST_IN_INFO = 0xffffffff;

/** One function is often bound many times over. */
let lastName: Value = "";
let lastBoundName: string = "bound ";

export function bindFunction(target: JSFunction, receiver: Value, leading: ValueList): JSFunction {
  const prototype = target.getPrototype();
  const shape =
    prototype === FunctionPrototype ? BOUND_SHAPE : rootShape(BOUND_SHAPE, prototype, 0);
  let length: double = target.info.length;
  let name: Value = target.info.name;
  // Asking for properties that a function has not made yet would make them all.
  if (target.shape.count > 0 || target.shape.has(ShapeFlag.Unique) || target.isProxy()) {
    const given = target.hasOwn("length") ? target.get("length", target) : undefined;
    length = isNumber(given) ? toIntegerOrInfinity(given) : 0.0;
    name = target.get("name", target);
  }
  length = max(length - leading.length, 0.0);
  if (name !== lastName) {
    lastBoundName = isString(name) ? `bound ${name}` : "bound ";
    lastName = isString(name) ? name : "";
  }
  const info = new FunctionInfo(
    lastBoundName,
    truncate(min(length, LONGEST_IN_INFO)),
    0,
    isConstructor(target) ? entryOf(constructBound) : nullPointer,
  );
  const bound = new BoundFunction(shape, info, target, receiver, leading);
  if (length > LONGEST_IN_INFO) bound.defineOwn("length", new Descriptor(Fields.Value, 0, length));
  return bound;
}

function callBound(
  callee: BoundFunction,
  argumentCount: int,
  first: Value,
  second: Value,
  third: Value,
): Value {
  return enterBound(
    callee.target.entry,
    callee,
    callee.receiver,
    argumentCount,
    first,
    second,
    third,
  );
}

/** Its receiver is `new.target`. */
function constructBound(
  this: Value,
  callee: BoundFunction,
  argumentCount: int,
  first: Value,
  second: Value,
  third: Value,
): Value {
  const entry = callee.target.info.constructEntry;
  const newTarget = this === callee ? callee.target : this;
  return enterBound(entry, callee, newTarget, argumentCount, first, second, third);
}

/** Nothing here allocates, so the arguments past the third can be moved where they lie. @inline */
function enterBound(
  entry: Pointer,
  bound: BoundFunction,
  receiver: Value,
  count: int,
  first: Value,
  second: Value,
  third: Value,
): Value {
  checkStack();
  const leading = bound.leading;
  const added = leading.length;
  if (added === 0) return enter(entry, bound.target, receiver, count, first, second, third);
  if (count + added > MOST_ARGUMENTS) throwRangeError("Maximum call stack size exceeded");
  for (let index = count - 1; index >= 3; index--) {
    setExtraArgument(index + added, extraArgument(count, index));
  }
  for (let index = 3; index < min(count, 3) + added; index++) {
    const given = index === added ? first : index === added + 1 ? second : third;
    setExtraArgument(index, index < added ? leading[index] : given);
  }
  const next = added > 1 ? leading[1] : first;
  const last = added > 2 ? leading[2] : added === 2 ? first : second;
  return enter(entry, bound.target, receiver, count + added, leading[0], next, last);
}
