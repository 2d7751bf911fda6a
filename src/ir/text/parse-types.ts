/** Reads the parts of the IR's text that both modules and functions hold. */
import { type Global, GlobalKind, type Module } from "../module.ts";
import { type Leaf, NOT_VARIADIC, type Parameter, type Signature, scalar } from "../signature.ts";
import { TYPE_NAMES, Type } from "../types.ts";
import type { Scanner } from "./scanner.ts";
import { CONVENTION_WORDS, EXTENSION_WORDS } from "./spelling.ts";

export function parseType(scanner: Scanner): Type {
  const type = scanner.acceptWord(TYPE_NAMES);
  return type >= 0 ? type : scanner.fail("expected a type");
}

export function parseGlobalName(scanner: Scanner): string {
  if (!scanner.peek().startsWith("@")) scanner.fail("expected a global's name");
  return scanner.take().slice(1) || scanner.string();
}

/** A name that nothing declares is an external function. */
export function parseGlobal(scanner: Scanner, module: Module): Global {
  return module.declare(parseGlobalName(scanner), GlobalKind.Function);
}

// signature = "(" (parameter | "...")* ")" "->" "(" parameter* ")" convention?
export function parseSignature(scanner: Scanner): Signature {
  scanner.expect("(");
  const items = scanner.list(")", () => (scanner.accept("...") ? null : parseParameter(scanner)));
  scanner.expect("->");
  scanner.expect("(");
  return {
    parameters: items.filter((item) => item !== null),
    results: scanner.list(")", () => parseParameter(scanner)),
    fixedCount: items.includes(null) ? items.indexOf(null) : NOT_VARIADIC,
    convention: Math.max(scanner.acceptWord(CONVENTION_WORDS), 0),
  };
}

// parameter = type extension? | "{" size "align" alignment traits (offset ":" type)* "}"
// traits = "complex"? "uniform"? "flat"? ("members" alignment)?
function parseParameter(scanner: Scanner): Parameter {
  if (!scanner.accept("{")) {
    return scalar(parseType(scanner), Math.max(scanner.acceptWord(EXTENSION_WORDS), 0));
  }
  const size = scanner.number();
  scanner.expect("align");
  const alignment = scanner.number();
  const isComplex = scanner.accept("complex");
  const isUniform = scanner.accept("uniform");
  const isFlat = scanner.accept("flat");
  const memberAlignment = scanner.accept("members") ? scanner.number() : alignment;
  const leaves: Leaf[] = [];
  while (!scanner.accept("}")) {
    const offset = scanner.number();
    scanner.expect(":");
    leaves.push({ offset, type: parseType(scanner) });
  }
  return {
    ...scalar(Type.Ptr),
    aggregate: { size, alignment, leaves, isComplex, isUniform, isFlat, memberAlignment },
  };
}
