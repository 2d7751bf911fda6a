/**
 * Writes instructions on physical registers, and makes up for what one instruction cannot hold:
 * large constants and offsets go through the scratch register, and a far conditional branch goes
 * around a jump. Neighbouring loads or stores become a pair.
 */

import { Type } from "../../../ir/types.ts";
import type { Label } from "../../code-buffer.ts";
import { hardwareNumber, type Register } from "../../machine/registers.ts";
import type { RecipeEmitter } from "../../recipes/emitter.ts";
import type { FrameOp } from "../../unwind.ts";
import type { Signature } from "../instructions/form.ts";
import { NO_FIT, Operands, STACK_POINTER } from "../instructions/operands.ts";
import { NO_OPERATOR } from "../instructions/operators.ts";
import { InstructionTable } from "../instructions/table.ts";
import { CONDITIONS } from "../instructions/vocabularies.ts";
import { SCRATCH, V0 } from "../registers.ts";
import { Condition, LOADS, Modifier, STORES, shaped, type Transfer } from "../shapes.ts";
import type { InstructionSink, Reference } from "./sinks.ts";

const BRANCHES = CONDITIONS.split(" ").map((name) => `b.${name}`);
const CONDITIONAL_REACH = 1 << 20;
const BIT_TEST_REACH = 1 << 15;

interface Access {
  readonly transfer: Transfer;
  readonly register: number;
  readonly base: number;
  readonly offset: number;
}

export class Emitter implements RecipeEmitter {
  readonly table = new InstructionTable();
  private readonly operands = new Operands();
  private size = 0;
  private labelOffsets: number[] = [];
  private branches: { at: number; label: Label; reach: number }[] = [];
  /** The conditional branches, numbered in order, that an earlier attempt found too short. */
  private readonly farBranches = new Set<number>();
  /** A load or store that waits to see whether the next can join it. */
  private held: Access | null = null;
  /** The marks that come after it. */
  private readonly heldMarks: Label[] = [];
  /** The `cmp` whose flags still hold, or `NO_FIT`, and its operands. */
  private comparison = NO_FIT;
  private compared: readonly number[] = [];

  constructor(readonly sink: InstructionSink) {}

  writeFunction(global: number, write: () => void): void {
    this.farBranches.clear();
    let farCount: number;
    do {
      farCount = this.farBranches.size;
      this.sink.begin(global);
      this.size = 0;
      this.labelOffsets = [];
      this.branches = [];
      write();
      this.flush();
      this.branches.forEach(({ at, label, reach }, number) => {
        // The margin spares the attempts that each lengthening would otherwise bring on.
        if (Math.abs(this.labelOffsets[label] - at) >= reach / 2) this.farBranches.add(number);
      });
    } while (this.farBranches.size > farCount);
  }

  /** A 64-bit pattern, which is always the last operand, takes two values: low, then high. */
  emit(name: string, shape: string, ...values: number[]): void {
    this.write(this.table.signature(name, shape), values, null);
  }

  refer(reference: Reference, name: string, shape: string, ...values: number[]): void {
    this.write(this.table.signature(name, shape), values, reference);
  }

  fits(name: string, shape: string, ...values: number[]): boolean {
    const signature = this.table.signature(name, shape);
    return signature.encode(this.setOperands(signature, values)) !== NO_FIT;
  }

  write(signature: Signature, values: readonly number[], reference: Reference): void {
    this.flush();
    const operands = this.setOperands(signature, values);
    for (const form of signature.forms) {
      const word = form.encode(operands);
      if (word === NO_FIT) continue;
      if (this.isRepeatedComparison(signature.name, word, values)) return;
      this.sink.instruction(form, word, operands, reference);
      this.size += 4;
      return;
    }
    throw new Error(`${signature.name} ${signature.shape} cannot hold ${values}`);
  }

  skip(count: number): void {
    this.flush();
    this.comparison = NO_FIT;
    this.size += count * 4;
  }

  newLabel(): Label {
    return this.sink.newLabel();
  }

  bind(label: Label): void {
    this.flush();
    this.comparison = NO_FIT;
    this.labelOffsets[label] = this.size;
    this.sink.bind(label);
  }

  mark(label: Label): void {
    if (this.held === null) this.sink.bind(label);
    else this.heldMarks.push(label);
  }

  unwind(op: FrameOp, dwarfRegister = 0, offset = 0): void {
    this.flush();
    this.sink.frame(op, dwarfRegister, offset);
  }

