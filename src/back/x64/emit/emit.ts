/** Emits an allocated function: its blocks in order, and then its jump tables and constants. */

import type { Module } from "../../../ir/module.ts";
import { sizeOf } from "../../../ir/types.ts";
import { FlowProtection } from "../../../object/properties.ts";
import type { Label } from "../../code-buffer.ts";
import type { Marks } from "../../debug/marks.ts";
import { declaredGlobal } from "../../legalise/routines.ts";
import { type FinalBlock, type Step, StepKind } from "../../machine/allocation.ts";
import { isRegister, type Location } from "../../machine/registers.ts";
import { GUARD_ROUTINE } from "../../native.ts";
import { Goal, PROBE_INTERVAL } from "../../options.ts";
import { THREAD_LOCAL_ROUTINE } from "../../output/binding.ts";
import { conditionalMnemonics } from "../instructions/mnemonic.ts";
import {
  Modifier,
  NO_REGISTER,
  type Operand,
  RegisterClass,
  Token,
} from "../instructions/operands.ts";
import {
  ADD,
  AND,
  Base,
  CMP,
  Condition,
  Field,
  LEA,
  MOV,
  MOVAPS,
  MOVD,
  MOVSS,
  MOVUPS,
  NEG,
  named,
  OR,
  Place,
  Shape,
  Size,
  SUB,
  sized,
  TEST,
  Test,
  XOR,
} from "../machine.ts";
import { Reg } from "../registers.ts";
import { GUARD_OFFSET } from "../select/calls.ts";
import { MOVZX } from "../select/integers.ts";
import { emitAssembly } from "./assembly.ts";
import type { Cursor } from "./cursor.ts";
import { type Frame, touchStackTop } from "./frame.ts";
import { emitFrameMap, type WordEmitter } from "./frame-map.ts";
import { compareX87, emitByteLane, emitX87, popX87, pushX87 } from "./scratch.ts";

const JUMP_IF = conditionalMnemonics("j");
const SET_IF = conditionalMnemonics("set");
const MOVE_IF = [conditionalMnemonics("cmov", "l"), conditionalMnemonics("cmov", "q")];
const INC = sized("inc");
const DEC = sized("dec");
const ADC = sized("adc");
const SBB = sized("sbb");
const JMP = named("jmp");
const CALL = named("call");
const RET = named("ret");
const UD2 = named("ud2");
const LOCK = named("lock");
const REP = named("rep");
const MOVSB = named("movsb");
const MOVSLQ = named("movslq");
const MOVABS = named("movabsq");
const XORPS = named("xorps");
/** Before any code that may use SSE. */
const CLEAR_UPPER_HALVES = named("vzeroupper");
const DATA16 = named("data16");
const ENDBR = named("endbr64");
const NOTRACK = named("notrack");
const REX64 = named("rex64");
/** Extend %eax or %rax into the upper half of a dividend. */
const SPREAD_SIGN = named("cltd", "cqto");

/** A block that is jumped to is aligned if it runs this often for each run of the function. */
const HOT_LOOP = 2;
/** A loop this short takes an extra cycle a trip if it straddles two of the processor's fetches. */
const SMALL_LOOP_STEPS = 10;
const NO_FLAGS = -1;

enum LoopSize {
  None,
  Small,
  Large,
}

export class FunctionEmitter {
  /** For each label global of the function, where it is. */
  readonly labelPlaces = new Map<number, Label>();
  private readonly labels: Label[] = [];
  private readonly jumpTables: { label: Label; targets: Label[] }[] = [];
  private guardFailure: Label = -1;
  private block: FinalBlock = 0;
  private assemblies = 0;
  /** The register and size that the zero and sign flags describe, as `flagsKey` gives them. */
  private flags = NO_FLAGS;
  /** The sum, as `Field.NamesCarry` names it, whose carry is in the flags. */
  private carrySource = NO_FLAGS;

