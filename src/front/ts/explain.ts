/**
 * `quern check --explain`: says which functions keep operations that inference could not prove, and why. It
 * follows the doubtful operand of one such operation back to where its type was lost.
 */
import { Dynamic } from "../../ir/dynamic.ts";
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import type { Diagnostics } from "../../source/diagnostics.ts";
import { NO_POSITION, type Position } from "../../source/source-map.ts";
import type { Image } from "./image/image.ts";
import { type Analysis, infer } from "./infer/analysis.ts";
import { type Flow, forEachInstruction, operationBehind } from "./infer/flow.ts";
import { Form, type Thing } from "./infer/things.ts";
import { isOnly, Kind, mayBe, type ValueType } from "./infer/value-type.ts";
import { BodyParameter, type ScriptProgram } from "./program.ts";
import { buildSsa } from "./specialise/specialise.ts";

const GENERIC_WARNING = "generic";
const MOST_STEPS = 6;
const KIND_NAMES: readonly (readonly [Kind, string])[] = [
  [Kind.Number, "a number"],
  [Kind.String, "a string"],
  [Kind.Boolean, "a boolean"],
  [Kind.Undefined, "undefined"],
  [Kind.Null, "null"],
  [Kind.BigInt, "a BigInt"],
  [Kind.Symbol, "a symbol"],
];

/** An operation, and the operand that keeps it generic. */
interface Doubt {
  readonly inst: Value;
  readonly operand: Value;
  readonly type: ValueType;
  readonly message: string;
}

function describeType(type: ValueType): string {
  if (mayBe(type, Kind.Foreign)) return mayBe(type, Kind.Symbol) ? "anything" : "an unknown object";
  const names = KIND_NAMES.filter(([kind]) => mayBe(type, kind)).map(([, name]) => name);
  return [...names, ...(type.things.length > 0 ? ["an object"] : [])].join(" or ");
}

function findWild({ things }: ValueType): Thing | undefined {
  return things.find(({ isWild, form }) => isWild && form !== Form.Closure);
}

class Explainer {
  constructor(
    private readonly analysis: Analysis,
    private readonly flow: Flow,
    private readonly diagnostics: Diagnostics,
  ) {}

  explain(): void {
    const { flow, diagnostics } = this;
    const { fn } = flow;
    const doubts: Doubt[] = [];
    forEachInstruction(flow, (inst) => {
      const isReached = flow.tasks[fn.blockOf(inst)] !== undefined;
      if (fn.op(inst) !== Op.Dynamic || !isReached || flow.isOnce(inst)) return;
      const doubt = fn.position(inst) === NO_POSITION ? undefined : this.doubtAbout(inst);
      if (doubt !== undefined) doubts.push(doubt);
    });
    const worst = doubts.find(({ inst }) => flow.isInLoop(fn.blockOf(inst))) ?? doubts.at(0);
    if (worst === undefined) return;
    const subject =
      flow.script === undefined ? "the top level" : `'${flow.script.name || "(anonymous)"}'`;
    const count =
      doubts.length === 1 ? "1 generic operation" : `${doubts.length} generic operations`;
    const message = `${subject} has ${count}; here, ${worst.message}`;
    diagnostics.warning(GENERIC_WARNING, fn.position(worst.inst), message, "named");
    this.trace(worst);
  }

  private typeOf(value: Value, user: Value): ValueType {
    return this.analysis.typeAt(this.flow, value, this.flow.fn.blockOf(user));
  }

  private doubtAbout(inst: Value): Doubt | undefined {
    const { fn } = this.flow;
    const operation: Dynamic = fn.immediate(inst);
    const operands = fn.arguments(inst);
    const about = (operand: Value, subject: string): Doubt => {
      const type = this.typeOf(operand, inst);
      const isWild = !mayBe(type, Kind.Foreign) && subject !== "an operand";
      const message = `${subject} may ${isWild ? "have any shape" : `be ${describeType(type)}`}`;
      return { inst, operand, type, message };
    };
    const first = this.typeOf(operands[0] ?? NO_VALUE, inst);
    switch (operation) {
      case Dynamic.Get:
      case Dynamic.Set:
      case Dynamic.SetSloppy:
      case Dynamic.StartIteration:
        return mayBe(first, Kind.Foreign) || findWild(first)
          ? about(operands[0], "the object")
          : undefined;
      case Dynamic.Call:
      case Dynamic.TailCall:
      case Dynamic.Construct:
        return mayBe(first, Kind.Foreign) ? about(operands[0], "the function called") : undefined;
      default: {
        const isOrdering = operation >= Dynamic.Less && operation <= Dynamic.GreaterOrEqual;
        if (operation > Dynamic.Decrement && !isOrdering) return undefined;
        const types = operands.map((operand) => this.typeOf(operand, inst));
        const takesText = isOrdering || operation === Dynamic.Add;
        if (takesText && types.some((type) => isOnly(type, Kind.String))) return undefined;
        if (types.every((type) => isOnly(type, Kind.BigInt))) return undefined;
        const index = types.findIndex((type) => !isOnly(type, Kind.Plain));
        return index < 0 ? undefined : about(operands[index], "an operand");
      }
    }
  }

