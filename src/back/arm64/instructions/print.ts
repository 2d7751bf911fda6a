/** Writes an instruction as assembly text. */
import type { Form, Part } from "./form.ts";
import { MODIFIERS, Notation, type Operands, Slot, STACK_POINTER } from "./operands.ts";

/** Spells the place at a distance from the instruction, or from the start of its page. */
export type TargetNamer = (distance: number, isFromPage: boolean) => string;

export function printInstruction(form: Form, operands: Operands, nameOf: TargetNamer): string {
  let text = "";
  form.parts.forEach((part, index) => {
    text += part.prefix + printOperand(part, operands.values[index], operands, nameOf);
  });
  text += form.suffix;
  return text === "" ? form.signature.name : `${form.signature.name}\t${text}`;
}

function printOperand(part: Part, value: number, operands: Operands, nameOf: TargetNamer): string {
  const { field } = part;
  switch (field.notation) {
    case Notation.Register:
      return printRegister(part, value);
    case Notation.Modifier:
      return MODIFIERS[value];
    case Notation.Decimal:
      return `#${value}`;
    case Notation.Hexadecimal:
      return `#0x${value.toString(16)}`;
    case Notation.Pattern: {
      const low = (operands.low >>> 0).toString(16);
      if (operands.high === 0) return `#0x${low}`;
      return `#0x${(operands.high >>> 0).toString(16)}${low.padStart(8, "0")}`;
    }
    case Notation.Float:
      return `#${Number.isInteger(value) ? value.toFixed(1) : value}`;
    case Notation.Lane:
      return `${value}`;
    case Notation.Target:
      return nameOf(value, field.slot === Slot.Page21);
    case Notation.Name:
      return field.vocabulary?.wordFor(value) ?? `#${value}`;
  }
}

function printRegister({ bank, arrangement, count }: Part, number: number): string {
  if (count > 0) {
    const list = Array.from({ length: count }, (_, at) => `v${(number + at) % 32}.${arrangement}`);
    return `{${list.join(", ")}}`;
  }
  if (bank === "v") return `v${number}.${arrangement}`;
  if (number < 31 || (bank !== "w" && bank !== "x")) return bank + number;
  if (number === STACK_POINTER) return bank === "w" ? "wsp" : "sp";
  return `${bank}zr`;
}