  constructor(
    private readonly module: Module,
    private readonly cursor: Cursor,
    private readonly emitWord: WordEmitter,
    readonly marks: Marks | null,
  ) {}

  get frame(): Frame {
    return this.cursor.frame;
  }

  run(): void {
    const { out, allocation, frame } = this.cursor;
    for (let block = 0; block < allocation.blockCount; block++) this.labels.push(out.newLabel());
    const loopTops = this.findLoopTops();
    const { marks } = this;
    marks?.start(() => {
      const label = out.newLabel();
      out.bind(label);
      return label;
    });
    const landings = this.findLandings();
    if (this.marksBranches) this.cursor.emit(ENDBR);
    for (let block = 0; block < allocation.blockCount; block++) {
      this.block = block;
      this.flags = NO_FLAGS;
      this.carrySource = NO_FLAGS;
      const startsFrame = allocation.startsFrame(block);
      frame.continueWith(!startsFrame && allocation.hasFrame(block));
      if (loopTops[block] === LoopSize.Small) out.align(32, 31);
      else if (loopTops[block] === LoopSize.Large) out.align(16, 10);
      out.bind(this.labels[block]);
      if (block > 0) marks?.reach(allocation.stepStart(block));
      if (landings?.has(block)) this.cursor.emit(ENDBR);
      if (startsFrame) frame.emitPrologue();
      const end = allocation.stepEnd(block);
      for (let step = allocation.stepStart(block); step < end; step++) this.step(step);
    }
    this.emitTail();
    marks?.end();
  }

  private get marksBranches(): boolean {
    return (this.cursor.options.flowProtection & FlowProtection.Branches) !== 0;
  }

  /** The blocks that a computed `goto` may reach, if they have to be marked. */
  private findLandings(): Set<FinalBlock> | null {
    const { allocation, code, plan } = this.cursor;
    if (!this.marksBranches || plan.fn.labels.length === 0) return null;
    const blocks = new Set<FinalBlock>();
    for (const [instruction, first] of plan.firstEdges) {
      if ((code.opcode(instruction) & 0xff) !== Shape.IndirectJump) continue;
      for (let way = 0; way < plan.tables[code.payload(instruction, 3)].length; way++)
        blocks.add(allocation.edgeTarget(first + way));
    }
    return blocks;
  }

  private findLoopTops(): Uint8Array {
    const { allocation, code, options } = this.cursor;
    const tops = new Uint8Array(allocation.blockCount);
    for (let block = 0; options.goal === Goal.Speed && block < allocation.blockCount; block++) {
      const frequency = allocation.frequency(block);
      const last = allocation.stepEnd(block) - 1;
      if (frequency < HOT_LOOP || last < allocation.stepStart(block)) continue;
      const isJump = allocation.kind(last) === StepKind.Jump;
      const start = isJump ? 0 : this.firstEdge(allocation.instruction(last));
      const count = isJump
        ? 1
        : (code.opcode(allocation.instruction(last)) & 0xff) === Shape.Branch
          ? 2
          : 0;
      for (let way = 0; way < count; way++) {
        const target = isJump ? allocation.jumpTarget(last) : allocation.edgeTarget(start + way);
        const isRepeated = target <= block && allocation.frequency(target) < 2.5 * frequency;
        if (isRepeated && allocation.frequency(target) >= HOT_LOOP) {
          const isSmall = last - allocation.stepStart(target) < SMALL_LOOP_STEPS;
          tops[target] ||= isSmall ? LoopSize.Small : LoopSize.Large;
        }
      }
    }
    return tops;
  }

  private firstEdge(instruction: number): number {
    return this.cursor.plan.firstEdges.get(instruction) ?? 0;
  }

  private target(way: number): FinalBlock {
    return this.cursor.allocation.edgeTarget(this.firstEdge(this.cursor.instruction) + way);
  }

