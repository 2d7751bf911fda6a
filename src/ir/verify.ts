/**
 * The IR's invariants. In every reachable block:
 *
 * - the last instruction, and no other, is a terminator, with the edges that its op calls for;
 * - each edge passes one argument of the right type for each parameter of its target;
 * - each operand is a constant, or a live value whose definition dominates the use;
 * - operand and result types follow the op's typing rule, and calls and returns their signatures;
 * - a `Result` follows the instruction it belongs to, with only other results between.
 *
 * The entry has no incoming edges, and there is at most one `IndirectJump`.
 */
import type { Dominators } from "./analysis/dominators.ts";
import { Graph } from "./analysis/graph.ts";
import type { Func } from "./function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "./ids.ts";
import type { Module } from "./module.ts";
import { hasTrait, OPS, Op, Trait, Typing } from "./ops.ts";
import { argumentTypes, callType, resultTypes } from "./signature.ts";
import { printFunction } from "./text/print.ts";
import {
  comparisonType,
  isFloat,
  isInteger,
  isVector,
  laneCount,
  laneType,
  singleOf,
  sizeOf,
  Type,
  wordType,
} from "./types.ts";

/** A broken invariant: a bug in whatever made or last changed the function. */
export class InvalidIrError extends Error {}

export function verifyModule(module: Module): void {
  for (const { body } of module.globals) if (body !== null) verifyFunction(module, body);
}

export function verifyFunction(module: Module, fn: Func): void {
  new Verifier(module, fn).run();
}

class Verifier {
  private readonly module: Module;
  private readonly fn: Func;
  private readonly dominators: Dominators;
  private readonly isDefined: Uint8Array;
  private block: Block = ENTRY;
  private inst: Value = NO_VALUE;
  private indirectJumps = 0;

  constructor(module: Module, fn: Func) {
    this.module = module;
    this.fn = fn;
    this.dominators = new Graph(fn).dominators();
    this.isDefined = new Uint8Array(fn.valueCount);
  }

