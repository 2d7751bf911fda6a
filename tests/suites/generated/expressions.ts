// Random expressions that aim at a type, and now and then miss it on purpose.

import { type Context, FIELDS, type Signature, type Type, typeOnly } from "./context.ts";

const SMALL_INTEGERS = "0 0 1 1 2 3 5 7 10 31 32 100 255 (-1) (-2) (-7)";
const EDGE_INTEGERS =
  "65536 46341 1073741824 2147483646 2147483647 2147483648 (-2147483647) (-2147483648) " +
  "(-2147483649) 4294967295 4294967296 94906267 4503599627370496 9007199254740990 " +
  "9007199254740991 9007199254740992 (-9007199254740991) (-9007199254740992)";
const DOUBLES = "0.5 1.5 2.5 (-0.5) (-2.5) 0.1 3.75 1 2 1000.25";
const EDGE_DOUBLES = "(-0) (-0) NaN Infinity (-Infinity) 1e21 1e308 5e-324 1e-40 1e40 2147483647.5";
const STRINGS = '"" "a" "bc" "0" "7" "-0" "1.5" "1e3" "count" "length" "é漢"';
const TYPED_ARRAYS = "Int32 Int32 Uint32 Uint8 Int8 Int16 Uint8Clamped Float32 Float64 Float64";

/** `depth` bounds how far it may nest. */
export function expression(context: Context, aim: Type, depth: number): string {
  if (aim !== "closure" && context.chance(context.wrongness)) {
    return `(${expression(context, "any", depth - 1)}${typeOnly(" as any")})`;
  }
  const type = aim === "any" && context.chance(0.6) ? context.valueType() : aim;
  const known = context.variables.filter((variable) => variable.type === type);
  const callable = context.functions.filter(({ result }) => result === type);
  const methods = context.methods.filter(({ result }) => result === type);
  const nests = depth > 0;
  const inner = (innerType: Type) => expression(context, innerType, depth - 1);
  const isAssignable = known.some(({ isMutable }) => isMutable) && type !== "closure";
  return context.choose(
    [known.length > 0 && 9, () => context.pick(known).name],
    [3, () => literal(context, type, depth)],
    [nests && type in OPERATIONS && 14, () => OPERATIONS[type](context, inner, depth - 1)],
    [nests && callable.length > 0 && 3, () => call(context, context.pick(callable), depth - 1)],
    [
      nests && methods.length > 0 && 3,
      () => `${inner("instance")}.${call(context, context.pick(methods), depth - 1)}`,
    ],
    [nests && 1, () => `(${inner("boolean")} ? ${inner(type)} : ${inner(type)})`],
    [nests && 1, () => `(${inner(type)} ${context.word("|| && ??")} ${inner(type)})`],
    [nests && context.has("detours") && 2, () => detour(context, type, inner(type))],
    [nests && isAssignable && 1, () => `(${place(context, type, depth - 1)} = ${inner(type)})`],
  );
}

/** Ways in which a value, written `#`, comes back as it went. Inference must follow it or give up. */
const DETOURS = [
  "[#][0]",
  "[0, #].pop()",
  "({ held: # }).held",
  "({ held: # })?.held",
  "({ ...{ held: # } }).held",
  "new Map([[0, #]]).get(0)",
  "[...new Map([[0, #]]).values()][0]",
  "Object.values({ held: # })[0]",
  "Object.entries({ held: # })[0][1]",
  "Object.assign({}, { held: # }).held",
  "Reflect.get({ held: # }, 'held')",
  "Array.from([#])[0]",
  "[].concat([#])[0]",
  "[[#]].flat()[0]",
  "[#].map((item) => item)[0]",
  "[#].find(() => true)",
  "[#].entries().next().value[1]",
  "((...rest) => rest[1])(0, #)",
  "(({ held }) => held)({ held: # })",
  "((held) => () => held)(#)()",
  "((held) => held).call(null, #)",
  "((held) => held).apply(null, [#])",
  "((held) => held).bind(null, #)()",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the text of a tagged template
  "((_, held) => held)`${#}`",
  "(function () { return arguments[0]; })(#)",
  "(function () { return this; }).call(#)",
  "(function* (held) { yield held; })(#).next().value",
  "((held) => { try { throw held; } catch (caught) { return caught; } })(#)",
  "new (function (held) { this.held = held; })(#).held",
];
const RECORD_DETOURS = ["({ ...# })", "Object.create(Object(#))", "new Proxy(Object(#), {})"];