  private step(step: Step): void {
    const { cursor } = this;
    const { allocation } = cursor;
    const kind = allocation.kind(step);
    this.marks?.reach(step);
    if (kind === StepKind.Jump) {
      this.jump(allocation.jumpTarget(step));
    } else if (kind === StepKind.Move) {
      this.move(allocation.source(step), allocation.destination(step), allocation.bytes(step));
    } else {
      if (kind === StepKind.Instruction) cursor.moveTo(allocation.instruction(step));
      else cursor.moveTo(allocation.instruction(step), allocation.destination(step));
      this.instruction();
    }
  }

  private jump(target: FinalBlock): void {
    if (target !== this.block + 1)
      this.cursor.emit(JMP, this.cursor.out.labelTarget(this.labels[target]));
  }

  private move(source: Location, destination: Location, bytes: number): void {
    const { cursor } = this;
    const areRegisters = isRegister(source) && isRegister(destination);
    const isVector = (location: Location): boolean => isRegister(location) && location >= Reg.Xmm0;
    let name = MOV + (bytes === 8 ? Size.Quad : Size.Long);
    if (areRegisters && isVector(source) !== isVector(destination)) name = MOVD + 1;
    else if (isVector(source) || isVector(destination)) {
      name = areRegisters ? MOVAPS : bytes >= 16 ? MOVUPS : MOVSS + (bytes >> 3);
    }
    if (this.flags >> 2 === destination) this.flags = NO_FLAGS;
    const isDouble = bytes === 32;
    cursor.emit(name, cursor.operandAt(source, isDouble), cursor.operandAt(destination, isDouble));
  }

  private instruction(): void {
    const { cursor } = this;
    const { flags, carrySource } = this;
    this.flags = NO_FLAGS;
    this.carrySource = NO_FLAGS;
    switch (cursor.shape) {
      case Shape.Unary:
      case Shape.Partial:
      case Shape.Binary:
        this.operation();
        break;
      case Shape.Untied:
        this.untiedOperation();
        break;
      case Shape.Add:
        this.add();
        break;
      case Shape.Effect:
      case Shape.Locked: {
        if (cursor.shape === Shape.Locked) cursor.emit(LOCK);
        const source = cursor.source();
        const destination = cursor.destination();
        if (source === Token.None) cursor.emit(cursor.name, destination);
        else this.update(source, destination);
        if (cursor.name >= MOV && cursor.name <= MOV + Size.Quad) this.flags = flags;
        break;
      }
      case Shape.WideConstant:
        this.constant();
        break;
      case Shape.Branch:
        this.branch(this.test(flags));
        break;
      case Shape.Set:
        this.set();
        break;
      case Shape.Select:
        this.select(flags);
        break;
      case Shape.AddCarry:
      case Shape.SubtractCarry:
        this.addCarry(carrySource);
        break;
      case Shape.Call:
      case Shape.TailCall:
      case Shape.Return:
        this.transfer();
        break;
      default:
        this.rareInstruction();
    }
  }

