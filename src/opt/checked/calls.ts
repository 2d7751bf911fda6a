/**
 * What happens around a call. Its site goes on the thread's list of calls, which is the call stack
 * of reports on every target. The taints of arguments and results travel beside the call, through
 * the runtime, and only if there are any. A function of the C library gets its contract's steps, and
 * one that turns out to be unchecked is trusted to initialise what it is given.
 */
import type { Func } from "../../ir/function.ts";
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, type Global } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import {
  NOT_VARIADIC,
  type Parameter,
  returnsAggregate,
  type Signature,
  scalar,
  scalarSignature,
} from "../../ir/signature.ts";
import { isInteger, sizeOf, Type } from "../../ir/types.ts";
import { directCallee } from "../analysis/effects.ts";
import type { AccessChecker } from "./accesses.ts";
import { type Aggregates, aggregatesOf } from "./aggregates.ts";
import type { Callees } from "./callees.ts";
import { Check } from "./checks.ts";
import type { Contract, Step } from "./contracts.ts";
import type { Emitter } from "./emitter.ts";
import type { Frame } from "./frame.ts";
import { isRequiredTailCall } from "./operands.ts";
import {
  DEEPEST_CALL,
  declareThread,
  FIRST_RESULT_CHANNEL,
  Routine,
  SiteFlag,
  ThreadField,
} from "./runtime.ts";
import type { Taints } from "./taint.ts";

export class CallChecker {
  private readonly fn: Func;
  /** The bytes of the thread's list that the callers of this function use. */
  private depth = NO_VALUE;

  constructor(
    private readonly emitter: Emitter,
    private readonly taints: Taints,
    private readonly frame: Frame,
    private readonly accesses: AccessChecker,
    private readonly aggregates: Aggregates,
    private readonly callees: Callees,
    private readonly useCounts: Int32Array,
  ) {
    this.fn = emitter.fn;
  }

  enter(): void {
    const { fn } = this;
    const { builder } = this.emitter;
    this.receive(this.argumentWords(fn.signature, fn.parameters(ENTRY)), 0);
    const top = this.loadField(ThreadField.Top);
    const deepest = fn.integer(builder.word, DEEPEST_CALL * fn.target.pointerSize);
    this.depth = builder.select(builder.binary(Op.ULt, top, deepest), top, deepest);
  }

  leave(inst: Value): void {
    const { fn, emitter } = this;
    const results = this.aggregates.wordsOf(inst) ?? fn.arguments(inst);
    if (emitter.module.globals[fn.global].name !== "main") this.send(results, FIRST_RESULT_CHANNEL);
    else if (results.length === 1) this.taints.require(results[0]);
    this.frame.leave();
  }

  /** Emits what precedes a call, and returns what is to follow it. */
  prepare(call: Value): (() => void) | null {
    const { emitter, fn } = this;
    const callee = directCallee(emitter.module, fn, call);
    if (callee === null) {
      this.taints.requirePointer(fn.first(call));
      if (emitter.has(Check.Null)) this.accesses.checkNull(fn.first(call), 0, SiteFlag.None);
    }
    if (callee?.has(Attribute.ReadsNothing)) return null;
    if (isRequiredTailCall(fn, call)) {
      this.frame.leave();
      return null;
    }
    this.checkLargeAggregates(call);
    const contract = callee === null ? undefined : this.callees.contractOf(callee);
    const isDescribed = contract !== undefined && fn.argumentCount(call) >= contract.argumentCount;
    const finish = isDescribed ? this.callLibrary(call, contract) : this.callOther(call, callee);
    return () => {
      finish();
      this.storeField(ThreadField.Top, this.depth);
      if (callee?.has(Attribute.ReturnsTwice)) this.frame.land();
    };
  }

  /** Counts what the pointers among some values lead to as initialised. */
  entrust(values: readonly Value[]): void {
    for (const pointer of this.writablePointers(values)) {
      this.emitter.call("entrusts", Routine.Examines, [pointer]);
    }
  }