function detour(context: Context, type: Type, value: string): string {
  const template = context.pick(
    type === "record" && context.chance(0.4) ? RECORD_DETOURS : DETOURS,
  );
  return `(${template.replace("#", () => value)})`;
}

export function call(context: Context, { name, parameters }: Signature, depth: number): string {
  const values = parameters.map((type) => expression(context, type, depth));
  if (context.chance(context.wrongness)) values.pop();
  else if (context.chance(0.05)) values.push("1");
  const list = values.join(", ");
  if (context.has("detours") && name.startsWith("f") && context.chance(0.15)) {
    return context.chance(0.5) ? `${name}.apply(null, [${list}])` : `[${name}][0](${list})`;
  }
  return context.chance(0.04) ? `${name}(...[${list}])` : `${name}(${list})`;
}

function literal(context: Context, type: Type, depth: number): string {
  const inner = (innerType: Type) => expression(context, innerType, depth - 1);
  const isEdge = context.has("edges") && context.chance(0.35);
  const items = (itemType: Type) =>
    context.several(1, 5, () =>
      context.has("holes") && context.chance(0.1) ? "" : inner(itemType),
    );
  switch (type) {
    case "int":
      return context.word(isEdge ? EDGE_INTEGERS : SMALL_INTEGERS);
    case "double":
      return context.word(isEdge ? EDGE_DOUBLES : DOUBLES);
    case "string":
      return context.word(STRINGS);
    case "boolean":
      return context.word("true false");
    case "ints":
      if (context.has("holes") && context.chance(0.2)) return "new Array(4)";
      return context.chance(0.15) ? "new Array(4).fill(0)" : `[${items("int").join(", ")}]`;
    case "doubles":
      return `[${items("double").join(", ")}]`;
    case "typed":
      return `new ${context.word(TYPED_ARRAYS)}Array(${context.chance(0.5) ? 4 : inner("doubles")})`;
    case "map":
      return `new Map([[${inner("int")}, ${inner("int")}]])`;
    case "instance":
      if (context.classes.length === 0) return record(context, inner);
      return `new ${context.pick(context.classes)}(${inner("int")}, ${inner("double")})`;
    case "record":
      return record(context, inner);
    case "closure":
      return callback(context, ["int"], context.pick(["int", "double"]), Math.min(depth, 2));
    case "any":
      return context.choose(
        [4, () => context.word("undefined null")],
        [context.has("bigints") && 2, () => context.word("0n 3n (-1n) 9007199254740993n")],
        [
          context.has("conversions") && 3,
          () => `({ valueOf: ${callback(context, [], context.pick(["int", "string"]), 2)} })`,
        ],
      );
  }
}

type Inner = (type: Type) => string;

function record(context: Context, inner: Inner): string {
  const fields = Object.entries(FIELDS).map(([name, type]) =>
    context.has("accessors") && context.chance(0.08)
      ? `get ${name}() { return ${context.scoped(() => inner(type), withoutThis(context))}; }`
      : `${name}: ${inner(type)}`,
  );
  if (context.has("reshaping") && context.chance(0.2)) fields.reverse();
  if (context.has("reshaping") && context.chance(0.1)) fields.splice(1, 1);
  return `({ ${fields.join(", ")} })`;
}

export function withoutThis(context: Context): Partial<Context> {
  return { variables: context.variables.filter(({ name }) => !name.startsWith("this")) };
}