  private rareInstruction(): void {
    const { cursor } = this;
    const { out } = cursor;
    switch (cursor.shape) {
      case Shape.Zero: {
        const register = cursor.next();
        cursor.emit(XORPS, register, register);
        break;
      }
      case Shape.Exchange:
        cursor.emit(LOCK);
        cursor.emit(cursor.name, cursor.next(), cursor.destination());
        break;
      case Shape.Divide:
        if (cursor.field(Field.Test, 1) === 0) cursor.emit(XOR + Size.Long, Reg.Rdx, Reg.Rdx);
        else cursor.emit(SPREAD_SIGN + cursor.field(Field.Detail, 2) - Size.Long);
        cursor.emit(cursor.name, cursor.source());
        break;
      case Shape.JumpTable:
        this.jumpThroughTable();
        break;
      case Shape.IndirectJump:
        cursor.emit(JMP, cursor.next());
        if (this.labelPlaces.size > 0) break;
        for (const [way, label] of cursor.plan.tables[cursor.immediate].entries()) {
          this.labelPlaces.set(label, this.labels[this.target(way)]);
        }
        break;
      case Shape.Trap:
        cursor.emit(UD2);
        break;
      case Shape.Unreachable:
        // A call's return address must lie inside its function, for the unwinder.
        if (this.block === cursor.allocation.blockCount - 1) cursor.emit(UD2);
        break;
      case Shape.CopyBytes:
        cursor.emit(REP);
        cursor.emit(MOVSB);
        break;
      case Shape.StackAllocate:
        this.moveStackPointer();
        break;
      case Shape.CheckGuard: {
        const scratch = cursor.next();
        if (this.guardFailure < 0) this.guardFailure = out.newLabel();
        cursor.emit(MOV + Size.Quad, cursor.source(), scratch);
        cursor.emit(
          SUB + Size.Quad,
          cursor.memory(Base.Thread, 0, GUARD_OFFSET, NO_REGISTER, NO_REGISTER, 1),
          scratch,
        );
        out.emit(JUMP_IF[Condition.NotEqual], out.labelTarget(this.guardFailure));
        break;
      }
      case Shape.ThreadLocalCall:
        // The prefixes make the sequence as long as what a linker may replace it with.
        cursor.emit(DATA16);
        cursor.emit(
          LEA + Size.Quad,
          out.symbolMemory(cursor.immediate, Modifier.TlsGd, 0),
          Reg.Rdi,
        );
        for (const prefix of [DATA16, DATA16, REX64]) cursor.emit(prefix);
        cursor.emit(CALL, out.symbolTarget(declaredGlobal(this.module, THREAD_LOCAL_ROUTINE)));
        break;
      case Shape.X87:
        emitX87(cursor);
        break;
      case Shape.InsertLane:
      case Shape.ExtractLane:
        emitByteLane(cursor, cursor.shape === Shape.InsertLane);
        break;
      case Shape.Assembly:
        emitAssembly(cursor, this.module, this.assemblies++);
        break;
    }
  }

  private operation(): void {
    const { cursor } = this;
    const { out, name } = cursor;
    const isDouble = cursor.isNextDouble;
    const location = cursor.nextLocation();
    if (cursor.shape === Shape.Binary) cursor.operand++;
    const source = cursor.source();
    const result = cursor.operandAt(location, isDouble);
    if (cursor.shape === Shape.Partial && source !== result && !this.isForSize)
      cursor.emit(XORPS, result, result);
    if (cursor.field(Field.HasControl, 1) === 1) {
      out.emit(cursor.mnemonic, out.immediate(cursor.immediate), source, result);
    } else if (source === Token.None) {
      cursor.emit(name, result);
    } else {
      cursor.emit(name, source, result);
    }
    if (name >= ADD && name < CMP && isRegister(location))
      this.flags = flagsKey(location, name - ADD);
    this.noteCarry();
  }

  private untiedOperation(): void {
    const { cursor } = this;
    const { out, mnemonic } = cursor;
    const [result, left, source] = [cursor.next(), cursor.next(), cursor.source()];
    if (cursor.field(Field.HasControl, 1) === 0)
      out.emitExactly(mnemonic.withVex, source, left, result);
    else out.emitExactly(mnemonic.withVex, out.immediate(cursor.immediate), source, left, result);
  }

  /** The instruction itself, or for size `inc` or `dec`, which leave the carry flag alone. */
  private update(source: Operand, destination: Operand): void {
    const { cursor } = this;
    const { name, immediate } = cursor;
    const isStep =
      name >= ADD && name < SUB && source === Token.Immediate && Math.abs(immediate) === 1;
    if (isStep && this.isForSize)
      cursor.emit((immediate === 1 ? INC : DEC) + name - ADD, destination);
    else cursor.emit(name, source, destination);
  }

  private get isForSize(): boolean {
    return this.cursor.options.goal === Goal.Size;
  }

  private noteCarry(): void {
    if (this.cursor.field(Field.NamesCarry, 1) === 1) this.carrySource = this.cursor.immediate;
  }