  private callOther(call: Value, callee: Global | null): () => void {
    const { emitter, fn } = this;
    const values = fn.arguments(call);
    const signature = fn.callSignature(call);
    this.push(emitter.site());
    this.send(this.argumentWords(signature, values), 0);
    const isUnchecked = callee !== null && this.writablePointers(values).length > 0;
    const marker = isUnchecked ? this.callees.markerOf(callee) : true;
    if (marker === false) {
      this.entrust(values);
    } else if (marker !== true) {
      const isAbsent = emitter.builder.binary(
        Op.Eq,
        fn.globalAddress(marker.id),
        fn.zero(Type.Ptr),
      );
      emitter.rarely(isAbsent, () => this.entrust(values));
    }
    const isUsed = this.useCounts[call] > 0;
    const words = returnsAggregate(signature) ? this.aggregates.wordsOf(values[0]) : undefined;
    return () => this.receive(words ?? (isUsed ? [call] : []), FIRST_RESULT_CHANNEL);
  }

  private callLibrary(call: Value, contract: Contract): () => void {
    const { emitter, fn, taints } = this;
    const values = fn.arguments(call);
    const { fixedCount } = fn.callSignature(call);
    const isFresh = contract.allocates && taints.isTracking;
    const flags = isFresh ? SiteFlag.GetsUninitialised : SiteFlag.None;
    const variable = fixedCount === NOT_VARIADIC ? [] : values.slice(fixedCount);
    const takesFormat = [...contract.before, ...contract.after].some(passesVariableArguments);
    values.forEach((value, index) => {
      const isFixed = index < values.length - variable.length;
      if (isFixed ? isInteger(fn.type(value)) : takesFormat) taints.require(value);
    });
    this.push(emitter.record(emitter.sites.libraryCall(contract.name, emitter.position, flags)));
    if (!takesFormat) this.entrust(variable);
    if (returnsAggregate(fn.callSignature(call))) {
      // The arguments are not where the contract expects them.
      this.entrust(values);
      return () => undefined;
    }
    for (const step of contract.before) this.emitStep(call, step);
    return () => {
      for (const step of contract.after) this.emitStep(call, step);
    };
  }

  private emitStep(call: Value, { routine, operands }: Step): void {
    const { emitter, fn } = this;
    const { builder } = emitter;
    if (!emitter.has(routine.startsWith("entrusts") ? Check.Uninitialised : Check.Address)) return;
    const given = fn.callSignature(call);
    const values: Value[] = [];
    const parameters: Parameter[] = [];
    let fixedCount = NOT_VARIADIC;
    const passAsItIs = (index: number): void => {
      values.push(fn.argument(call, index));
      parameters.push(given.parameters[index]);
    };
    for (const factors of operands) {
      if (factors[0] === "...") {
        if (given.fixedCount === NOT_VARIADIC) return;
        fixedCount = values.length;
        for (let index = given.fixedCount; index < given.parameters.length; index++) {
          passAsItIs(index);
        }
      } else if (factors[0].startsWith("&")) {
        passAsItIs(Number(factors[0].slice(1)));
      } else {
        const words = factors.map((factor) => this.factorOf(call, factor));
        if (words.includes(NO_VALUE)) return;
        values.push(words.reduce((product, word) => builder.binary(Op.Mul, product, word)));
        parameters.push(scalar(builder.word));
      }
    }
    const signature = { ...scalarSignature([], Type.Void), parameters, fixedCount };
    builder.call(emitter.routine(routine, Routine.Plain), signature, values);
  }

  /** As a word; `NO_VALUE` if the program has declared the function with other types. */
  private factorOf(call: Value, factor: string): Value {
    const { fn } = this;
    const { builder } = this.emitter;
    if (factor !== "r" && !factor.startsWith("$")) return fn.integer(builder.word, Number(factor));
    const value = factor === "r" ? call : fn.argument(call, Number(factor.slice(1)));
    if (fn.type(value) === Type.Ptr) return this.emitter.addressAsWord(value);
    return isInteger(fn.type(value)) ? builder.resize(builder.word, value, true) : NO_VALUE;
  }

