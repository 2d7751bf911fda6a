/** Iterating over the code points of a string. */
import { hole, type int, type Value } from "../../system.ts";
import { defineObject, defineProperties, defineShape, methodOf } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver } from "../core/errors.ts";
import { NativeIterator } from "../core/iteration.ts";
import { IteratorPrototype, StringPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { stringOfUnit, substring } from "../core/string.ts";
import { codePointIn, isLeadSurrogate, unitCountOf } from "../unicode/characters.ts";
import { thisText } from "./receiver.ts";

const StringIteratorPrototype = defineObject(IteratorPrototype);
const StringIteratorNext = methodOf(StringIteratorPrototype, "next");

class StringIterator extends NativeIterator {
  private position: int = 0;

  constructor(
    shape: Shape,
    readonly text: string,
  ) {
    super(shape);
  }

  step(): Value {
    const start = this.position;
    if (start === this.text.length) return hole;
    const unit = this.text.charCodeAt(start);
    if (!isLeadSurrogate(unit)) {
      this.position++;
      return stringOfUnit(unit);
    }
    this.position += unitCountOf(codePointIn(this.text, start));
    return substring(this.text, start, this.position);
  }

  isOwnNext(method: Value): boolean {
    return method === StringIteratorNext;
  }
}

const STRING_ITERATOR_SHAPE = defineShape(StringIterator, StringIteratorPrototype);

defineProperties(StringPrototype, {
  [Symbol.iterator](): Value {
    return new StringIterator(STRING_ITERATOR_SHAPE, thisText(this, "[Symbol.iterator]"));
  },
});

defineProperties(StringIteratorPrototype, {
  next(): Value {
    if (this instanceof StringIterator) return this.nextResult();
    throwIncompatibleReceiver("String Iterator.prototype.next", this);
  },
});

defineProperties(
  StringIteratorPrototype,
  { [Symbol.toStringTag]: "String Iterator" },
  Attributes.Configurable,
);