  private addCarry(source: number): void {
    const { cursor } = this;
    const result = cursor.next();
    cursor.operand++;
    const term = cursor.field(Field.HasTerm, 1) === 1 ? cursor.next() : Token.None;
    const isInFlags = cursor.field(Field.NamesCarry, 1) === 1 && cursor.immediate === source;
    if (!isInFlags) this.test(NO_FLAGS);
    const name = (cursor.shape === Shape.AddCarry ? ADC : SBB) + cursor.field(Field.Detail, 2);
    cursor.emit(name, term === Token.None ? cursor.out.immediate(0) : term, result);
  }

  private add(): void {
    const { cursor } = this;
    const result = cursor.nextLocation();
    const left = cursor.nextLocation();
    const size = cursor.name - ADD;
    const isConstant = cursor.field(Field.Source, 2) === Place.Immediate;
    const right = isConstant ? NO_REGISTER : cursor.nextLocation();
    if (result === left || result === right) {
      const other = isConstant ? cursor.source() : cursor.operandAt(result === left ? right : left);
      this.update(other, cursor.operandAt(result));
      if (isRegister(result)) this.flags = flagsKey(result, size);
      this.noteCarry();
    } else {
      cursor.emit(
        LEA + size,
        cursor.out.memory(left, isConstant ? cursor.immediate : 0, right),
        result,
      );
    }
  }

  private constant(): void {
    const { cursor } = this;
    const { out, code } = cursor;
    const size = cursor.field(Field.Detail, 2);
    const low = code.payload(cursor.instruction, 2);
    const high = size === Size.Long ? 0 : cursor.immediate;
    const destination = cursor.next();
    const isInMemory = destination === Token.Memory;
    if (low === 0 && high === 0 && !isInMemory)
      cursor.emit(XOR + Size.Long, destination, destination);
    else if (low === -1 && (size === Size.Long || high === -1) && !isInMemory && this.isForSize)
      cursor.emit(OR + size, out.immediate(-1), destination);
    else if (high === 0 && !isInMemory)
      cursor.emit(MOV + Size.Long, out.immediate(low), destination);
    else
      cursor.emit(
        high === low >> 31 ? MOV + Size.Quad : MOVABS,
        out.wideImmediate(low, high),
        destination,
      );
  }

  /** Sets the flags, unless `flags` says that they are right already; returns the condition. */
  private test(flags: number): Condition {
    const { cursor } = this;
    const { name } = cursor;
    const kind: Test = cursor.field(Field.Test, 2);
    const condition: Condition = cursor.field(Field.Condition, 5);
    if (kind === Test.OnCopy || kind === Test.Product) {
      const copy = cursor.next();
      if (kind === Test.Product) cursor.operand++;
      cursor.emit(MOV + Size.Quad, cursor.next(), copy);
      cursor.emit(name, cursor.next(), kind === Test.Product ? Token.None : copy);
      return condition;
    }
    const left = cursor.destination();
    const right = cursor.source();
    const isAgainstZero =
      name >= CMP &&
      name <= CMP + Size.Quad &&
      right === Token.Immediate &&
      cursor.immediate === 0 &&
      left !== Token.Memory;
    if (kind === Test.X87) {
      compareX87(cursor, left, right);
    } else if (!isAgainstZero) {
      cursor.emit(name, right, left);
    } else {
      const isKnown = flags === flagsKey(left, name - CMP);
      if (isKnown && (condition === Condition.Equal || condition === Condition.NotEqual))
        return condition;
      if (isKnown && condition === Condition.Less) return Condition.Sign;
      if (isKnown && condition === Condition.GreaterOrEqual) return Condition.NoSign;
      cursor.emit(TEST + name - CMP, left, left);
    }
    return condition;
  }

