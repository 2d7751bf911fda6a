/** What inference keeps for one function. Each function is analysed once for all its callers. */
import { Graph } from "../../../ir/analysis/graph.ts";
import type { Dynamic } from "../../../ir/dynamic.ts";
import type { Func } from "../../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { ScriptFunction } from "../program.ts";
import type { ClassPlan } from "./classes.ts";
import type { Condition } from "./narrow.ts";
import { type Task, type Thing, Variable } from "./things.ts";

export class Flow {
  readonly graph: Graph;
  /** By block; there is one once the block is found to be reachable. */
  readonly tasks: (Task | undefined)[];
  readonly takenEdges: Uint8Array;
  readonly result = new Variable();
  /** The arguments in its trailing list: all together, and one by one. */
  readonly trailing = new Variable();
  readonly listed: Variable[] = [];
  /** Whether inference follows that list; known once it is first called. */
  followsList: boolean | undefined;
  /** The reads of boxes whose values are tested for the hole; made when first wanted. */
  checkedReads: Set<Value> | undefined;
  readonly captures: Variable[] = [];
  /** The things that its instructions make, by instruction and purpose. */
  readonly things = new Map<string, Thing>();
  /** The branches that say something of a value, by value; made when first wanted. */
  conditions: Map<Value, Condition[]> | undefined;
  /** The thing that stands for its closures. */
  closure: Thing | undefined;
  /** Its closure is made at most once. */
  hasOneClosure = false;
  /** That, and it captures nothing, so that it can be laid out in the executable. */
  hasStaticClosure = false;
  /** For the constructor of a class that is made at most once. */
  plan: ClassPlan | undefined;
  /** Predictions: the `prototype` that an ordinary function is born with, and what `new` makes with no plan. */
  firstPrototype: Thing | undefined;
  offspring: Thing | undefined;
  /** The blocks that are known or predicted to call it. */
  readonly callers = new Set<Task>();
  /** It is called through its entry, and not only directly. */
  isEntered = false;
  runsOnce = false;
  private readonly variables: (Variable | undefined)[];

  constructor(
    readonly fn: Func,
    /** Undefined unless JavaScript can call it. */
    readonly script: ScriptFunction | undefined,
  ) {
    this.graph = new Graph(fn);
    this.tasks = new Array(fn.blockCount);
    this.takenEdges = new Uint8Array(fn.edgeCount);
    this.variables = new Array(fn.valueCount);
  }

  variable(value: Value): Variable {
    const { fn } = this;
    this.variables[value] ??= new Variable(
      fn.op(value) === Op.Parameter &&
        (fn.blockOf(value) === ENTRY || this.graph.order().headsCycle(fn.blockOf(value))),
    );
    return this.variables[value];
  }

  capture(index: number): Variable {
    this.captures[index] ??= new Variable();
    return this.captures[index];
  }

  isInLoop(block: Block): boolean {
    return this.graph.cycles().depth(block) > 0;
  }

  /** Whether the instruction is run at most once in the life of the program. */
  isOnce(inst: Value): boolean {
    return this.runsOnce && !this.isInLoop(this.fn.blockOf(inst));
  }
}

/** The dynamic operation that gives a value, or `NO_VALUE`. */
export function operationBehind(fn: Func, value: Value): Value {
  const inst = fn.op(value) === Op.Result && fn.immediate(value) === 0 ? fn.first(value) : value;
  return fn.op(inst) === Op.Dynamic ? inst : NO_VALUE;
}

export function isOperation(fn: Func, inst: Value, operation: Dynamic): boolean {
  return fn.op(inst) === Op.Dynamic && fn.immediate(inst) === operation;
}

/** One of the results of an instruction that has several, or `NO_VALUE` if it is unused. */
export function resultOf(fn: Func, inst: Value, index: number): Value {
  for (let next = fn.next(inst); fn.op(next) === Op.Result; next = fn.next(next)) {
    if (fn.immediate(next) === index) return next;
  }
  return NO_VALUE;
}

/** The value that a dynamic operation gives. */
export function givenValue(fn: Func, inst: Value): Value {
  return fn.type(inst) === Type.Void ? resultOf(fn, inst, 0) : inst;
}

export function forEachInstruction(flow: Flow, visit: (inst: Value) => void): void {
  const { fn } = flow;
  for (const block of flow.graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst))
      visit(inst);
  }
}

/** Visits each use. That by an edge comes with the parameter that it feeds, and its source block. */
export function forEachUse(
  flow: Flow,
  visit: (value: Value, user: Value, index: number) => void,
): void {
  const { fn } = flow;
  forEachInstruction(flow, (inst) => {
    for (let index = 0; index < fn.operandCount(inst); index++)
      visit(fn.operand(inst, index), inst, index);
  });
  for (const block of flow.graph.blocks()) {
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = 0; index < fn.edgeArgumentCount(edge); index++) {
        visit(fn.edgeArgument(edge, index), fn.parameter(fn.edgeTarget(edge), index), block);
      }
    }
  }
}

export function isNormalReturn(fn: Func, inst: Value): boolean {
  if (fn.op(inst) !== Op.Return) return false;
  return (
    fn.argumentCount(inst) === 0 || !fn.isInteger(fn.argument(inst, fn.argumentCount(inst) - 1), 1)
  );
}