  run(): void {
    const { fn } = this;
    this.require(fn.incomingCount(ENTRY) === 0, "the entry has an incoming edge");
    this.requireTypes(fn.parameters(ENTRY), argumentTypes(fn.signature), "the entry's parameters");
    for (const block of this.dominators.treeOrder) {
      this.block = block;
      this.inst = NO_VALUE;
      this.require(fn.isTerminated(block), "a block has no terminator");
      for (let index = 0; index < fn.parameterCount(block); index++) {
        const parameter = fn.parameter(block, index);
        const isOwn = fn.op(parameter) === Op.Parameter && fn.blockOf(parameter) === block;
        this.require(isOwn && fn.immediate(parameter) === index, "a parameter is misplaced");
        this.isDefined[parameter] = 1;
      }
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        this.inst = inst;
        this.checkInstruction(inst);
        this.isDefined[inst] = 1;
      }
      this.checkEdges(block);
    }
  }

  private checkInstruction(inst: Value): void {
    const { fn } = this;
    const op = fn.op(inst);
    this.require(op > Op.SlotAddress && fn.blockOf(inst) === this.block, "it is not in this block");
    const isLast = fn.next(inst) === NO_VALUE;
    this.require(hasTrait(op, Trait.Terminator) === isLast, "a terminator is not last");
    for (let index = 0; index < fn.operandCount(inst); index++) {
      this.checkUse(fn.operand(inst, index));
    }
    this.require(this.isWellTyped(inst), "its types do not fit");
    if (op === Op.Call) {
      const signature = fn.callSignature(inst);
      this.requireTypes(fn.arguments(inst), argumentTypes(signature), "the arguments");
    } else if (op === Op.Return) {
      this.requireTypes(fn.arguments(inst), resultTypes(fn.signature), "the results");
    } else if (op === Op.Result) {
      const previous = fn.previous(inst);
      const owner = fn.op(previous) === Op.Result ? fn.first(previous) : previous;
      this.require(owner === fn.first(inst), "it does not follow its instruction");
    } else if (op === Op.IndirectJump) {
      this.require(++this.indirectJumps === 1, "it is the function's second");
    }
  }

  private checkUse(value: Value): void {
    const { fn } = this;
    if (fn.op(value) === Op.SlotAddress) {
      this.require(fn.immediate(value) < fn.slots.length, "it uses an unknown slot");
    } else if (fn.op(value) === Op.GlobalAddress) {
      this.require(fn.immediate(value) < this.module.globals.length, "it uses an unknown global");
    } else if (!fn.isConstant(value)) {
      this.require(
        this.isDefined[value] === 1 && this.dominators.dominates(fn.blockOf(value), this.block),
        "an operand's definition does not dominate it",
      );
    }
  }

  private checkEdges(block: Block): void {
    const { fn } = this;
    this.require(this.hasRightEdgeCount(fn.terminator(block)), "it has the wrong number of edges");
    for (let index = 0; index < fn.successorCount(block); index++) {
      const edge = fn.edge(block, index);
      this.require(fn.edgeSource(edge) === block, "an edge belongs to another block");
      const values = fn.edgeArguments(edge);
      for (const value of values) this.checkUse(value);
      const types = fn.parameters(fn.edgeTarget(edge)).map((parameter) => fn.type(parameter));
      this.requireTypes(values, types, "an edge's arguments");
    }
  }

  private hasRightEdgeCount(terminator: Value): boolean {
    const { fn } = this;
    const count = fn.successorCount(this.block);
    switch (fn.op(terminator)) {
      case Op.Jump:
        return count === 1;
      case Op.Branch:
        return count === 2;
      case Op.Switch:
        return count > 0 && fn.switchCases(terminator).every(({ edge }) => edge < count);
      case Op.JumpTable:
        return fn.table(terminator).every((edge) => edge < count);
      case Op.IndirectJump:
        return count === fn.table(terminator).length;
      default:
        return count === 0;
    }
  }

  private isWellTyped(inst: Value): boolean {
    const { fn } = this;
    const { typing, operands } = OPS[fn.op(inst)];
    const type = fn.type(inst);
    const first = operands > 0 ? fn.type(fn.first(inst)) : Type.Void;
    const second = operands > 1 ? fn.type(fn.second(inst)) : first;
    switch (typing) {
      case Typing.Integer:
        return isInteger(laneType(type)) && first === type && second === type;
      case Typing.Shift: {
        const isCount = second === Type.I32 || (isVector(type) && second === type);
        return isInteger(laneType(type)) && first === type && isCount;
      }
      case Typing.Float:
        return isFloat(laneType(type)) && first === type && second === type;
      case Typing.IntegerComparison:
        if (first === Type.Ref && fn.op(inst) > Op.Ne) return false;
        return !isFloat(laneType(first)) && second === first && type === comparisonType(first);
      case Typing.FloatComparison:
        return isFloat(laneType(first)) && second === first && type === comparisonType(first);
      case Typing.Conversion:
        return this.isConversion(fn.op(inst), first, type);
      case Typing.Memory:
        return first === Type.Ptr && this.followsOwnRule(inst, type, first, second);
      case Typing.Own:
        return this.followsOwnRule(inst, type, first, second);
    }
  }

  private isConversion(op: Op, source: Type, result: Type): boolean {
    const { target } = this.fn;
    if (op === Op.Bitcast) return sizeOf(source, target) === sizeOf(result, target);
    if (laneCount(source) !== laneCount(result)) return false;
    const from = laneType(source);
    const to = laneType(result);
    switch (op) {
      case Op.Truncate:
        return isInteger(from) && isInteger(to) && to < from;
      case Op.FloatConvert:
        return isFloat(from) && isFloat(to) && to !== from;
      case Op.SignedToFloat:
      case Op.UnsignedToFloat:
        return isInteger(from) && isFloat(to);
      case Op.FloatToSigned:
      case Op.FloatToUnsigned:
        return isFloat(from) && isInteger(to);
      default:
        return isInteger(from) && isInteger(to) && to > from;
    }
  }

  private followsOwnRule(inst: Value, type: Type, first: Type, second: Type): boolean {
    const { fn } = this;
    const word = wordType(fn.target);
    switch (fn.op(inst)) {
      case Op.PtrAdd:
        return type === Type.Ptr && second === word;
      case Op.CellAddress:
        return type === Type.Ptr && first === Type.Ref;
      case Op.CellOf:
        return type === Type.Ref;
      case Op.Allocate:
        return type === Type.Ref && first === Type.Ref && second === Type.I64;
      case Op.Select:
        return first === Type.I32 && second === type && fn.type(fn.third(inst)) === type;
      case Op.Splat:
        return isVector(type) && first === laneType(type);
      case Op.ExtractLane:
        return isVector(first) && type === laneType(first) && fn.immediate(inst) < laneCount(first);
      case Op.InsertLane:
        return first === type && second === laneType(type) && fn.immediate(inst) < laneCount(type);
      case Op.Shuffle:
        return (
          (type === first || type === singleOf(first)) &&
          second === first &&
          fn.table(inst).length === laneCount(type)
        );
      case Op.Load:
      case Op.AtomicLoad:
        return type !== Type.Void;
      case Op.Store:
      case Op.AtomicStore:
        return type === Type.Void && second !== Type.Void;
      case Op.Copy:
        return second === Type.Ptr && fn.type(fn.third(inst)) === word;
      case Op.Fill:
        return second === Type.I8 && fn.type(fn.third(inst)) === word;
      case Op.AtomicModify:
        return second === type;
      case Op.AtomicCompareExchange:
        return second === type && fn.type(fn.third(inst)) === type;
      case Op.Call:
      case Op.VaArg:
        return type === callType(fn.callSignature(inst));
      case Op.StackAllocate:
      case Op.JumpTable:
        return first === word;
      case Op.Branch:
        return first === Type.I32;
      case Op.Switch:
        return isInteger(first) && first !== Type.I128;
      default:
        return true;
    }
  }

  private requireTypes(values: readonly Value[], types: readonly Type[], what: string): void {
    const fits = values.every((value, index) => this.fn.type(value) === types[index]);
    if (!fits || values.length !== types.length) this.fail(`${what} have the wrong types`);
  }

  private require(holds: boolean, fault: string): void {
    if (!holds) this.fail(fault);
  }

  private fail(fault: string): never {
    const { fn, module, inst } = this;
    const location = module.locate(module.innermostPosition(fn.position(inst)));
    const place = location === null ? "" : ` (${location.file}:${location.line})`;
    const subject = inst === NO_VALUE ? "" : `, at '${OPS[fn.op(inst)].name}'${place}`;
    const listing = printFunction(module, fn, inst);
    throw new InvalidIrError(
      `invalid IR in '${module.globals[fn.global].name}'${subject}: ${fault}\n${listing}`,
    );
  }
}
