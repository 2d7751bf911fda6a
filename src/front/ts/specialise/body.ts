/** Copies one function's reachable code into a new body, with each dynamic operation expanded. */
import { Copier } from "../../../ir/copy.ts";
import { Dynamic, dynamicInfo } from "../../../ir/dynamic.ts";
import { Func } from "../../../ir/function.ts";
import {
  type Block,
  type Edge,
  ENTRY,
  NO_BLOCK,
  NO_EDGE,
  NO_VALUE,
  type Value,
} from "../../../ir/ids.ts";
import { Attribute } from "../../../ir/module.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Measurements } from "../../../profile/measurements.ts";
import { CALL_COUNTER } from "../../../profile/sites.ts";
import { foreignCalleeOf } from "../foreign/thunks.ts";
import type { Analysis } from "../infer/analysis.ts";
import { type Flow, forEachInstruction, givenValue, isOperation, resultOf } from "../infer/flow.ts";
import { isEmpty, Kind, mayBe, NOTHING, UNKNOWN, type ValueType } from "../infer/value-type.ts";
import { BodyParameter } from "../program.ts";
import type { Convention } from "./conventions.ts";
import { Emitter, type Operand } from "./emitter.ts";
import type { Heat } from "./foreseen/heat.ts";
import { foreseenAt } from "./foreseen/sightings.ts";
import { IntegerMatches } from "./matches.ts";
import { emitOperation } from "./operations.ts";
import { emitApplication } from "./seen/calls.ts";
import { emitSeenOperation } from "./seen/operations.ts";
import { isApplication, isHot } from "./seen/profile.ts";
import { recordOperation } from "./seen/record.ts";
import type { Site } from "./site.ts";
import { emitSpeculation } from "./speculative.ts";
import type { Statics } from "./statics.ts";
import { emitForeignCall } from "./thunks.ts";

/** How much code to spend on speed. */
export enum Spending {
  None,
  /** Outside loops, unknown objects are left to calls, which are a third of the size. */
  Sparing,
  Free,
  /** For the VM, whose optimising tier drops the ways that are never taken: try more of them. */
  Speculative,
}

export class BodyWriter {
  readonly emitter: Emitter;
  private readonly source: Func;
  private readonly analysis: Analysis;
  private readonly convention: Convention;
  private readonly copier: Copier;
  /** By the source's values and blocks; zero, or `NO_BLOCK`, until there is a copy. */
  private readonly values: Int32Array;
  private readonly doubles: Int32Array;
  private readonly blocks: Int32Array;
  private readonly matches = new IntegerMatches();
  private readonly callees = new Set<Value>();
  private readonly measured: Measurements | undefined;
  /** The flags that a profile gives the branches on some values. */
  private readonly testFlags = new Map<Value, number>();
  private tailCount = NO_VALUE;
  /** The entry holds only a jump to this, so that other code can go between. */
  private readonly start: Block;
  /** The blocks that lead to handlers, each to be filled once its operation is done. */
  private pendingHandlers: [Block, Edge][] = [];

  constructor(
    statics: Statics,
    private readonly flow: Flow,
    private readonly spending: Spending,
    /** Undefined with a profile, and where no code is spent on guesses. */
    private readonly heat?: Heat,
  ) {
    const source = flow.fn;
    this.source = source;
    this.analysis = statics.analysis;
    this.convention = statics.conventions.get(flow) as Convention;
    const fn = new Func(
      source.target,
      source.global,
      this.convention.signature,
      source.valueCount * 2,
    );
    this.emitter = new Emitter(statics, fn);
    this.copier = new Copier(source, fn);
    this.values = new Int32Array(source.valueCount);
    this.doubles = new Int32Array(source.valueCount);
    this.blocks = new Int32Array(source.blockCount).fill(NO_BLOCK);
    this.start = fn.addBlock();
    this.measured = spending === Spending.None ? undefined : statics.profile?.measurementsOf(flow);
    if (this.measured !== undefined || heat?.bettors.has(flow)) fn.heat = new Map();
    if (this.measured?.calls === 0) statics.analysis.image.setCold({ id: fn.global }, true);
  }

