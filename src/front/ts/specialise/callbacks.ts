/**
 * The methods of arrays that call a function for each item. Where that function is known, the
 * method's loop is written out at the call, so that the function is called directly and can inline.
 * The loop is right for any receiver: the runtime's inline steps have the short cuts for arrays.
 */
import { type Block, ENTRY, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { FIRST_ARGUMENT } from "../infer/calls.ts";
import type { Flow } from "../infer/flow.ts";
import { Form } from "../infer/things.ts";
import { FOREIGN, onlyThing, UINT32, UNKNOWN } from "../infer/value-type.ts";
import { BodyParameter, type ScriptFunction } from "../program.ts";
import { invokeBody, undefinedOperand } from "./calls.ts";
import { directTargets } from "./conventions.ts";
import { type Emitter, Merge, type Operand } from "./emitter.ts";
import { representationOf } from "./representation.ts";
import { asResult, type Site } from "./site.ts";

/** One turn of the loop. `state` is what the last turn gave; this gives the next one's. */
type Turn = (item: Value, index: Value, state: Value) => Value;

interface Course {
  readonly skipsHoles?: boolean;
  readonly descends?: boolean;
  readonly initialState?: Value;
}

class ItemLoop {
  readonly emitter: Emitter;
  readonly values: readonly Operand[];
  readonly object: Value;
  readonly length: Value;

  constructor(
    readonly site: Site,
    private readonly callback: Flow,
    method: string,
  ) {
    const { emitter, operands } = site;
    const { type } = operands[2];
    const receiver = emitter.boxed(operands[2]);
    const isArray = type.kinds === 0 && type.things.every(({ form }) => form === Form.Array);
    this.emitter = emitter;
    this.values = operands.slice(FIRST_ARGUMENT);
    this.object = isArray
      ? receiver
      : emitter.callRuntime("arrayReceiver", [receiver, emitter.tagged(method)]);
    this.length = isArray
      ? emitter.loadField(receiver, "JSArray", "length")
      : emitter.callRuntime("lengthOf", [this.object]);
    emitter.statics.noteDirectCall(site.flow, callback);
  }

  /** Leaves the emitter after the last turn, and gives the last state. */
  run({ skipsHoles = false, descends = false, initialState }: Course, turn: Turn): Value {
    const { emitter, length } = this;
    const { fn } = emitter;
    const first = initialState ?? emitter.int(0);
    const [header, skipped, end] = [fn.addBlock(), fn.addBlock(), fn.addBlock()];
    const done = fn.addParameter(header, Type.I64);
    const state = fn.addParameter(header, fn.type(first));
    emitter.jump(header, [emitter.int(0), first]);

    emitter.atEnd(header).guard(emitter.binary(Op.SLt, done, length), end);
    const next = emitter.withConstant(Op.Add, done, 1);
    const index = descends ? emitter.binary(Op.Sub, length, next) : done;
    const item = emitter.callRuntime("readItem", [this.object, index, emitter.flag(skipsHoles)]);
    emitter.expect(emitter.binary(Op.Ne, item, emitter.hole()), skipped);
    emitter.jump(header, [next, turn(item, index, state)]);
    emitter.atEnd(skipped).jump(header, [next, state]);
    emitter.atEnd(end);
    return state;
  }

  /** `total` goes before the usual arguments, and then there is no receiver to pass. */
  visit(item: Value, index: Value, total?: Operand): Operand {
    const { emitter, callback, values } = this;
    const leading = total === undefined ? [] : [total];
    const receiver = (total === undefined ? values[1] : undefined) ?? undefinedOperand(emitter);
    return invokeBody(emitter, callback, {
      callee: values[0],
      receiver,
      newTarget: undefinedOperand(emitter),
      values: [
        ...leading,
        this.asArgument(leading.length, item),
        { type: UINT32, value: index },
        { type: FOREIGN, value: this.object },
      ],
    });
  }

  /** Goes on only if the callback's verdict on the item is the one wanted. */
  guardVerdict(item: Value, index: Value, isWanted: boolean, otherwise: Block): void {
    const { emitter } = this;
    const verdict = this.visit(item, index);
    const isTrue =
      emitter.fn.type(verdict.value) === Type.I32
        ? verdict.value
        : emitter.callRuntime("toBoolean", [emitter.boxed(verdict)]);
    emitter.guard(isWanted ? isTrue : emitter.not(isTrue), otherwise);
  }

  /** Inference has followed the items into the parameter, so they have its type. */
  private asArgument(position: number, value: Value): Operand {
    const { callback } = this;
    if (position >= (callback.script as ScriptFunction).parameterCount)
      return { type: UNKNOWN, value };
    const parameter = callback.fn.parameter(ENTRY, BodyParameter.FirstNamed + position);
    return { type: this.emitter.analysis.unnarrowedType(callback, parameter), value };
  }
}

/** Gives the call's result, in the site's representation. */
type Method = (loop: ItemLoop) => Value;

const forEach: Method = (loop) => {
  loop.run({ skipsHoles: true }, (item, index, state) => {
    loop.visit(item, index);
    return state;
  });
  return asResult(loop.site, loop.emitter.tagged(undefined));
};

const map: Method = (loop) => {
  const { emitter } = loop;
  const result = emitter.callRuntime("speciesArray", [loop.object, loop.length]);
  loop.run({ skipsHoles: true }, (item, index, state) => {
    emitter.callRuntime("createItem", [result, index, emitter.boxed(loop.visit(item, index))]);
    return state;
  });
  return asResult(loop.site, result);
};

const filter: Method = (loop) => {
  const { emitter } = loop;
  const result = emitter.callRuntime("speciesArray", [loop.object, emitter.int(0)]);
  loop.run({ skipsHoles: true }, (item, index, kept) => {
    const keep = (dropped: Block): Value => {
      loop.guardVerdict(item, index, true, dropped);
      emitter.callRuntime("createItem", [result, kept, item]);
      return emitter.withConstant(Op.Add, kept, 1);
    };
    return emitter.withFallback(Type.I64, keep, () => kept);
  });
  return asResult(loop.site, result);
};

function reducing(descends: boolean): Method {
  return (loop) => {
    const { emitter, site } = loop;
    const representation = representationOf(site.result);
    const initialState = emitter.as(representation, loop.values[1]);
    const total = loop.run({ skipsHoles: true, descends, initialState }, (item, index, value) =>
      emitter.as(representation, loop.visit(item, index, { type: site.result, value })),
    );
    return asResult(site, total);
  };
}

/** What a search gives: whether it stopped, whether it did not, the item, or the index. */
enum Answer {
  Found,
  NotFound,
  Item,
  Index,
}

function searching(answer: Answer, descends = false): Method {
  return (loop) => {
    const { emitter, site } = loop;
    const givesTruth = answer <= Answer.NotFound;
    const merge = new Merge(emitter, site.representation);
    const answerWith = (item: Value, index: Value, isFound: boolean): void => {
      const truth = emitter.flag(isFound === (answer === Answer.Found));
      merge.arrive(asResult(site, givesTruth ? truth : answer === Answer.Item ? item : index));
    };
    loop.run({ skipsHoles: givesTruth, descends }, (item, index, state) => {
      const passed = emitter.fn.addBlock();
      loop.guardVerdict(item, index, answer !== Answer.NotFound, passed);
      answerWith(item, index, true);
      emitter.atEnd(passed);
      return state;
    });
    answerWith(emitter.tagged(undefined), emitter.int(-1), false);
    return merge.finish();
  };
}

const METHODS: Readonly<Record<string, Method>> = {
  forEach,
  map,
  filter,
  reduce: reducing(false),
  reduceRight: reducing(true),
  some: searching(Answer.Found),
  every: searching(Answer.NotFound),
  find: searching(Answer.Item),
  findLast: searching(Answer.Item, true),
  findIndex: searching(Answer.Index),
  findLastIndex: searching(Answer.Index, true),
};
const OWNER = "Array.prototype.";

/** What writes the loop for a call of the built-in at `path`, if that can be done. */
export function itemLoopFor(site: Site, path: string | undefined): (() => Value) | undefined {
  const name = path?.startsWith(OWNER) ? path.slice(OWNER.length) : "";
  const values = site.operands.slice(FIRST_ARGUMENT);
  if (!Object.hasOwn(METHODS, name) || values.length < (name.startsWith("reduce") ? 2 : 1))
    return undefined;
  const callback = onlyThing(values[0].type)?.flow;
  const { analysis } = site.emitter;
  if (callback === undefined || directTargets(values[0].type).length === 0) return undefined;
  if (!analysis.isReached(callback)) return undefined;
  return () => METHODS[name](new ItemLoop(site, callback, name));
}
