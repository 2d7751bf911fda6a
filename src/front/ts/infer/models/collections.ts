/** Models of Map and Set. */
import { itemsOfIterable, iteratorOf, pairOf } from "../iteration.ts";
import { getProperty, isUntouched } from "../properties.ts";
import { Form, Group, type Thing } from "../things.ts";
import {
  BOOLEAN,
  isEmpty,
  Kind,
  mayBe,
  ofKinds,
  ofRange,
  ofThing,
  UNDEFINED,
  type ValueType,
  without,
} from "../value-type.ts";
import {
  argument,
  type BuiltInCall,
  callBack,
  type Method,
  type Model,
  type Models,
  methodsOf,
} from "./model.ts";

function contents({ analysis }: BuiltInCall, self: Thing, group: Group): ValueType {
  return analysis.readField(self, self.form === Form.Set ? Group.Keys : group);
}

function addKey({ analysis }: BuiltInCall, self: Thing, key: ValueType): void {
  // A table may keep a number in another form than it was given, and an equal string.
  const forms =
    (mayBe(key, Kind.NotInteger) ? Kind.Integer : 0) | (mayBe(key, Kind.Text) ? Kind.Text : 0);
  analysis.writeField(self, Group.Keys, analysis.join(without(key, Kind.Hole), ofKinds(forms)));
}

function collection(form: Form, name: string, adder: string): Model {
  return (call) => {
    const { analysis } = call;
    const self = analysis.thingHere(form, () => analysis.builtIns.typeAtPath(`${name}.prototype`));
    const source = without(argument(call, 0), Kind.Nullish);
    if (isEmpty(source)) return ofThing(self);
    const items = without(itemsOfIterable(analysis, source), Kind.Hole);
    if (!isUntouched(analysis, self, [adder])) analysis.escapeThing(self);
    if (form === Form.Set) {
      addKey(call, self, items);
    } else {
      addKey(call, self, getProperty(analysis, items, ofRange(0, 0)));
      analysis.writeField(self, Group.Values, getProperty(analysis, items, ofRange(1, 1)));
    }
    return ofThing(self);
  };
}

const SHARED_METHODS: Readonly<Record<string, Method>> = {
  "has delete": () => BOOLEAN,
  clear: () => UNDEFINED,
  values: (call, self) => iteratorOf(call.analysis, contents(call, self, Group.Values)),
  entries: (call, self) =>
    iteratorOf(
      call.analysis,
      pairOf(call.analysis, contents(call, self, Group.Keys), contents(call, self, Group.Values)),
    ),
  forEach: (call, self) => {
    callBack(call, [
      contents(call, self, Group.Values),
      contents(call, self, Group.Keys),
      ofThing(self),
    ]);
    return UNDEFINED;
  },
};

export const COLLECTION_MODELS: Models = {
  Map: collection(Form.Map, "Map", "set"),
  Set: collection(Form.Set, "Set", "add"),
  ...methodsOf("Map", Form.Map, {
    ...SHARED_METHODS,
    keys: (call, self) => iteratorOf(call.analysis, contents(call, self, Group.Keys)),
    get: (call, self) => call.analysis.join(contents(call, self, Group.Values), UNDEFINED),
    set: (call, self) => {
      addKey(call, self, argument(call, 0));
      call.analysis.writeField(self, Group.Values, argument(call, 1));
      return ofThing(self);
    },
  }),
  ...methodsOf("Set", Form.Set, {
    ...SHARED_METHODS,
    add: (call, self) => {
      addKey(call, self, argument(call, 0));
      return ofThing(self);
    },
  }),
};