function callback(context: Context, parameters: Type[], result: Type, depth: number): string {
  return context.scoped(() => {
    const names = parameters.map((type) => context.declare(type, true) + context.annotation(type));
    return `((${names.join(", ")}) => ${expression(context, result, depth)})`;
  });
}

export function index(context: Context, depth: number): string {
  return context.choose(
    [4, () => context.word("0 0 1 2")],
    [3, () => `${expression(context, "int", depth)} & ${context.word("1 3")}`],
    [context.has("holes") && 1, () => `${expression(context, "int", depth)} % 7`],
    [context.has("holes") && 1, () => context.word("-1 5 1.5 -0 '1'")],
  );
}

function field(context: Context, name: string, depth: number): string {
  const owner = expression(context, context.pick(["record", "instance"]), depth);
  if (!context.has("computed keys") || context.chance(0.7)) return `${owner}.${name}`;
  const other = context.pick(Object.keys(FIELDS));
  return `${owner}[${expression(context, "boolean", 1)} ? "${name}" : "${other}"]`;
}

/** Something of the type that can be assigned to. */
export function place(context: Context, type: Type, depth: number): string {
  const mutable = context.variables.filter((known) => known.type === type && known.isMutable);
  const name = Object.entries(FIELDS).find(([, fieldType]) => fieldType === type)?.[0];
  const element = (list: Type) => `${expression(context, list, depth)}[${index(context, depth)}]`;
  const isNumber = type === "int" || type === "double";
  return context.choose(
    [mutable.length > 0 && 8, () => context.pick(mutable).name],
    [name !== undefined && 3, () => field(context, name, depth)],
    [isNumber && 2, () => element(type === "int" ? "ints" : "doubles")],
    [isNumber && 1, () => element("typed")],
  );
}

function numberOperation(context: Context, type: Type, inner: Inner, depth: number): string {
  const number = () => inner(context.pick(["int", type]));
  const list = type === "int" ? "ints" : "doubles";
  const operators = type === "int" ? "+ + - - * * % & | ^ << >> >>>" : "+ - * / / %";
  return context.choose(
    [14, () => `(${number()} ${context.word(operators)} ${number()})`],
    [2, () => `(${context.word(type === "int" ? "- ~ +" : "- +")} ${number()})`],
    [5, () => place(context, type, depth)],
    [1, () => `(${place(context, type, depth)}${context.word("++ --")})`],
    [1, () => `(${context.word("++ --")}${place(context, type, depth)})`],
    [2, () => `Math.${context.word("min max")}(${number()}, ${number()})`],
    [1, () => `Math.${context.word(type === "int" ? "abs sign" : "abs sqrt fround")}(${number()})`],
    [context.has("closures") && 3, () => `${inner("closure")}(${number()})`],
    [1, () => `${inner(list)}.${context.word("pop() shift() at(-1)")}`],
    [
      context.has("callbacks") && 1,
      () => `${inner(list)}.reduce(${callback(context, [type, type], type, 2)}, ${number()})`,
    ],
    [
      context.has("conversions") && 1,
      () => `(${inner("any")} ${context.word("- * +")} ${number()})`,
    ],
    [
      context.has("callbacks") && 2,
      () =>
        `${inner(list)}.${context.word("find findLast findIndex some every forEach")}(${callback(context, [type, "int"], "boolean", 2)})`,
    ],
    [type === "int" && 8, () => integerOfOther(context, inner)],
  );
}