  private checkLargeAggregates(call: Value): void {
    const { fn } = this;
    const signature = fn.callSignature(call);
    aggregatesOf(signature).forEach((aggregate, index) => {
      const pointer = fn.argument(call, index);
      if (aggregate === null || this.aggregates.wordsOf(pointer) !== undefined) return;
      const size = fn.integer(this.emitter.builder.word, aggregate.size);
      const isResult = index === 0 && returnsAggregate(signature);
      this.accesses.checkRange(isResult ? "fill" : "span", [pointer], size);
    });
  }

  private writablePointers(values: readonly Value[]): Value[] {
    const { fn, emitter } = this;
    if (!this.taints.isTracking) return [];
    return values.filter((value) => {
      const isStatic = fn.op(value) === Op.GlobalAddress;
      if (isStatic) return !emitter.module.globals[fn.immediate(value)].has(Attribute.Constant);
      return fn.type(value) === Type.Ptr && !fn.isConstant(value);
    });
  }

  /** One for each channel, with aggregates as their words. */
  private argumentWords(signature: Signature, values: readonly Value[]): Value[] {
    const passed = returnsAggregate(signature) ? values.slice(1) : values;
    const words = passed.flatMap((value) => this.aggregates.wordsOf(value) ?? value);
    return words.slice(0, FIRST_RESULT_CHANNEL);
  }

  /** The channels of the values that can have a taint. */
  private channelsOf(values: readonly Value[]): number[] {
    const { fn } = this;
    if (!this.taints.isTracking) return [];
    return [...values.keys()].filter((index) => {
      const type = fn.type(values[index]);
      return type !== Type.Void && type !== Type.Ptr && sizeOf(type, fn.target) <= 8;
    });
  }

  private send(values: readonly Value[], firstChannel: number): void {
    const { emitter, fn, taints } = this;
    const tainted = this.channelsOf(values).filter(
      (index) => taints.of(values[index]) !== NO_VALUE,
    );
    const any = tainted.reduce<Value>(
      (sum, index) => emitter.or(sum, taints.of(values[index])),
      NO_VALUE,
    );
    if (any === NO_VALUE) return;
    emitter.rarely(emitter.isNonZero(any), () => {
      for (const index of tainted) {
        const channel = fn.integer(Type.I32, firstChannel + index);
        const message = [channel, emitter.bitsOf(values[index]), taints.of(values[index])];
        emitter.call("send", Routine.Rare, message);
      }
    });
  }

  private receive(values: readonly Value[], firstChannel: number): void {
    const { emitter, fn } = this;
    const channels = this.channelsOf(values);
    if (channels.length === 0) return;
    const isAnySent = emitter.isNonZero(this.loadField(ThreadField.InTransit));
    const received = emitter.zerosUnless(isAnySent, channels.length, () => {
      const taints = channels.map((index) => {
        const question = [
          fn.integer(Type.I32, firstChannel + index),
          emitter.bitsOf(values[index]),
        ];
        return emitter.call("receive", Routine.RareQuery, question, Type.I64);
      });
      this.storeField(ThreadField.InTransit, fn.zero(emitter.builder.word));
      return taints;
    });
    channels.forEach((index, order) => {
      this.taints.set(values[index], received[order]);
    });
  }

  private push(site: Value): void {
    const { builder } = this.emitter;
    const { pointerSize } = this.fn.target;
    builder.store(builder.ptrAdd(this.thread(), this.depth), site, ThreadField.Calls * pointerSize);
    this.storeField(ThreadField.Top, builder.withConstant(Op.Add, this.depth, pointerSize));
  }

  private thread(): Value {
    const { builder, module } = this.emitter;
    const { id } = declareThread(module);
    return builder.emit(Op.ThreadLocalAddress, Type.Ptr, NO_VALUE, NO_VALUE, id);
  }

  private loadField(field: ThreadField): Value {
    const { builder } = this.emitter;
    return builder.load(builder.word, this.thread(), field * this.fn.target.pointerSize);
  }

  private storeField(field: ThreadField, value: Value): void {
    this.emitter.builder.store(this.thread(), value, field * this.fn.target.pointerSize);
  }
}

function passesVariableArguments({ operands }: Step): boolean {
  return operands.some(([factor]) => factor === "...");
}
