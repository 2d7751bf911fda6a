/** Writes inline assembly into the function's text, with its operands filled in. */
import type { Value } from "../../../ir/ids.ts";
import type { Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { QuernError } from "../../../source/error.ts";
import { addressText, fillTemplate, integerOf } from "../../select/assembly.ts";
import { isFloatClass } from "../../select/selection.ts";
import { Mnemonic } from "../instructions/mnemonic.ts";
import { NO_REGISTER, type Operand, RegisterClass } from "../instructions/operands.ts";
import { TextEmitter } from "../instructions/print.ts";
import { Base, MOV, Size } from "../machine.ts";
import type { BoundAssembly, BoundOperand } from "../select/assembly.ts";
import { MOVZX } from "../select/integers.ts";
import { exactSize } from "../select/selector.ts";
import type { Cursor } from "./cursor.ts";
import { dropX87, popX87, pushX87 } from "./scratch.ts";

const JMP = new Mnemonic("jmp");
const WIDTH_LETTERS = "bwkq";

export function emitAssembly(cursor: Cursor, module: Module, serial: number): void {
  const { out } = cursor;
  const assembly = cursor.plan.assemblies[cursor.immediate];
  const first = cursor.operand;
  const operandAt = (index: number): Operand =>
    cursor.operandAt(cursor.allocation.location(first + index));
  const labels = assembly.source.labels.map(() => out.newLabel());
  for (const { operand, type } of assembly.x87Inputs) pushX87(cursor, operandAt(operand), type);
  if (labels.length > 0)
    cursor.emit(MOV + Size.Long, out.immediate(0), operandAt(assembly.labelOperand));

  // A module is only made as bytes if all its assembly is blank.
  if (out instanceof TextEmitter && assembly.source.template.trim() !== "") {
    const position = cursor.code.position(cursor.instruction);
    const printer = new OperandPrinter(cursor, out, module, operandAt);
    out.verbatim(
      fillTemplate(assembly.source, {
        position,
        global: cursor.plan.fn.global,
        serial,
        hasDialects: true,
        operandText: (index, modifier) => printer.operandText(assembly.operands[index], modifier),
        labelName: (index) => out.labelName(labels[index]),
      }),
    );
  }

  if (labels.length > 0) {
    const end = out.newLabel();
    labels.forEach((label, index) => {
      out.emit(JMP, out.labelTarget(end));
      out.bind(label);
      cursor.emit(MOV + Size.Long, out.immediate(index + 1), operandAt(assembly.labelOperand));
    });
    out.bind(end);
  }
  takeOutputs(cursor, assembly, operandAt);
}

function takeOutputs(
  cursor: Cursor,
  assembly: BoundAssembly,
  operandAt: (index: number) => Operand,
): void {
  const outputs = assembly.operands.filter(
    (_, index) => assembly.source.operands[index].result >= 0,
  );
  for (const output of outputs) {
    if (output.kind !== "flags") continue;
    const set = new Mnemonic(`set${output.condition}`);
    if (set.forms.length === 0) {
      throw new QuernError(
        `unknown condition '${output.condition}'`,
        cursor.code.position(cursor.instruction),
      );
    }
    cursor.out.emit(set, operandAt(output.operand));
    cursor.emit(MOVZX + Size.Byte, operandAt(output.operand), operandAt(output.operand));
  }
  const onStack = outputs
    .filter((output) => output.kind === "x87")
    .sort((a, b) => a.depth - b.depth);
  for (const { operand, type } of onStack) popX87(cursor, operandAt(operand), type);
  for (let left = assembly.x87Leftovers; left > 0; left--) dropX87(cursor);
}

class OperandPrinter {
  constructor(
    private readonly cursor: Cursor,
    private readonly out: TextEmitter,
    private readonly module: Module,
    private readonly operandAt: (index: number) => Operand,
  ) {}

  operandText(operand: BoundOperand, modifier: string): string {
    const { out, cursor } = this;
    if (!/^[bwkqhxtgzcPpnaVHA]?$/.test(modifier))
      this.fail(`unsupported operand modifier '${modifier}'`);
    switch (operand.kind) {
      case "constant":
        return this.constantText(operand.value, modifier);
      case "x87":
        return operand.depth === 0 ? "%st" : `%st(${operand.depth})`;
      case "flags":
        return this.fail("a flag output cannot be named in the assembly");
      case "memory": {
        const { base, subject, displacement, register } = operand.address;
        const held = base === Base.Register ? this.operandAt(register) : NO_REGISTER;
        const offset = displacement + (modifier === "H" ? 8 : 0);
        return out.operandText(cursor.memory(base, subject, offset, held, NO_REGISTER, 1));
      }
      case "register": {
        const register = this.operandAt(operand.operand);
        if (isFloatClass(operand.type)) {
          return out.operandText(
            modifier === "t" ? register - RegisterClass.Xmm + RegisterClass.Ymm : register,
          );
        }
        if (modifier === "z") return "bwlq"[exactSize(operand.type)];
        if (modifier === "a") return `(${out.operandText(register)})`;
        if (modifier === "h") return out.operandText(RegisterClass.HighByte + 4 + register);
        const asked = modifier === "" ? -1 : WIDTH_LETTERS.indexOf(modifier);
        const text = out.operandText(
          RegisterClass.Byte + 16 * (asked < 0 ? exactSize(operand.type) : asked) + register,
        );
        return modifier === "V" ? text.slice(1) : modifier === "A" ? `*${text}` : text;
      }
    }
  }

  private constantText(value: Value, modifier: string): string {
    const { fn } = this.cursor.plan;
    const prefix = modifier !== "" && "cPpna".includes(modifier) ? "" : "$";
    if (fn.op(value) === Op.Integer) {
      const number = integerOf(fn, value);
      return `${prefix}${modifier === "n" ? -number : number}`;
    }
    return `${prefix}${addressText(this.module, fn, value)}${modifier === "a" ? "(%rip)" : ""}`;
  }

  private fail(message: string): never {
    throw new QuernError(message, this.cursor.code.position(this.cursor.instruction));
  }
}
