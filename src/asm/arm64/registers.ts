/** The names of registers, and those that `.req` adds. A register is a shape and a number. */
import { STACK_POINTER, ZERO_REGISTER } from "../../back/arm64/instructions/operands.ts";
import { DWARF_FIRST_VECTOR, DWARF_STACK_POINTER } from "../../back/arm64/instructions/rules.ts";
import type { Name } from "../names.ts";
import { NOT_A_REGISTER } from "../symbols.ts";

const SHAPES =
  "w x b h s d q v v.b v.h v.s v.d v.8b v.16b v.4h v.8h v.2s v.4s v.1d v.2d v.1q".split(" ");
const NUMBER_BITS = 6;

const OTHER_NAMES: readonly (readonly [string, string, number])[] = [
  ["wzr", "w", ZERO_REGISTER],
  ["xzr", "x", ZERO_REGISTER],
  ["wsp", "w", STACK_POINTER],
  ["sp", "x", STACK_POINTER],
  ["ip0", "x", 16],
  ["ip1", "x", 17],
  ["fp", "x", 29],
  ["lr", "x", 30],
];

function registerOf(shape: string, number: number): number {
  const index = SHAPES.indexOf(shape);
  return index < 0 ? NOT_A_REGISTER : (index << NUMBER_BITS) | number;
}

export function numberOf(register: number): number {
  return register & ((1 << NUMBER_BITS) - 1);
}

export class RegisterNames {
  private readonly builtIn = new Map<string, number>();
  private readonly aliases = new Map<string, number>();

  constructor() {
    for (const bank of "wxbhsdqv") {
      const count = bank === "w" || bank === "x" ? 31 : 32;
      for (let number = 0; number < count; number++) {
        this.builtIn.set(bank + number, registerOf(bank, number));
      }
    }
    for (const [name, bank, number] of OTHER_NAMES)
      this.builtIn.set(name, registerOf(bank, number));
  }

  find(name: Name): number {
    if (name.register !== NOT_A_REGISTER) return name.register;
    const text = name.text.toLowerCase();
    const dot = text.indexOf(".");
    const stem = dot < 0 ? text : text.slice(0, dot);
    let register = this.builtIn.get(stem) ?? this.aliases.get(stem);
    if (register === undefined) return NOT_A_REGISTER;
    if (dot >= 0)
      register = registerOf(this.shapeOf(register) + text.slice(dot), numberOf(register));
    if (this.builtIn.has(stem)) name.register = register;
    return register;
  }

  shapeOf(register: number): string {
    return SHAPES[register >> NUMBER_BITS];
  }

  dwarfNumber(register: number): number {
    const shape = this.shapeOf(register);
    if (shape !== "w" && shape !== "x") return DWARF_FIRST_VECTOR + numberOf(register);
    return Math.min(numberOf(register), DWARF_STACK_POINTER);
  }

  /** Returns false if the name already stands for another register. */
  define(name: Name, register: number): boolean {
    const old = this.find(name);
    if (old === NOT_A_REGISTER) this.aliases.set(name.text.toLowerCase(), register);
    return old === NOT_A_REGISTER || old === register;
  }

  forget(name: Name): void {
    this.aliases.delete(name.text.toLowerCase());
  }
}
