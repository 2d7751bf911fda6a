/**
 * Adds the checks to one function. It walks the dominator tree and builds each block anew, putting
 * its instructions back one by one with their checks around them, so splitting costs nothing.
 */
import { Access } from "../../ir/access.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute } from "../../ir/module.ts";
import { Arithmetic, hasTrait, Op, Trait } from "../../ir/ops.ts";
import { sizeOf } from "../../ir/types.ts";
import { directCallee } from "../analysis/effects.ts";
import { countUses } from "../analysis/uses.ts";
import { removeUnreachableBlocks } from "../clean-graph.ts";
import type { FunctionContext } from "../context.ts";
import { removeDeadCode } from "../dead-code.ts";
import { AccessChecker } from "./accesses.ts";
import { Aggregates } from "./aggregates.ts";
import type { Callees } from "./callees.ts";
import { CallChecker } from "./calls.ts";
import { Check } from "./checks.ts";
import { Demands } from "./demands.ts";
import { Emitter } from "./emitter.ts";
import { Frame } from "./frame.ts";
import type { StaticVariables } from "./globals.ts";
import { endsEra, KnownAccesses } from "./known.ts";
import { forEachInstruction, isRequiredTailCall, mapOperands } from "./operands.ts";
import { checkOperation } from "./operations.ts";
import { promoteSafely, reuseValues, selectClamps } from "./prepare.ts";
import { POISON_BITS, Routine } from "./runtime.ts";
import type { SiteTable } from "./sites.ts";
import { Taints } from "./taint.ts";

export interface ModuleParts {
  readonly sites: SiteTable;
  readonly statics: StaticVariables;
  readonly callees: Callees;
}

export function checkFunction(context: FunctionContext, parts: ModuleParts): void {
  const { module, fn, options } = context;
  const global = module.globals[fn.global];
  const checks = parts.callees.checksOf(global);
  const aligned = takeAlignedAccesses(fn);
  if (checks === 0) {
    forEachInstruction(fn, (inst) => {
      if (fn.op(inst) >= Op.Add && fn.op(inst) <= Op.Neg) fn.setFlags(inst, Arithmetic.Wraps);
    });
    return;
  }
  parts.sites.enter(global.name);
  const aggregates = new Aggregates(context);
  if (checks & Check.Address) aggregates.split();
  promoteSafely(context);
  if (checks & Check.Uninitialised) selectClamps(context);
  removeUnreachableBlocks(context);
  if (options.level > 0) reuseValues(context);
  const emitter = new Emitter(context, parts.sites, checks);
  new FunctionChecker(context, emitter, parts, aggregates, aligned).run();
  if (checks & Check.Uninitialised) poisonUndefinedValues(fn);
  removeDeadCode(context);
}

/** Clears the flag that only this pass understands, and gives the accesses that had it. */
function takeAlignedAccesses(fn: Func): Set<Value> {
  const aligned = new Set<Value>();
  forEachInstruction(fn, (inst) => {
    const op = fn.op(inst);
    if (op < Op.Load || op > Op.Fill || (fn.flags(inst) & Access.Aligned) === 0) return;
    fn.setFlags(inst, fn.flags(inst) & ~Access.Aligned);
    if (op <= Op.Store) aligned.add(inst);
  });
  return aligned;
}

function poisonUndefinedValues(fn: Func): void {
  mapOperands(fn, (operand) => {
    if (fn.op(operand) !== Op.Undefined) return operand;
    const type = fn.type(operand);
    const isWide = sizeOf(type, fn.target) > 8;
    return fn.fromBits(type, isWide ? (POISON_BITS << 64n) | POISON_BITS : POISON_BITS);
  });
}

class FunctionChecker {
  private readonly fn: Func;
  private readonly frame: Frame;
  private readonly taints: Taints;
  private readonly demands: Demands;
  private readonly known: KnownAccesses;
  private readonly accesses: AccessChecker;
  private readonly calls: CallChecker;
  /** What follows the entry or the latest call, once all of its values are there. */
  private postlude: (() => void) | null = null;

  constructor(
    private readonly context: FunctionContext,
    private readonly emitter: Emitter,
    { statics, callees }: ModuleParts,
    private readonly aggregates: Aggregates,
    private readonly aligned: ReadonlySet<Value>,
  ) {
    const { fn, graph } = context;
    this.fn = fn;
    this.frame = new Frame(emitter, graph);
    const { frame } = this;
    const dominators = graph.dominators();
    const useCounts = countUses(fn, graph.blocks());
    const taints = new Taints(emitter, dominators);
    taints.addParameters(graph.blocks());
    this.taints = taints;
    this.demands = new Demands(fn, useCounts);
    this.known = new KnownAccesses(fn, graph);
    const accesses = new AccessChecker(emitter, taints, frame, statics, this.known, dominators);
    this.accesses = accesses;
    this.calls = new CallChecker(emitter, taints, frame, accesses, aggregates, callees, useCounts);
  }