  jump(label: Label): void {
    this.refer(label, "b", "#", 0);
  }

  callGlobal(global: number, isTail: boolean): void {
    this.refer({ global, addend: 0, operator: NO_OPERATOR }, isTail ? "b" : "bl", "#", 0);
  }

  callRegister(register: Register, isTail: boolean): void {
    this.emit(isTail ? "br" : "blr", "x", register);
  }

  return(): void {
    this.emit("ret", "");
  }

  trap(): void {
    this.emit("brk", "#", 1000);
  }

  branchIfDifferent(left: Register, right: Register, label: Label): void {
    this.emit("cmp", "x,x", left, right);
    this.branchIf(Condition.NotEqual, label);
  }

  branchIf(condition: Condition, label: Label): void {
    this.branch(BRANCHES[condition], BRANCHES[condition ^ 1], "#", [0], label, CONDITIONAL_REACH);
  }

  branchOnZero(isZero: boolean, type: Type, register: number, label: Label): void {
    const [name, opposite] = isZero ? ["cbz", "cbnz"] : ["cbnz", "cbz"];
    this.branch(name, opposite, shaped("R,#", type), [register, 0], label, CONDITIONAL_REACH);
  }

  branchOnBit(isZero: boolean, register: number, bit: number, label: Label): void {
    const [name, opposite] = isZero ? ["tbz", "tbnz"] : ["tbnz", "tbz"];
    const shape = bit < 32 ? "w,#,#" : "x,#,#";
    this.branch(name, opposite, shape, [register, bit, 0], label, BIT_TEST_REACH);
  }

  constant(register: number, low: number, high: number): void {
    const type = high === 0 ? Type.I32 : Type.I64;
    if (this.fits("mov", shaped("R,#", type), register, low, high)) {
      this.emit("mov", shaped("R,#", type), register, low, high);
      return;
    }
    const pieces = [low & 0xffff, low >>> 16, high & 0xffff, high >>> 16].slice(
      0,
      high === 0 ? 2 : 4,
    );
    const countOf = (wanted: number): number => pieces.filter((piece) => piece === wanted).length;
    const background = countOf(0xffff) > countOf(0) ? 0xffff : 0;
    let name = background === 0 ? "movz" : "movn";
    pieces.forEach((piece, index) => {
      if (piece === background) return;
      const bits = name === "movn" ? piece ^ 0xffff : piece;
      this.emit(name, shaped("R,#,%#", type), register, bits, Modifier.Lsl, index * 16);
      name = "movk";
    });
  }

  move(to: Register, from: Register, bytes: number): void {
    const registers = [hardwareNumber(to), hardwareNumber(from)];
    if (from >= V0 !== to >= V0) this.emit("fmov", from >= V0 ? "x,d" : "d,x", ...registers);
    else if (from >= V0) this.emit("mov", "v.16b,v.16b", ...registers);
    else this.emit("mov", bytes === 4 ? "w,w" : "x,x", ...registers);
  }

  load(type: Type, register: Register, base: Register, offset: number): void {
    this.access(LOADS[type], hardwareNumber(register), base, offset);
  }

  store(type: Type, register: Register, base: Register, offset: number): void {
    this.access(STORES[type], hardwareNumber(register), base, offset);
  }

  address(register: Register, global: number, addend: number, isLocal: boolean): void {
    if (isLocal) {
      this.refer({ global, addend, operator: NO_OPERATOR }, "adrp", "x,#", register, 0);
      this.refer({ global, addend, operator: "lo12" }, "add", "x,x,#", register, register, 0);
      return;
    }
    this.loadTableEntry(register, global, "got");
    if (addend !== 0) this.addOffset(register, register, addend);
  }

  /** Loads the global's entry of the kind that the operator names from the global offset table. */
  loadTableEntry(register: Register, global: number, operator: string): void {
    this.refer({ global, addend: 0, operator }, "adrp", "x,#", register, 0);
    const low = { global, addend: 0, operator: `${operator}_lo12` };
    this.refer(low, "ldr", "x,[x,#]", register, register, 0);
  }

  subtract(result: Register, left: Register, right: Register): void {
    this.emit("sub", "x,x,x", result, left, right);
  }

