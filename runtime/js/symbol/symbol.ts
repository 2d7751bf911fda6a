/** `Symbol`, the well-known symbols, and the registry of `Symbol.for`. */

import { reinterpret, type Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { defineConstructor, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { keyOfString } from "../core/key.ts";
import { makeObjectWith } from "../core/make.ts";
import type { JSObject } from "../core/object.ts";
import { GlobalObject, SymbolPrototype } from "../core/prototypes.ts";
import { JSSymbol } from "../core/symbol.ts";
import { JSWrapper } from "../core/wrapper.ts";

const SymbolConstructor = defineConstructor("Symbol", SymbolPrototype, constructSymbol);

/** Its keys are descriptions. */
let registry: JSObject | undefined;

function constructSymbol(newTarget: Value, description?: Value): JSSymbol {
  if (newTarget !== undefined) throwTypeError("Symbol is not a constructor");
  return new JSSymbol(description === undefined ? undefined : toText(description));
}

/** What `Symbol.for` would give, if it has been asked for this description before. */
export function findRegisteredSymbol(description: string): JSSymbol | undefined {
  const symbols = registry;
  if (symbols === undefined) return undefined;
  return reinterpret<JSSymbol | undefined>(symbols.get(keyOfString(description), symbols));
}

function registerSymbol(description: string): JSSymbol {
  const symbols = registry ?? makeObjectWith(null);
  registry = symbols;
  const symbol = new JSSymbol(description);
  symbol.isRegistered = true;
  symbols.create(keyOfString(description), symbol);
  return symbol;
}

function thisSymbol(receiver: Value, method: string): JSSymbol {
  const value = receiver instanceof JSWrapper ? receiver.value : receiver;
  if (value instanceof JSSymbol) return value;
  throwTypeError(`Symbol.prototype${method} requires that 'this' be a Symbol`);
}

defineProperties(SymbolConstructor, {
  for(key: Value): JSSymbol {
    const description = toText(key);
    return findRegisteredSymbol(description) ?? registerSymbol(description);
  },

  keyFor(symbol: Value): Value {
    if (!(symbol instanceof JSSymbol)) throwTypeError(`${describeValue(symbol)} is not a symbol`);
    return symbol.isRegistered ? symbol.description : undefined;
  },
});

defineProperties(
  SymbolConstructor,
  {
    asyncIterator: Symbol.asyncIterator,
    hasInstance: Symbol.hasInstance,
    isConcatSpreadable: Symbol.isConcatSpreadable,
    iterator: Symbol.iterator,
    match: Symbol.match,
    matchAll: Symbol.matchAll,
    replace: Symbol.replace,
    search: Symbol.search,
    species: Symbol.species,
    split: Symbol.split,
    toPrimitive: Symbol.toPrimitive,
    toStringTag: Symbol.toStringTag,
    unscopables: Symbol.unscopables,
    dispose: Symbol.dispose,
    asyncDispose: Symbol.asyncDispose,
  },
  Attributes.None,
);

defineProperties(SymbolPrototype, {
  toString(): string {
    return thisSymbol(this, ".toString").describe();
  },

  valueOf(): JSSymbol {
    return thisSymbol(this, ".valueOf");
  },

  get description(): Value {
    return thisSymbol(this, ".description").description;
  },
});

defineProperties(
  SymbolPrototype,
  {
    [Symbol.toStringTag]: "Symbol",

    [Symbol.toPrimitive](_hint: Value): JSSymbol {
      return thisSymbol(this, " [ @@toPrimitive ]");
    },
  },
  Attributes.Configurable,
);

defineProperties(GlobalObject, { Symbol: SymbolConstructor });
