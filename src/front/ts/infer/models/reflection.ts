/** The built-ins that can do more to an object than read and assign its properties. */
import { KeyReach } from "../../image/image.ts";
import { callValue } from "../calls.ts";
import { ordinaryPart } from "../offspring.ts";
import { Form, Group } from "../things.ts";
import { BOOLEAN, FOREIGN, mayBe, NOTHING, ofThing, restrict, TEXT } from "../value-type.ts";
import { argument, type Model, type Models, predicting, sharing } from "./model.ts";

const MUTATORS =
  "assign defineProperty defineProperties setPrototypeOf freeze seal preventExtensions";

/** Foreign code that holds one of these can cause chaos, as can calling one that has no model. */
export const REFLECTIVE_PATHS: readonly string[] = [
  "Reflect",
  "JSON.parse",
  ...`${MUTATORS} getPrototypeOf getOwnPropertyDescriptor getOwnPropertyDescriptors
    getOwnPropertyNames prototype.__defineGetter__ prototype.__defineSetter__
    prototype.__lookupGetter__ prototype.__lookupSetter__`
    .split(/\s+/)
    .map((name) => `Object.${name}`),
  ...`apply construct defineProperty deleteProperty get getOwnPropertyDescriptor getPrototypeOf has
    ownKeys preventExtensions set setPrototypeOf`
    .split(/\s+/)
    .map((name) => `Reflect.${name}`),
];

const mutate: Model = (call) => {
  const { analysis } = call;
  const target = argument(call, 0);
  call.foreign();
  analysis.makeWild(target, FOREIGN);
  analysis.reachKeys(KeyReach.Unknown);
  return mayBe(target, ~0) ? analysis.join(target, FOREIGN) : restrict(target, 0);
};

export const REFLECTION_MODELS: Models = {
  ...sharing("Object.", MUTATORS, mutate),
  "JSON.parse": (call) => {
    // A reviver can put any object where its result is assigned.
    if (call.values.length > 1) call.analysis.startChaos();
    return call.foreign();
  },
  "Object.keys": (call) => {
    const keys = call.analysis.arrayHere();
    call.convert();
    call.analysis.writeField(keys, Group.Elements, TEXT);
    return ofThing(keys);
  },
  ...sharing("Object.", "hasOwn prototype.hasOwnProperty", (call) => {
    call.convert();
    call.analysis.reachKeys(KeyReach.Unknown);
    return BOOLEAN;
  }),
  "Object.is": () => BOOLEAN,
  "Object.create": (call) => {
    const { analysis } = call;
    const made = analysis.thingHere(Form.Object, () => NOTHING);
    analysis.makeThingWild(made);
    analysis.addPrototype(made, ordinaryPart(argument(call, 0)));
    return predicting(call, ofThing(made));
  },
  "Function.prototype.call": (call) =>
    callValue(call.analysis, call.receiver, argument(call, 0), call.values.slice(1)),
};
