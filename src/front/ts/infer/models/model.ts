/** A model says what a built-in function does to the abstract heap, and what it gives. */
import type { Analysis } from "../analysis.ts";
import { callValue } from "../calls.ts";
import { isUntouched } from "../properties.ts";
import { type FieldKey, type Form, Group, type Thing } from "../things.ts";
import { isEmpty, NOTHING, restrict, UNDEFINED, type ValueType } from "../value-type.ts";

export interface BuiltInCall {
  readonly analysis: Analysis;
  readonly receiver: ValueType;
  readonly values: readonly ValueType[];
  readonly isNew: boolean;
  /** Treats the call as foreign, for all its receivers or for some, and gives `UNKNOWN`. */
  foreign(receiver?: ValueType): ValueType;
  /** For a call that only converts or shows what it is given. */
  convert(): void;
}

export type Model = (call: BuiltInCall) => ValueType;
export type Models = Readonly<Record<string, Model>>;
export type Method = (call: BuiltInCall, self: Thing) => ValueType;

/** Through these, a program can take part in what a built-in method does. */
const HOOKS: readonly FieldKey[] = ["constructor", Group.Symbols];

function hasUsualSpecies(analysis: Analysis, maker: string): boolean {
  return analysis.builtIns.typeAtPath(maker).things.every((thing) => {
    analysis.read(thing.state);
    return !thing.isWild && !thing.prototype.type.things.some(({ isWild }) => isWild);
  });
}

/** Models of a prototype's methods, for the receivers that have one form and no hooks. */
export function methodsOf(
  owner: string,
  form: Form,
  methods: Readonly<Record<string, Method>>,
): Models {
  const entries = Object.entries(methods).flatMap(([names, method]) => {
    const model: Model = (call) => {
      const { analysis, receiver } = call;
      const plain = receiver.things.filter(
        (thing) =>
          thing.form === form &&
          isUntouched(analysis, thing, HOOKS) &&
          hasUsualSpecies(analysis, thing.variety || owner),
      );
      const others = restrict(
        receiver,
        ~0,
        receiver.things.filter((thing) => !plain.includes(thing)),
      );
      // For the others of that form, the model still predicts.
      const results = receiver.things
        .filter((thing) => thing.form === form)
        .map((thing) => {
          const result = method(call, thing);
          if (!plain.includes(thing)) analysis.escape(result);
          return result;
        });
      return analysis.joinAll([...results, isEmpty(others) ? NOTHING : call.foreign(others)]);
    };
    return names.split(" ").map((name) => [`${owner}.prototype.${name}`, model]);
  });
  return Object.fromEntries(entries);
}

/** The same model for several paths that share a start. */
export function sharing(start: string, names: string, model: Model): Models {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`${start}${name}`, model]));
}

/** A function that converts what it is given, and whose result is known. */
export function giving(result: ValueType): Model {
  return (call) => {
    call.convert();
    return result;
  };
}

export function argument({ values }: BuiltInCall, index: number): ValueType {
  return values[index] ?? UNDEFINED;
}

/** The arguments from `start` on are converted to primitives. */
export function convertArguments(
  { analysis, values }: BuiltInCall,
  start = 0,
  end = values.length,
): void {
  for (const type of values.slice(start, end)) analysis.convert(type);
}

/** Calls the first argument, with the second as its receiver. */
export function callBack(call: BuiltInCall, values: readonly ValueType[]): ValueType {
  if (values.some(isEmpty)) return NOTHING;
  return callValue(call.analysis, argument(call, 0), argument(call, 1), values);
}

/** Treats the call as foreign, with a prediction of what it gives. */
export function predicting(call: BuiltInCall, result: ValueType): ValueType {
  call.analysis.escape(result);
  return call.analysis.join(call.foreign(), result);
}