  alignDown(result: Register, source: Register, alignment: number): void {
    if (source === STACK_POINTER) this.addOffset(SCRATCH, source, 0);
    this.emit("and", "x,x,#", result, source === STACK_POINTER ? SCRATCH : source, -alignment, -1);
  }

  /** Either register may be the stack pointer. */
  addOffset(result: number, base: number, offset: number): void {
    if (this.fits("add", "x,x,#", result, base, offset)) {
      this.emit("add", "x,x,#", result, base, offset);
    } else {
      this.constant(SCRATCH, offset | 0, Math.floor(offset / 2 ** 32));
      this.emit("add", "x,x,x", result, base, SCRATCH);
    }
  }

  /** A load or store that may become half of a pair. */
  access(transfer: Transfer, register: number, base: number, offset: number): void {
    const next = { transfer, register, base, offset };
    if (this.held !== null && this.pair(this.held, next)) return;
    this.flush();
    this.held = next;
  }

  /** A step of a pointer, which the access just before it makes if it can. */
  advance(result: Register, base: Register, step: number): void {
    const { held } = this;
    const isOwn = held !== null && held.base === base && result === base && held.register !== base;
    if (isOwn && (held.offset === 0 || held.offset === step)) {
      const { name, bank } = held.transfer;
      const shape = held.offset === 0 ? `${bank},[x],#` : `${bank},[x,#]!`;
      if (this.fits(name, shape, held.register, base, step)) {
        this.held = null;
        this.emit(name, shape, held.register, base, step);
        this.releaseMarks();
        return;
      }
    }
    this.emit("add", "x,x,#", result, base, step);
  }

  /** Writes the load or store that is held back, if there is one. */
  flush(): void {
    if (this.held === null) return;
    const { transfer, register, base, offset } = this.held;
    const { name, bank } = transfer;
    this.held = null;
    if (this.fits(name, `${bank},[x,#]`, register, base, offset)) {
      this.emit(name, `${bank},[x,#]`, register, base, offset);
    } else {
      this.constant(SCRATCH, offset | 0, Math.floor(offset / 2 ** 32));
      this.emit(name, `${bank},[x,x]`, register, base, SCRATCH);
    }
    this.releaseMarks();
  }

  private releaseMarks(): void {
    if (this.heldMarks.length > 0)
      for (const label of this.heldMarks.splice(0)) this.sink.bind(label);
  }

  /** Selects on one condition each make its comparison, but the flags last from one to the next. */
  private isRepeatedComparison(name: string, word: number, values: readonly number[]): boolean {
    if (name === "cmp") {
      if (word === this.comparison) return true;
      this.comparison = word;
      this.compared = values;
    } else if ((name !== "csel" && name !== "cset") || this.compared.includes(values[0])) {
      this.comparison = NO_FIT;
    }
    return false;
  }

  private pair(first: Access, second: Access): boolean {
    const { name, bank, bytes } = first.transfer;
    const isLoad = name === "ldr";
    const areAlike = name === second.transfer.name && bank === second.transfer.bank;
    if (!areAlike || (!isLoad && name !== "str") || first.base !== second.base) return false;
    if (isLoad && (first.register === first.base || first.register === second.register))
      return false;
    const [low, high] = first.offset < second.offset ? [first, second] : [second, first];
    const values = [low.register, high.register, low.base, low.offset];
    const [paired, shape] = [isLoad ? "ldp" : "stp", `${bank},${bank},[x,#]`];
    if (high.offset - low.offset !== bytes || !this.fits(paired, shape, ...values)) return false;
    this.held = null;
    this.emit(paired, shape, ...values);
    this.releaseMarks();
    return true;
  }

  private branch(
    name: string,
    opposite: string,
    shape: string,
    values: number[],
    label: Label,
    reach: number,
  ): void {
    this.flush();
    const number = this.branches.push({ at: this.size, label, reach }) - 1;
    if (!this.farBranches.has(number)) {
      this.refer(label, name, shape, ...values);
      return;
    }
    const skip = this.newLabel();
    this.refer(skip, opposite, shape, ...values);
    this.jump(label);
    this.bind(skip);
  }

  private setOperands({ forms }: Signature, values: readonly number[]): Operands {
    const { operands } = this;
    const count = forms[0].fields.length;
    for (let index = 0; index < count; index++) operands.values[index] = values[index];
    operands.low = count > 0 ? values[count - 1] | 0 : 0;
    operands.high = values.length > count ? values[count] : 0;
    return operands;
  }
}
