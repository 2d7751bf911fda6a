/**
 * Whole-program inference: an abstract interpretation of the dynamic operations, from `js.main`,
 * that finds for each value the primitives and things it can be. What it finds is proved; no
 * annotation is read. It has a budget linear in the program, past which nothing is assumed.
 */
import { Dynamic, dynamicInfo } from "../../../ir/dynamic.ts";
import { type Block, type Edge, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { type Image, KeyReach } from "../image/image.ts";
import {
  BodyParameter,
  FunctionKind,
  globalsOf,
  type ProgramPart,
  type ScriptProgram,
} from "../program.ts";
import { BuiltIns } from "./built-ins.ts";
import { Flow, givenValue, resultOf } from "./flow.ts";
import { isNegation, narrow, narrowByEquality } from "./narrow.ts";
import { markSingleRuns } from "./once.ts";
import { evaluateOperation } from "./operations.ts";
import { isUntouched } from "./properties.ts";
import { evaluateRuntimeCall, usesBigInt } from "./runtime-calls.ts";
import { type FieldKey, Form, Group, Task, type Thing, type Variable } from "./things.ts";
import {
  ARRAY_SORT,
  BOOLEAN,
  FOREIGN,
  isEmpty,
  Kind,
  LIKELY_INTEGER,
  mayBe,
  NOTHING,
  ofKinds,
  ofThing,
  outcomes,
  UINT32,
  UNKNOWN,
  type ValueType,
  without,
} from "./value-type.ts";
import { World } from "./world.ts";

/** How many times, on average, each block may be looked at. */
const VISITS_PER_BLOCK = 60;
const LEAST_BUDGET = 20_000;

/** What earlier runs have shown. It changes only what is expected, and never what is proved. */
export interface Experience {
  wasWhole(flow: Flow, inst: Value): boolean;
}

/** With `isWanted` false, or if the budget runs out, every value is unknown. */
export function infer(
  program: ScriptProgram,
  image: Image,
  isWanted: boolean,
  experience?: Experience,
): Analysis {
  if (isWanted && !program.isOpenWorld) {
    const analysis = new Analysis(program, image, experience);
    if (analysis.run()) return analysis;
  }
  return new Analysis(program, image);
}

export class Analysis extends World {
  /** By the number of the function's global. */
  readonly flows = new Map<number, Flow>();
  readonly builtIns: BuiltIns;
  readonly hasBigInt: boolean;
  /** Whether the types are known. Until then, and if they never are, each is `UNKNOWN`. */
  isSolved = false;
  keyReach = KeyReach.Named;

  /** The instruction being evaluated, which names any things that it makes. */
  private site = NO_VALUE;
  private readonly heirs = new Map<string, Thing>();

  constructor(
    private readonly program: ScriptProgram,
    image: Image,
    private readonly experience?: Experience,
  ) {
    super(image);
    const scripts = new Map(program.functions.map((script) => [script.body.id, script]));
    for (const { id, body } of globalsOf(program)) {
      if (body !== null) this.flows.set(id, new Flow(body, scripts.get(id)));
    }
    this.builtIns = new BuiltIns(this);
    this.hasBigInt = program.isOpenWorld || program.part !== undefined || usesBigInt(this);
    markSingleRuns(this);
  }

  /** Returns false if it gave up. */
  run(): boolean {
    if (this.program.part !== undefined) this.admitOtherParts(this.program.part);
    let blockCount = 0;
    for (const flow of this.flows.values()) {
      blockCount += flow.fn.blockCount;
      if (flow.script === undefined) this.release(flow);
    }
    const budget = LEAST_BUDGET + blockCount * VISITS_PER_BLOCK;
    this.isSolved = this.solve(
      budget,
      (task) => this.evaluateBlock(task),
      () => {
        this.settleEscapes();
        if (this.isIdle) this.startGuessingByName();
      },
    );
    if (this.isChaotic)
      this.reachKeys(this.global.isEscaped ? KeyReach.Everything : KeyReach.Unknown);
    return this.isSolved;
  }

  /** The rest of the program is foreign code that may have done anything. */
  private admitOtherParts({ exported, imported }: ProgramPart): void {
    this.escapeThing(this.global);
    this.startChaos();
    this.write(this.looseConstructors, FOREIGN);
    const contentsOf = (id: number): Variable =>
      this.fieldOf(this.typeOfConstant({ id }).things[0], Group.Elements);
    for (const id of [...exported, ...imported]) this.expose(contentsOf(id));
    for (const id of imported) this.write(contentsOf(id), UNKNOWN);
  }

  // What was found

  isReached(flow: Flow): boolean {
    return !this.isSolved || flow.tasks[ENTRY] !== undefined;
  }

  isTaken(flow: Flow, edge: Edge): boolean {
    return !this.isSolved || flow.takenEdges[edge] === 1;
  }

  /** The type of a value where a block uses it, or where the edge `leaving` that block does. */
  typeAt(flow: Flow, value: Value, block: Block, leaving?: Edge): ValueType {
    const type = this.unnarrowedType(flow, value);
    const isNarrowable = (this.isSolved || this.task !== null) && flow.fn.type(value) === Type.Ref;
    return isNarrowable ? narrow(this, flow, value, type, block, leaving) : type;
  }

  unnarrowedType(flow: Flow, value: Value): ValueType {
    const { fn } = flow;
    const isRef = fn.type(value) === Type.Ref;
    if (fn.isConstant(value) || fn.op(value) === Op.CellOf) {
      if (!isRef)
        return fn.isSmallInteger(value)
          ? ofKinds(fn.low(value) === 0 ? Kind.False : Kind.True)
          : BOOLEAN;
      const constant = this.image.constantOf(fn, value);
      const isFollowed = this.isSolved || this.task !== null || typeof constant?.value !== "object";
      return constant !== undefined && (isFollowed || constant.value === null)
        ? this.typeOfConstant(constant.value)
        : UNKNOWN;
    }
    if (!this.isSolved && this.task === null) return isRef ? UNKNOWN : BOOLEAN;
    return this.read(flow.variable(value));
  }

  // For the evaluation of operations

  reachKeys(reach: KeyReach): void {
    this.keyReach = Math.max(this.keyReach, reach);
  }

  /** The thing of this form that the current instruction makes; `purpose` tells two apart. */
  thingHere(form: Form, prototype: () => ValueType, purpose = ""): Thing {
    const { flow } = this.task as Task;
    const key = `${this.site} ${form} ${purpose}`;
    let thing = flow.things.get(key);
    if (thing === undefined) {
      thing = this.makeThing(form, prototype());
      flow.things.set(key, thing);
    }
    return thing;
  }

  arrayHere(purpose = ""): Thing {
    const prototype = (): ValueType => ofThing(this.runtimeThing("ArrayPrototype"));
    const array = this.thingHere(Form.Array, prototype, purpose);
    array.sort = ARRAY_SORT;
    return array;
  }

  noteCall(callee: Flow): void {
    if (this.task !== null) callee.callers.add(this.task);
  }

  /** An empty object under a built-in prototype, to look things up as a primitive does. */
  heirOf(prototypeName: string): Thing {
    let heir = this.heirs.get(prototypeName);
    if (heir === undefined) {
      heir = this.makeThing(Form.Object, ofThing(this.runtimeThing(prototypeName)));
      this.heirs.set(prototypeName, heir);
    }
    return heir;
  }

  protected override predictedMember(key: FieldKey): ValueType {
    return key === "length" ? UINT32 : this.builtIns.predictedMethod(key);
  }

  /** Whether `instanceof` with this thing on the right only walks the prototype chain. */
  hasOrdinaryInstanceTest(maker: Thing): boolean {
    return maker.flow !== undefined && isUntouched(this, maker, [Group.Symbols]);
  }

  reach(flow: Flow, block: Block): void {
    if (flow.tasks[block] !== undefined) return;
    const task = new Task(flow, block);
    flow.tasks[block] = task;
    this.schedule(task);
  }

  protected override release(flow: Flow): void {
    const { fn, script, plan } = flow;
    const types = fn
      .parameters(ENTRY)
      .map((value) => (fn.type(value) === Type.Ref ? UNKNOWN : BOOLEAN));
    if (script !== undefined) {
      types[BodyParameter.Callee] = ofThing(flow.closure as Thing);
      const isDerived = script.kind === FunctionKind.DerivedConstructor;
      if (isDerived || script.kind === FunctionKind.BaseConstructor) {
        const generic = isDerived ? ofKinds(Kind.Hole) : FOREIGN;
        const planned = plan === undefined ? NOTHING : ofThing(plan.instance);
        this.escape(planned);
        types[BodyParameter.This] = this.join(generic, planned);
      }
    }
    for (const [index, type] of types.entries())
      this.write(flow.variable(fn.parameter(ENTRY, index)), type);
    this.write(flow.trailing, UNKNOWN);
    flow.isEntered = true;
    this.expose(flow.result);
    this.reach(flow, ENTRY);
  }

  /** For a class that turns out to have a plan after it has escaped. */
  releaseAgain(flow: Flow): void {
    if (flow.closure?.isEscaped) this.release(flow);
  }

  protected override isReflective(thing: Thing): boolean {
    return this.builtIns.isReflective(thing);
  }

  // Blocks

  private evaluateBlock({ flow, block }: Task): void {
    const { fn } = flow;
    const terminator = fn.terminator(block);
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.Result || op === Op.CellOf) continue;
      const operands: ValueType[] = [];
      for (let index = 0; index < fn.operandCount(inst); index++) {
        operands.push(this.typeAt(flow, fn.operand(inst, index), block));
      }
      if (operands.some(isEmpty)) return;
      this.site = inst;
      this.cause = fn.position(inst) || this.cause;
      if (inst === terminator) this.evaluateTerminator(flow, block, operands);
      else if (op === Op.Dynamic) this.evaluateDynamic(flow, inst, operands);
      else this.evaluatePlain(flow, inst, operands);
    }
  }

  private evaluateDynamic(flow: Flow, inst: Value, operands: readonly ValueType[]): void {
    const { fn } = flow;
    const operation: Dynamic = fn.immediate(inst);
    let type = evaluateOperation(this, flow, inst, operands);
    // One caller's fraction would otherwise turn all the arithmetic after it into that of doubles.
    if (mayBe(type, Kind.Double) && this.experience?.wasWhole(flow, inst))
      type = this.join(without(type, Kind.Double), LIKELY_INTEGER);
    const value = givenValue(fn, inst);
    if (value !== NO_VALUE) this.write(flow.variable(value), type);
    const status = dynamicInfo(operation).throws ? resultOf(fn, inst, 1) : NO_VALUE;
    if (status === NO_VALUE) return;
    const cannotThrow = operation === Dynamic.CheckInitialized && !mayBe(operands[0], Kind.Hole);

    this.write(flow.variable(status), outcomes(!cannotThrow, !isEmpty(type)));
  }

  private evaluatePlain(flow: Flow, inst: Value, operands: readonly ValueType[]): void {
    const { fn } = flow;
    const op = fn.op(inst);
    let given = UNKNOWN;
    if (op === Op.Call) {
      given = evaluateRuntimeCall(this, flow, inst, operands.slice(1));
    } else if (op === Op.Select) {
      given = this.join(operands[1], operands[2]);
    } else if (op !== Op.Eq && op !== Op.Ne) {
      for (const type of operands) this.escape(type);
    }
    this.write(
      flow.variable(inst),
      fn.type(inst) === Type.Ref ? given : this.flagOf(flow, inst, operands),
    );
    for (let result = fn.next(inst); fn.op(result) === Op.Result; result = fn.next(result)) {
      this.write(flow.variable(result), fn.type(result) === Type.Ref ? given : BOOLEAN);
    }
  }

  /** Any value that is no `ref` counts as a boolean, which lets branches be decided. */
  private flagOf({ fn }: Flow, inst: Value, operands: readonly ValueType[]): ValueType {
    const op = fn.op(inst);

    if (isNegation(fn, inst))
      return outcomes(mayBe(operands[0], Kind.False), mayBe(operands[0], Kind.True));
    if ((op !== Op.Eq && op !== Op.Ne) || fn.type(fn.first(inst)) !== Type.Ref) return BOOLEAN;
    const [left, right] = operands;
    if (mayBe(right, Kind.Number | Kind.String)) return BOOLEAN;
    const [maySame, mayDiffer] = [true, false].map(
      (holds) => !isEmpty(narrowByEquality(left, right, holds)),
    );
    return op === Op.Eq ? outcomes(maySame, mayDiffer) : outcomes(mayDiffer, maySame);
  }

  private evaluateTerminator(flow: Flow, block: Block, operands: readonly ValueType[]): void {
    const { fn } = flow;
    const op = fn.op(fn.terminator(block));
    if (op === Op.Return) {
      const hasThrown = operands.length === 2 && !mayBe(operands[1], Kind.False);
      if (operands.length > 0 && !hasThrown) this.write(flow.result, operands[0]);
      return;
    }
    for (let way = 0; way < fn.successorCount(block); way++) {
      if (op === Op.Branch && !mayBe(operands[0], way === 0 ? Kind.True : Kind.False)) continue;
      const edge = fn.edge(block, way);
      const target = fn.edgeTarget(edge);
      flow.takenEdges[edge] = 1;
      for (const [index, value] of fn.edgeArguments(edge).entries()) {
        const type =
          fn.op(value) === Op.Undefined ? NOTHING : this.typeAt(flow, value, block, edge);
        this.write(flow.variable(fn.parameter(target, index)), type);
      }
      this.reach(flow, target);
    }
  }
}