  run(): void {
    const { fn } = this;
    const blocks = this.context.graph.dominators().treeOrder;
    const holder = fn.addBlock();
    this.postlude = () => {
      this.calls.enter();
      this.frame.enter(ENTRY);
    };
    for (const block of blocks) this.rebuild(block, holder);
    this.frame.finish();
  }

  /** The block's terminator and edges wait in `holder` meanwhile. */
  private rebuild(block: Block, holder: Block): void {
    const { fn, emitter, taints } = this;
    const { builder } = emitter;
    const instructions: Value[] = [];
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      instructions.push(inst);
    }
    const terminator = fn.terminator(block);
    const lastBeforeEnd = fn.previous(terminator);
    const lastOfEra = instructions.findLast((inst) => endsEra(fn.op(inst)));
    if (taints.isTracking) this.demands.survey(instructions);
    taints.block = block;
    this.known.enter(block);
    this.accesses.enter(block);
    fn.moveTail(terminator, holder);
    fn.removeBlock(block);
    builder.atEnd(block);
    emitter.moveTo(
      block === ENTRY ? emitter.module.globals[fn.global].position : fn.position(instructions[0]),
    );
    if (block !== ENTRY) this.frame.enter(block);
    for (const inst of instructions) {
      const op = fn.op(inst);
      const isRaw = this.aggregates.rawAccesses.has(inst);
      if (op !== Op.Result && !(isRaw && op === Op.Load)) {
        this.postlude?.();
        this.postlude = null;
        emitter.moveTo(fn.position(inst));
      }
      fn.setPosition(inst, builder.position);
      if (inst === terminator) this.checkTerminator(inst, lastBeforeEnd);
      else if (isRaw || this.check(inst)) fn.insert(inst, builder.block, NO_VALUE);
      if (endsEra(op)) this.known.endEra(inst === lastOfEra);
    }
    taints.addArguments(holder);
    fn.moveTail(terminator, builder.block);
  }

  /** Emits what precedes an instruction, and says whether the instruction stays. */
  private check(inst: Value): boolean {
    const { fn, emitter, accesses, taints, calls } = this;
    const op = fn.op(inst);
    switch (op) {
      case Op.Load:
      case Op.Store:
        if (op === Op.Load) accesses.checkLoad(inst, this.demands.of(inst));
        else accesses.checkStore(inst);
        if (emitter.has(Check.Alignment) && this.aligned.has(inst)) accesses.checkAlignment(inst);
        return true;
      case Op.Copy:
      case Op.Fill:
        accesses.checkCopyOrFill(inst);
        return true;
      case Op.Forget: {
        const variable = this.frame.variables.get(fn.first(inst));
        if (variable !== undefined && taints.isTracking) this.frame.open(variable);
        return variable === undefined;
      }
      case Op.AtomicLoad:
      case Op.AtomicStore:
      case Op.AtomicModify:
      case Op.AtomicCompareExchange:
        accesses.checkAtomic(inst);
        return true;
      case Op.VaStart:
        calls.entrust([fn.first(inst)]);
        return true;
      case Op.VaArg:
      case Op.Assembly:
        calls.entrust(fn.arguments(inst));
        return true;
      case Op.Call:
        this.postlude = calls.prepare(inst);
        return true;
      default:
        if (op === Op.StackAllocate) taints.require(fn.first(inst));
        if (!hasTrait(op, Trait.Pure)) return !this.frame.takeOver(inst);
        checkOperation(emitter, taints, inst);
        taints.propagate(inst);
        return true;
    }
  }

  private checkTerminator(inst: Value, previous: Value): void {
    const { fn, emitter, taints } = this;
    switch (fn.op(inst)) {
      case Op.Branch:
        taints.requireCondition(fn.first(inst));
        break;
      case Op.Switch:
        taints.require(fn.first(inst));
        break;
      case Op.Return:
        if (!isRequiredTailCall(fn, previous)) this.calls.leave(inst);
        break;
      case Op.Unreachable: {
        const callee =
          fn.op(previous) === Op.Call ? directCallee(emitter.module, fn, previous) : null;
        if (!emitter.has(Check.Unreachable) || callee?.has(Attribute.NoReturn)) break;
        emitter.call("unreachable", Routine.Reports, [emitter.site()]);
        break;
      }
    }
  }
}