  private note(position: Position, message: string): void {
    if (position !== NO_POSITION) this.diagnostics.note(position, message);
  }

  /** Follows a doubt back through the operations that it came of. */
  private trace(start: Doubt): void {
    const { fn } = this.flow;
    let doubt: Doubt | undefined = start;
    for (let step = 0; doubt !== undefined && step < MOST_STEPS; step++) {
      const wild = mayBe(doubt.type, Kind.Foreign) ? undefined : findWild(doubt.type);
      if (wild !== undefined) {
        this.traceWild(wild);
        return;
      }
      const origin = this.originOf(doubt);
      const source = operationBehind(fn, origin);
      if (source === NO_VALUE) {
        if (fn.op(origin) === Op.Parameter) this.traceParameter(origin, doubt.type);
        return;
      }
      doubt = this.doubtAbout(source);
      if (doubt === undefined) this.traceResult(source);
      else this.note(fn.position(source), `it comes from here, where ${doubt.message}`);
    }
  }

  /** Looks through the places where branches meet, to a value that brings the doubt. */
  private originOf({ operand, type }: Doubt): Value {
    const { analysis, flow } = this;
    const { fn } = flow;
    const values = new Set([operand]);
    for (const value of values) {
      const block = fn.op(value) === Op.Parameter ? fn.blockOf(value) : ENTRY;
      if (block === ENTRY) return value;
      const index = fn.parameters(block).indexOf(value);
      for (const source of flow.graph.blocks()) {
        for (let way = 0; way < fn.successorCount(source); way++) {
          const edge = fn.edge(source, way);
          if (fn.edgeTarget(edge) !== block || !analysis.isTaken(flow, edge)) continue;
          const given = fn.edgeArgument(edge, index);
          if (mayBe(analysis.unnarrowedType(flow, given), type.kinds & ~Kind.Plain))
            values.add(given);
        }
      }
    }
    return NO_VALUE;
  }

  private traceParameter(parameter: Value, type: ValueType): void {
    const { fn, closure } = this.flow;
    const index = fn.parameters(ENTRY).indexOf(parameter);
    const name =
      index === BodyParameter.This ? "'this'" : `parameter ${index - BodyParameter.FirstNamed + 1}`;
    if (closure?.isEscaped === true) {
      this.note(
        closure.escapedAt,
        `it is ${name}, and from here on unknown code may call the function`,
      );
    } else {
      const { position } = this.analysis.image.module.globals[fn.global];
      this.note(
        position,
        `it is ${name}, for which the callers between them pass ${describeType(type)}`,
      );
    }
  }

  private traceResult(source: Value): void {
    const { fn } = this.flow;
    const operation: Dynamic = fn.immediate(source);
    const position = fn.position(source);
    if (operation === Dynamic.Get) {
      const escaped = this.typeOf(fn.argument(source, 0), source).things.find(
        ({ isEscaped }) => isEscaped,
      );
      this.note(position, "it is read from a property that may hold such a value");
      this.note(
        escaped?.escapedAt ?? NO_POSITION,
        "from here on, unknown code may assign to that object",
      );
    } else if (operation === Dynamic.ReadBox || operation === Dynamic.Captured) {
      this.note(position, "it is an outer variable that may be given such a value");
    } else {
      this.note(position, "it is what this gives");
    }
  }

  private traceWild({ wildAt, escapedAt }: Thing): void {
    const { chaosAt, isChaotic } = this.analysis;
    if (!isChaotic || wildAt !== chaosAt) {
      this.note(wildAt, "its properties may be added, deleted or redefined here");
      return;
    }
    this.note(escapedAt, "it is handed to unknown code here");
    this.note(chaosAt, "and this may change any object that such code holds");
  }
}

export function explain(program: ScriptProgram, image: Image, diagnostics: Diagnostics): void {
  if (!diagnostics.mayWarn(GENERIC_WARNING, "named")) return;
  buildSsa(program);
  const analysis = infer(program, image, true);
  if (!analysis.isSolved) {
    const message =
      "nothing was inferred: the program is too tangled, or other code can reach into it";
    diagnostics.warning(GENERIC_WARNING, NO_POSITION, message, "named");
    return;
  }
  for (const flow of analysis.flows.values()) {
    if (analysis.isReached(flow)) new Explainer(analysis, flow, diagnostics).explain();
  }
}