  write(): Func {
    const { source, emitter, flow, convention } = this;
    const { fn } = emitter;
    forEachInstruction(flow, (inst) => {
      if (isOperation(source, inst, Dynamic.Call) || isOperation(source, inst, Dynamic.TailCall))
        this.callees.add(source.argument(inst, 0));
      if (this.measured !== undefined && source.op(inst) === Op.Branch)
        this.testFlags.set(source.first(inst), this.measured.flagsOfBranch(source.blockOf(inst)));
    });
    emitter.jump(this.start);
    emitter.atEnd(this.start);
    this.count(CALL_COUNTER);
    if (flow.hasStaticClosure) {
      this.values[source.parameter(ENTRY, BodyParameter.Callee)] = emitter.tagged(
        emitter.statics.closureOf(flow),
      );
    }
    for (const [at, index] of convention.kept.entries())
      this.define(source.parameter(ENTRY, index), fn.parameter(ENTRY, at));
    if (convention.countsTailCalls) this.tailCount = fn.parameter(ENTRY, convention.kept.length);
    this.writeBlock(ENTRY);
    for (const block of flow.graph.blocks().slice(1)) {
      const copy = this.blocks[block] as Block;
      if (copy === NO_BLOCK) continue;
      emitter.atEnd(copy);
      for (const [index, parameter] of source.parameters(block).entries())
        this.define(parameter, fn.parameter(copy, index));
      this.writeBlock(block);
    }
    return fn;
  }

  /** Puts code before the body, such as a check of the stack. It can be done only once. */
  startWith(emit: (emitter: Emitter) => void): void {
    const { emitter } = this;
    emitter.fn.removeTerminator(ENTRY);
    emitter.position = this.analysis.image.module.globals[this.source.global].position;
    emit(emitter.atEnd(ENTRY));
    emitter.jump(this.start);
  }

  private define(original: Value, value: Value): void {
    this.values[original] = value;
    if (this.emitter.fn.type(value) !== Type.Ref || !this.convention.usage.wantsDouble(original))
      return;
    this.doubles[original] = this.emitter.toDouble({
      type: this.analysis.unnarrowedType(this.flow, original),
      value,
    });
  }

  private operand(original: Value, block: Block, leaving?: Edge): Operand {
    const { source, emitter } = this;
    const type = this.analysis.typeAt(this.flow, original, block, leaving);
    if (source.op(original) === Op.Undefined)
      return { type, value: emitter.fn.undefinedValue(source.type(original)) };
    const isRef = source.type(original) === Type.Ref;
    const constant = isRef ? emitter.statics.constantOf(type) : undefined;
    if (constant !== undefined) {
      return {
        type,
        value:
          typeof constant.value === "number"
            ? emitter.int(constant.value)
            : emitter.tagged(constant.value),
      };
    }
    if (isStaticCell(source, original))
      return { type, value: emitter.tagged({ id: source.immediate(source.first(original)) }) };
    // The address of a function's body only names it.
    const isName =
      source.op(original) === Op.GlobalAddress &&
      this.analysis.flows.get(source.immediate(original))?.script !== undefined;
    const value =
      source.isConstant(original) && !isName
        ? this.copier.value(original)
        : (this.values[original] as Value);
    const double = this.doubles[original] as Value;
    return double === NO_VALUE ? { type, value } : { type, value, double };
  }

  private writeBlock(block: Block): void {
    const { source, emitter } = this;
    const terminator = source.terminator(block);
    const runs = this.measured?.runsOf(block) ?? 0;
    emitter.heat = this.measured?.heatOf(runs);
    emitter.isBetting = this.heat?.bettors.has(this.flow)
      ? this.heat.runsOf(this.flow, block) > 1
      : runs > 0 && isHot(this.measured);
    let successEdge = NO_EDGE;
    for (let inst = source.firstInstruction(block); inst !== terminator; inst = source.next(inst)) {
      const op = source.op(inst);
      if (op === Op.Result && this.isSite(source.first(inst))) continue;
      // Each use names it anew, if it needs to.
      if (isStaticCell(source, inst)) continue;
      emitter.position = source.position(inst);
      const operands = this.operandsOf(inst, block);
      if (operands === undefined) return;
      const foreign = foreignCalleeOf(emitter.image, source, inst);
      if (foreign !== undefined) this.define(inst, emitForeignCall(emitter, foreign, operands));
      else if (this.isSite(inst)) successEdge = this.writeOperation(inst, block, operands);
      else this.copyInstruction(inst, operands);
    }
    emitter.position = source.position(terminator);
    if (successEdge !== NO_EDGE) this.follow(successEdge);
    else this.writeTerminator(block);
  }