  private branch(holds: Condition): void {
    const { out } = this.cursor;
    const isInverted =
      holds === Condition.FloatEqual ||
      (holds < Condition.FloatEqual && this.target(0) === this.block + 1);
    const condition = isInverted ? holds ^ 1 : holds;
    const taken = this.labels[this.target(isInverted ? 1 : 0)];
    const other = this.target(isInverted ? 0 : 1);
    if (condition === Condition.FloatNotEqual)
      out.emit(JUMP_IF[Condition.Parity], out.labelTarget(taken));
    out.emit(
      JUMP_IF[condition === Condition.FloatNotEqual ? Condition.NotEqual : condition],
      out.labelTarget(taken),
    );
    this.jump(other);
  }

  private set(): void {
    const { cursor } = this;
    const { out } = cursor;
    const result = cursor.next();
    const isFloatEquality = cursor.field(Field.Condition, 5) >= Condition.FloatEqual;
    const scratch = isFloatEquality ? cursor.next() : result;
    // Clearing first spares the extension, and a dependence on what the register held.
    const isCleared = !cursor.mentionsLater(result);
    if (isCleared) cursor.emit(XOR + Size.Long, result, result);
    const condition = this.test(NO_FLAGS);
    if (isFloatEquality) {
      const isEqual = condition === Condition.FloatEqual;
      out.emit(SET_IF[isEqual ? Condition.Equal : Condition.NotEqual], result);
      out.emit(SET_IF[isEqual ? Condition.NoParity : Condition.Parity], scratch);
      cursor.emit((isEqual ? AND : OR) + Size.Byte, scratch, result);
    } else {
      out.emit(SET_IF[condition], result);
    }
    if (!isCleared) cursor.emit(MOVZX + Size.Byte, result, result);
  }

  private select(flags: number): void {
    const { cursor } = this;
    const { out } = cursor;
    const result = cursor.next();
    cursor.operand++;
    const source = cursor.next();
    const condition = this.test(flags);
    const parts =
      condition === Condition.FloatNotEqual ? [Condition.NotEqual, Condition.Parity] : [condition];
    for (const part of parts) {
      if (result < RegisterClass.Xmm) {
        out.emit(MOVE_IF[cursor.field(Field.Detail, 2) - Size.Long][part], source, result);
        continue;
      }
      const skip = out.newLabel();
      out.emit(JUMP_IF[part ^ 1], out.labelTarget(skip));
      cursor.emit(MOVAPS, source, result);
      out.bind(skip);
    }
  }

  private transfer(): void {
    const { cursor } = this;
    const { out, frame, shape } = cursor;
    const x87Results = cursor.field(Field.Detail, 2);
    for (let index = x87Results - 1; shape === Shape.Return && index >= 0; index--) {
      pushX87(cursor, RegisterClass.Xmm + index);
    }
    if (cursor.plan.hasDoubleVectors) cursor.emit(CLEAR_UPPER_HALVES);
    if (shape !== Shape.Call) frame.emitEpilogue();
    if (shape === Shape.Return) {
      cursor.emit(RET);
    } else {
      const isDirect = cursor.field(Field.Source, 2) === Place.Immediate;
      cursor.emit(
        shape === Shape.Call ? CALL : JMP,
        isDirect ? out.symbolTarget(cursor.immediate) : cursor.source(),
      );
    }
    if (shape !== Shape.Call) frame.resume();
    else if (cursor.name !== 0)
      emitFrameMap(cursor, cursor.plan.safepoints[cursor.name - 1], this.emitWord);
    // The second return of `setjmp` is an indirect jump.
    if (shape === Shape.Call && cursor.plan.fn.callsReturnsTwice && this.marksBranches)
      cursor.emit(ENDBR);
    for (let index = 0; shape === Shape.Call && index < x87Results; index++) {
      popX87(cursor, RegisterClass.Xmm + index);
    }
  }

