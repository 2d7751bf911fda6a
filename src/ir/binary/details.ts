/** The binary form of what instructions refer to: signatures, inline assembly and slots. */
import type { Slot } from "../function.ts";
import type { InlineAssembly } from "../inline-assembly.ts";
import type { Aggregate, Parameter, Signature } from "../signature.ts";
import { TYPE_NAMES, type Type } from "../types.ts";
import type { Reader, Writer } from "./stream.ts";

export function readType(input: Reader): Type {
  return input.below(TYPE_NAMES.length);
}

export function writeSignature(out: Writer, signature: Signature): void {
  out.list(signature.parameters, (parameter) => writeParameter(out, parameter));
  out.list(signature.results, (result) => writeParameter(out, result));
  out.signed(signature.fixedCount);
  out.unsigned(signature.convention);
}

export function readSignature(input: Reader): Signature {
  return {
    parameters: input.list(() => readParameter(input)),
    results: input.list(() => readParameter(input)),
    fixedCount: input.signed(),
    convention: input.unsigned(),
  };
}

function writeParameter(out: Writer, { type, extension, aggregate }: Parameter): void {
  out.unsigned(type);
  out.unsigned(extension);
  out.flag(aggregate !== null);
  if (aggregate === null) return;
  out.wide(aggregate.size);
  out.unsigned(aggregate.alignment);
  out.list(aggregate.leaves, (leaf) => {
    out.unsigned(leaf.offset);
    out.unsigned(leaf.type);
  });
  out.flag(aggregate.isComplex);
  out.flag(aggregate.isUniform);
  out.flag(aggregate.isFlat);
  out.unsigned(aggregate.memberAlignment);
}

function readParameter(input: Reader): Parameter {
  return {
    type: readType(input),
    extension: input.unsigned(),
    aggregate: input.flag() ? readAggregate(input) : null,
  };
}

function readAggregate(input: Reader): Aggregate {
  return {
    size: input.wide(),
    alignment: input.unsigned(),
    leaves: input.list(() => ({ offset: input.unsigned(), type: readType(input) })),
    isComplex: input.flag(),
    isUniform: input.flag(),
    isFlat: input.flag(),
    memberAlignment: input.unsigned(),
  };
}

export function writeAssembly(out: Writer, assembly: InlineAssembly): void {
  out.text(assembly.template);
  out.flag(assembly.isBasic);
  out.list(assembly.operands, (operand) => {
    for (const text of [operand.constraint, operand.name, operand.register]) out.text(text);
    out.unsigned(operand.type);
    out.signed(operand.argument);
    out.signed(operand.result);
    out.flag(operand.inMemory);
  });
  out.list(assembly.clobbers, (clobber) => out.text(clobber));
  out.list(assembly.labels, (label) => out.text(label));
}

export function readAssembly(input: Reader): InlineAssembly {
  return {
    template: input.text(),
    isBasic: input.flag(),
    operands: input.list(() => ({
      constraint: input.text(),
      name: input.text(),
      register: input.text(),
      type: readType(input),
      argument: input.signed(),
      result: input.signed(),
      inMemory: input.flag(),
    })),
    clobbers: input.list(() => input.text()),
    labels: input.list(() => input.text()),
  };
}

export function writeSlot(out: Writer, slot: Slot): void {
  out.wide(slot.size);
  out.unsigned(slot.alignment);
  out.flag(slot.holdsArray);
  out.unsigned(slot.scopeStart);
  out.unsigned(slot.scopeEnd);
  out.unsigned(slot.inlinedCall);
}

export function readSlot(input: Reader): Slot {
  return {
    size: input.wide(),
    alignment: input.unsigned(),
    holdsArray: input.flag(),
    scopeStart: input.unsigned(),
    scopeEnd: input.unsigned(),
    inlinedCall: input.unsigned(),
    variable: null,
  };
}