  /** With a profile, an application is worth treating as a dynamic operation. */
  private isSite(inst: Value): boolean {
    const { source, emitter } = this;
    if (source.op(inst) === Op.Dynamic) return true;
    return emitter.statics.profile !== undefined && isApplication(emitter.image, source, inst);
  }

  private count(counter: number | undefined): void {
    const { profile } = this.emitter.statics;
    if (counter !== undefined)
      profile?.recording?.count(this.emitter, profile.sitesOf(this.flow), counter);
  }

  /** Undefined, with the block ended, if one of them can have no value. */
  private operandsOf(inst: Value, block: Block): Operand[] | undefined {
    const { source, emitter } = this;
    const operands: Operand[] = [];
    for (let index = 0; index < source.operandCount(inst); index++) {
      const original = source.operand(inst, index);
      const operand = this.operand(original, block);
      if (isEmpty(operand.type) && source.op(inst) !== Op.Result) {
        emitter.emit(Op.Trap, Type.Void);
        return undefined;
      }
      operands.push(operand);
    }
    return operands;
  }

  private copyInstruction(inst: Value, operands: readonly Operand[]): void {
    const { source, emitter, copier } = this;
    for (const [index, operand] of operands.entries()) {
      const original = source.operand(inst, index);
      if (!source.isConstant(original))
        copier.setValue(original, emitter.as(source.type(original), operand));
    }
    const copy = copier.instruction(inst);
    emitter.fn.insert(copy, emitter.block, NO_VALUE);
    this.values[inst] = copy;
  }

  /** For one that can throw, gives the edge that is taken when it does not. */
  private writeOperation(inst: Value, block: Block, operands: readonly Operand[]): Edge {
    const { source, emitter, flow, analysis } = this;
    const operation: Dynamic = source.op(inst) === Op.Call ? Dynamic.Call : source.immediate(inst);
    const { throws, result: resultType } = dynamicInfo(operation);
    if (throws && source.first(source.terminator(block)) !== resultOf(source, inst, 1)) {
      throw new Error(`the status of '${Dynamic[operation]}' does not end its block`);
    }
    emitter.makeHandler = throws ? () => this.handlerFor(source.edge(block, 0)) : undefined;
    const given = resultType === Type.Void ? NO_VALUE : givenValue(source, inst);
    const result: ValueType = given === NO_VALUE ? UNKNOWN : analysis.unnarrowedType(flow, given);
    const { profile } = emitter.statics;
    const site = {
      emitter,
      flow,
      inst,
      operation,
      operands,
      result,
      representation:
        given === NO_VALUE ? resultType : this.convention.usage.representationOf(given),
      isWarm: this.isWarm(inst, operation, operands),
      seen: emitter.isBetting && !flow.isOnce(inst) ? (this.measured?.seenAt(inst) ?? []) : [],
      isInLoop: this.spending === Spending.Speculative || flow.isInLoop(block),
      isSpeculative: this.spending === Spending.Speculative,
      recordAt: profile?.recording?.siteAddress(emitter, profile.sitesOf(flow), inst),
      isTruncated: this.convention.usage.isOnlyTruncated(given),
      tailCount: this.tailCount,
      operandOf: (value: Value): Operand => this.operand(value, block),
    };
    emitter.testFlags = this.testFlags.get(given) ?? BranchHint.None;
    if (emitter.isForeseeing) site.seen = foreseenAt(site);
    const value = this.writeSite(site, this.callees.has(given));
    emitter.makeHandler = undefined;
    emitter.handler = NO_BLOCK;
    // Constant operands can give an unboxed result even when nothing is known of its type.
    const mustBox = !analysis.isSolved && site.representation === Type.Ref;
    if (given !== NO_VALUE && value === NO_VALUE) this.define(given, emitter.tagged(undefined));
    else if (given !== NO_VALUE)
      this.define(given, mustBox ? emitter.boxed({ type: result, value }) : value);
    this.fillHandlers();
    return throws ? source.edge(block, 1) : NO_EDGE;
  }