  private jumpThroughTable(): void {
    const { cursor } = this;
    const { out } = cursor;
    const [index, table, target] = [cursor.next(), cursor.next(), cursor.next()];
    const label = out.newLabel();
    const targets = cursor.plan.tables[cursor.immediate].map(
      (way) => this.labels[this.target(way)],
    );
    this.jumpTables.push({ label, targets });
    cursor.emit(LEA + Size.Quad, out.labelMemory(label), table);
    cursor.emit(MOVSLQ, out.memory(table, 0, index, 4), target);
    cursor.emit(ADD + Size.Quad, table, target);
    if (this.marksBranches) cursor.emit(NOTRACK);
    cursor.emit(JMP, target);
  }

  /** Sets the stack pointer, or lowers it and gives the room above the arguments of calls. */
  private moveStackPointer(): void {
    const { cursor } = this;
    const { out, frame } = cursor;
    if (cursor.field(Field.Source, 2) === Place.Operand) {
      cursor.emit(MOV + Size.Quad, cursor.next(), Reg.Rsp);
      return;
    }
    const [result, size] = [cursor.next(), cursor.next()];
    const alignment = Math.max(cursor.immediate, frame.alignment);
    cursor.emit(MOV + Size.Quad, size, result);
    cursor.emit(NEG + Size.Quad, result);
    cursor.emit(LEA + Size.Quad, out.memory(Reg.Rsp, frame.outgoingSize, result), result);
    cursor.emit(AND + Size.Quad, out.immediate(-alignment), result);
    if (cursor.plan.probesStack) this.probeDownTo(result);
    else cursor.emit(LEA + Size.Quad, out.memory(result, -frame.outgoingSize), Reg.Rsp);
  }

  /** Meanwhile `room` holds the distance left. */
  private probeDownTo(room: Operand): void {
    const { cursor } = this;
    const { out, frame } = cursor;
    const [step, test] = [out.newLabel(), out.newLabel()];
    cursor.emit(NEG + Size.Quad, room);
    cursor.emit(LEA + Size.Quad, out.memory(Reg.Rsp, frame.outgoingSize, room), room);
    cursor.emit(JMP, out.labelTarget(test));
    out.bind(step);
    cursor.emit(SUB + Size.Quad, out.immediate(PROBE_INTERVAL), Reg.Rsp);
    cursor.emit(SUB + Size.Quad, out.immediate(PROBE_INTERVAL), room);
    out.bind(test);
    touchStackTop(out);
    cursor.emit(CMP + Size.Quad, out.immediate(PROBE_INTERVAL), room);
    out.emit(JUMP_IF[Condition.Above], out.labelTarget(step));
    cursor.emit(SUB + Size.Quad, room, Reg.Rsp);
    touchStackTop(out);
    cursor.emit(LEA + Size.Quad, out.memory(Reg.Rsp, frame.outgoingSize), room);
  }

  private emitTail(): void {
    const { cursor } = this;
    const { out, plan } = cursor;
    for (const label of plan.fn.labels) {
      if (!this.labelPlaces.has(label)) this.labelPlaces.set(label, this.labels[0]);
    }
    if (this.guardFailure >= 0) {
      cursor.frame.continueWith(true);
      out.bind(this.guardFailure);
      cursor.emit(CALL, out.symbolTarget(declaredGlobal(this.module, GUARD_ROUTINE)));
      cursor.emit(UD2);
    }
    this.marks?.startData();
    for (const { label, targets } of this.jumpTables) {
      out.align(4, 3);
      out.bind(label);
      for (const target of targets) out.labelDifference(target, label);
    }
    plan.constants.forEach((constant, index) => {
      const exact = sizeOf(plan.fn.type(constant), plan.fn.target);
      const size = exact > 8 ? Math.max(exact, 16) : exact;
      out.align(size, size - 1);
      out.bind(cursor.constantLabels[index]);
      const bits = plan.fn.bits(constant);
      for (let at = 0; at < size; at += 4)
        this.emitWord(Number(BigInt.asIntN(32, bits >> BigInt((at % 16) * 8))));
    });
  }
}

function flagsKey(register: Operand, size: number): number {
  return (register << 2) | (size & 3);
}
