/** Writes instructions as text, in GNU's style. */
import { ACCESS_LETTERS, csrsByName, type Field, FieldKind, ROUNDING_MODES } from "./fields.ts";
import { type Form, findShortForm, MAX_OPERANDS } from "./form.ts";
import { registerNames } from "./registers.ts";

/** Writes the target of a branch, given its operand. */
export type TargetNamer = (operand: number) => string;

export class Printer {
  private readonly registers = registerNames();
  private readonly csrs = new Map([...csrsByName()].map(([name, number]) => [number, name]));
  private readonly aliasOperands = new Int32Array(MAX_OPERANDS);

  /** Uses an alias such as `ret` where there is one. */
  print(form: Form, operands: Int32Array, nameTarget: TargetNamer): string {
    const alias = findShortForm(form.shownAliases, operands, this.aliasOperands);
    return this.printExactly(alias ?? form, alias ? this.aliasOperands : operands, nameTarget);
  }

  printExactly(form: Form, operands: Int32Array, nameTarget: TargetNamer): string {
    let text = form.name;
    for (let index = 0; index < form.fields.length; index++) {
      const field = form.fields[index];
      const value = operands[index];
      if (field.kind === FieldKind.Rounding && value === field.implied) break;
      const operand = this.operand(field, value, nameTarget);
      if (index === form.baseOperand) text += `${form.hasOffset ? "" : ","}(${operand})`;
      else text += (index === 0 ? "\t" : ",") + operand;
    }
    return text;
  }

  private operand(field: Field, value: number, nameTarget: TargetNamer): string {
    switch (field.kind) {
      case FieldKind.Register:
        return this.registers[value];
      case FieldKind.Integer:
        return String(value);
      case FieldKind.Bits:
        return `0x${value.toString(16)}`;
      case FieldKind.Target:
        return nameTarget(value);
      case FieldKind.Csr:
        return this.csrs.get(value) ?? `0x${value.toString(16)}`;
      case FieldKind.Accesses:
        return [...ACCESS_LETTERS].filter((_, index) => value & (8 >> index)).join("") || "0";
      case FieldKind.Rounding:
        return ROUNDING_MODES[value];
    }
  }
}