  private writeSite(site: Site, isCallee: boolean): Value {
    if (this.source.op(site.inst) === Op.Call) return emitApplication(site);
    const ordinary = (given: Site): Value => emitOperation(given, isCallee);
    const emit = (): Value =>
      emitSeenOperation(site, isCallee) ??
      this.matches.emit(site) ??
      (site.isSpeculative ? emitSpeculation(site, ordinary) : undefined) ??
      ordinary(site);
    return site.recordAt === undefined ? emit() : recordOperation(site, emit);
  }

  private isWarm(inst: Value, operation: Dynamic, operands: readonly Operand[]): boolean {
    const { flow, spending, emitter } = this;
    if (spending === Spending.None || flow.isOnce(inst)) return false;
    if (emitter.isBetting || flow.isInLoop(flow.fn.blockOf(inst))) return true;
    const global = emitter.image.module.globals[flow.fn.global];
    if (emitter.heat === 0 || global.has(Attribute.SetsUp)) return false;
    const isRare = this.heat !== undefined && this.heat.runsOf(flow, flow.fn.blockOf(inst)) <= 2;
    if (spending >= Spending.Free && !isRare) return true;
    return operation <= Dynamic.In || !mayBe(operands[0]?.type ?? NOTHING, Kind.Foreign);
  }

  private handlerFor(edge: Edge): Block {
    const handler = this.emitter.fn.addBlock();
    this.pendingHandlers.push([handler, edge]);
    return handler;
  }

  private fillHandlers(): void {
    const { emitter } = this;
    const rest = emitter.block;
    for (const [handler, edge] of this.pendingHandlers.splice(0)) {
      emitter.atEnd(handler);
      this.follow(edge);
    }
    emitter.atEnd(rest);
  }

  /** Ends the open block by going along one of the source's edges. */
  private follow(edge: Edge): void {
    const { source, emitter, analysis, flow } = this;
    const { fn } = emitter;
    const target = source.edgeTarget(edge);
    if (!analysis.isTaken(flow, edge)) {
      emitter.emit(Op.Trap, Type.Void);
      return;
    }
    this.count(emitter.statics.profile?.sitesOf(flow).counters.get(edge));
    if (this.blocks[target] === NO_BLOCK) {
      this.blocks[target] = fn.addBlock();
      for (const parameter of source.parameters(target)) {
        fn.addParameter(
          this.blocks[target] as Block,
          this.convention.usage.representationOf(parameter),
        );
      }
    }
    const copy = this.blocks[target] as Block;
    const values = source.edgeArguments(edge).map((original, index) => {
      const operand = this.operand(original, source.edgeSource(edge), edge);
      const representation = fn.type(fn.parameter(copy, index));
      return isEmpty(operand.type) ? fn.zero(representation) : emitter.as(representation, operand);
    });
    emitter.jump(copy, values);
  }

  private writeTerminator(block: Block): void {
    const { source, emitter, analysis, flow } = this;
    const { fn } = emitter;
    const terminator = source.terminator(block);
    const operands = this.operandsOf(terminator, block);
    if (operands === undefined) return;
    if (source.op(terminator) === Op.Return) {
      const hasThrown = operands.length === 2 && !mayBe(operands[1].type, Kind.False);
      const values = operands.map((operand, index) => {
        const { type } = fn.signature.results[index];
        return hasThrown && index === 0 ? fn.zero(type) : emitter.as(type, operand);
      });
      emitter.return(values);
      return;
    }
    const edges = Array.from({ length: source.successorCount(block) }, (_, way) =>
      source.edge(block, way),
    );
    const taken = edges.filter((edge) => analysis.isTaken(flow, edge));
    if (taken.length === 1) {
      this.follow(taken[0]);
      return;
    }
    this.copyInstruction(terminator, operands);
    const flags = source.op(terminator) === Op.Branch ? this.measured?.flagsOfBranch(block) : 0;
    if (flags) fn.setFlags(this.values[terminator] as Value, flags);
    const from = emitter.block;
    const ways = edges.map(() => fn.addBlock());
    for (const way of ways) fn.addEdge(from, way, []);
    for (const [index, edge] of edges.entries()) {
      emitter.atEnd(ways[index]);
      this.follow(edge);
    }
  }
}

function isStaticCell(fn: Func, value: Value): boolean {
  return fn.op(value) === Op.CellOf && fn.op(fn.first(value)) === Op.GlobalAddress;
}