function integerOfOther(context: Context, inner: Inner): string {
  return context.choose(
    [3, () => `Math.${context.word("floor ceil round trunc")}(${inner("double")})`],
    [2, () => `(${inner("double")} ${context.word("| >>> >>")} 0)`],
    [1, () => `((${inner("int")} / ${inner("int")}) | 0)`],
    [1, () => `Math.imul(${inner("int")}, ${inner("int")})`],
    [1, () => `Math.clz32(${inner("int")})`],
    [3, () => `${inner(context.pick(["string", "ints", "typed"]))}.length`],
    [1, () => `${inner("string")}.charCodeAt(${index(context, 1)})`],
    [1, () => `${inner("ints")}.${context.word("indexOf push")}(${inner("int")})`],
    [1, () => `${inner("map")}.get(${inner("int")})`],
    [
      1,
      () => `${context.word("Number + parseInt")}(${inner(context.pick(["string", "boolean"]))})`,
    ],
  );
}

function stringOperation(context: Context, inner: Inner, depth: number): string {
  const scalar = () => inner(context.pick(["int", "double", "string", "boolean", "any"]));
  return context.choose(
    [3, () => `(${inner("string")} + ${scalar()})`],
    [1, () => `(${inner("double")} + ${inner("int")} + ${inner("string")})`],
    [2, () => `\`\${${scalar()}}:\${${scalar()}}\``],
    [1, () => `String(${scalar()})`],
    [1, () => `(typeof ${inner("any")})`],
    [1, () => `${inner("string")}[${index(context, depth)}]`],
    [2, () => `${inner("string")}.slice(${inner("int")})`],
    [1, () => `${inner("ints")}.join()`],
    [2, () => field(context, "label", depth)],
  );
}

function booleanOperation(context: Context, inner: Inner): string {
  const number = () => inner(context.pick(["int", "int", "double"]));
  const relation = () => context.word("< <= > >= === !== == !=");
  const typeName = () => context.word("number string object undefined boolean bigint");
  return context.choose(
    [8, () => `(${number()} ${relation()} ${number()})`],
    [2, () => `(${inner("any")} ${relation()} ${inner("any")})`],
    [1, () => `(${inner("string")} ${relation()} ${inner("string")})`],
    [2, () => `(!${inner(context.valueType())})`],
    [2, () => `(typeof ${inner(context.valueType())} ${context.word("=== !==")} "${typeName()}")`],
    [2, () => `(${inner(context.valueType())} ${context.word("=== !== ==")} undefined)`],
    [1, () => `Object.is(${number()}, ${context.word("0 -0 NaN")})`],
    [1, () => `${context.word("Number.isInteger Number.isNaN Array.isArray")}(${inner("any")})`],
    [1, () => `(${context.word("1 3 'ratio'")} in ${inner(context.pick(["ints", "record"]))})`],
    [
      context.classes.length > 0 && 2,
      () => `(${inner("instance")} instanceof ${context.pick(context.classes)})`,
    ],
  );
}

function listOperation(context: Context, type: Type, inner: Inner, depth: number): string {
  const item = type === "ints" ? "int" : "double";
  const method = (name: string, result: Type) =>
    `${inner(type)}.${name}(${callback(context, [item, "int"], result, 2)})`;
  return context.choose(
    [type === "ints" && 3, () => field(context, "list", depth)],
    [1, () => `${inner(type)}.${context.word("slice(1) reverse() concat(2)")}`],
    [1, () => `[...${inner(context.pick([type, "typed"]))}.slice(0, 6), ${inner(item)}]`],
    [context.has("callbacks") && 2, () => method("map", item)],
    [context.has("callbacks") && 1, () => method("filter", "boolean")],
    [context.has("callbacks") && 1, () => `${inner(type)}.sort((one, other) => one - other)`],
  );
}

const OPERATIONS: Partial<Record<Type, (context: Context, inner: Inner, depth: number) => string>> =
  {
    int: (context, inner, depth) => numberOperation(context, "int", inner, depth),
    double: (context, inner, depth) => numberOperation(context, "double", inner, depth),
    string: stringOperation,
    boolean: booleanOperation,
    ints: (context, inner, depth) => listOperation(context, "ints", inner, depth),
    doubles: (context, inner, depth) => listOperation(context, "doubles", inner, depth),
  };
