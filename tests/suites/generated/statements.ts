// Random statements, a line each but for blocks. Every loop has a bound that its body cannot lift.

import { type Context, FIELDS, type Type } from "./context.ts";
import { call, expression, index, place, withoutThis } from "./expressions.ts";

const EXPRESSION_DEPTH = 3;
const LOOP_STARTS = "2147483645 (-2147483650) 4294967293 9007199254740986 (-2)";

export const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const value = (context: Context, type: Type): string =>
  expression(context, type, 1 + context.random.below(EXPRESSION_DEPTH));

export function statements(context: Context, most: number, depth: number): string[] {
  return context.several(1, most, () => statement(context, depth)).flat();
}

function block(context: Context, head: string, depth: number, tail = "}"): string[] {
  return [`${head} {`, ...indented(context.scoped(() => statements(context, 3, depth - 1))), tail];
}

/** Only an error's name is printed: engines word their messages differently. */
export function guarded(body: string[]): string[] {
  const report = '  console.log("threw", error instanceof Error ? error.name : error);';
  return ["try {", ...indented(body), "} catch (error) {", report, "}"];
}

export function declaration(context: Context, type: Type = context.valueType()): string {
  const initial = value(context, type);
  const keyword = context.word("let let const");
  return `${keyword} ${context.declare(type, keyword === "let")}${context.annotation(type)} = ${initial};`;
}

export function statement(context: Context, depth: number): string[] {
  const nests = depth > 0;
  const when = (action: string) => [`if (${value(context, "boolean")}) ${action};`];
  return context.choose(
    [7, () => [declaration(context)]],
    [10, () => [`${assignment(context)};`]],
    [
      5,
      () => [
        `console.log(${context.several(1, 3, () => value(context, context.valueType())).join(", ")});`,
      ],
    ],
    [3, () => [`${containerChange(context)};`]],
    [1, () => [destructuring(context)]],
    [
      context.functions.length > 0 && 3,
      () => [`console.log(${call(context, context.pick(context.functions), 2)});`],
    ],
    [context.has("reshaping") && 1, () => [`${shapeChange(context)};`]],
    [context.has("foreign writes") && 2, () => [`${foreignWrite(context)};`]],
    [context.has("async") && nests && 1, () => asynchronous(context, depth)],
    [context.has("prototypes") && 1, () => [`${prototypeChange(context)};`]],
    [context.has("exceptions") && 1, () => when(`throw ${value(context, "any")}`)],
    [context.isInLoop && 2, () => when(context.word("break continue"))],
    [context.result !== undefined && 1, () => when(`return ${value(context, context.result)}`)],
    [nests && 4, () => conditional(context, depth)],
    [nests && 5, () => context.scoped(() => loop(context, depth), { isInLoop: true })],
    [nests && context.has("exceptions") && 2, () => attempt(context, depth)],
    [nests && context.has("closures") && 2, () => closure(context, depth)],
  );
}

function assignment(context: Context): string {
  const mutable = context.variables.filter(({ isMutable }) => isMutable);
  const update = (type: Type, operators: string) =>
    `${place(context, type, 1)} ${context.word(operators)} ${value(context, type)}`;
  return context.choose(
    [6, () => update("int", "= = += += -= *= %= |= ^= &= <<= >>= >>>= ||= ??=")],
    [3, () => update("double", "= += -= *= /= %= &&=")],
    [1, () => update("string", "= +=")],
    [2, () => `${place(context, "int", 1)}${context.word("++ --")}`],
    [
      mutable.length > 0 && 4,
      () => {
        const { name, type } = context.pick(mutable);
        return `${name} = ${value(context, type)}`;
      },
    ],
  );
}

function containerChange(context: Context): string {
  const list = expression(context, "ints", 0);
  return context.choose(
    [3, () => `${list}.${context.word("push push unshift fill")}(${value(context, "int")})`],
    [1, () => `${expression(context, "doubles", 0)}.push(${value(context, "double")})`],
    [1, () => `${list}.${context.word("pop() splice(1,1) reverse()")}`],
    [
      1,
      () =>
        `${expression(context, "map", 0)}.set(${value(context, "double")}, ${value(context, "int")})`,
    ],
    [context.has("holes") && 1, () => `${list}.length = ${context.word("0 1 6")}`],
    [context.has("holes") && 1, () => `delete ${list}[${index(context, 1)}]`],
  );
}

/** Puts a value of any type into a list or a record by other means than an assignment to it. */
function foreignWrite(context: Context): string {
  const list = expression(context, context.pick(["ints", "doubles"]), 0);
  const owner = expression(context, context.pick(["record", "instance"]), 0);
  const item = expression(context, context.pick(["double", "string", "any"]), 1);
  return context.pick([
    `${list}.splice(0, 1, ${item})`,
    `${list}.push(...[${item}])`,
    `[].push.call(${list}, ${item})`,
    `Object.assign(${list}, [${item}])`,
    `${list}.forEach((_, at, all) => { all[at] = ${item}; })`,
    `Reflect.set(${list}, 0, ${item})`,
    `Reflect.set(${owner}, "count", ${item})`,
    `Reflect.deleteProperty(${owner}, "ratio")`,
    `Object.keys(${owner}).forEach((key) => { ${owner}[key] = ${item}; })`,
    `for (const key in ${owner}) ${owner}[key] = ${item}`,
    `[${owner}].forEach(function (held) { held.ratio = this; }, ${item})`,
    `({ held: ${owner}.count } = { held: ${item} })`,
  ]);
}

/** What follows the `await` runs after the rest of the program has changed what it may. */
function asynchronous(context: Context, depth: number): string[] {
  const write = () => {
    const before = statements(context, 2, depth - 1);
    const awaited = value(context, "double");
    const resumption = `let ${context.declare("double", true)} = await ${awaited};`;
    return guarded([...before, resumption, ...statements(context, 3, depth - 1)]);
  };
  const body = context.scoped(write, { result: undefined, isInLoop: false });
  return ["(async () => {", ...indented(body), "})();"];
}

function destructuring(context: Context): string {
  const fallback = value(context, "int");
  const swapped = context.several(2, 2, () => place(context, "int", 0));
  const declare = (source: string, pattern: (first: string, second: string) => string) =>
    `let ${pattern(context.declare("int", true), context.declare("double", true))} = ${source};`;
  return context.choose(
    [1, () => `[${swapped.join(", ")}] = [${swapped.toReversed().join(", ")}];`],
    [1, () => declare(value(context, "ints"), (one, other) => `[${one} = ${fallback}, ${other}]`)],
    [
      1,
      () =>
        declare(
          value(context, "record"),
          (one, other) => `{ count: ${one} = ${fallback}, ratio: ${other} }`,
        ),
    ],
  );
}

function definition(context: Context, owner: string): string {
  const [name, type] = context.pick(Object.entries(FIELDS));
  const inner = () => context.scoped(() => expression(context, type, 1), withoutThis(context));
  const fields =
    context.has("accessors") && context.chance(0.6)
      ? `get() { return ${inner()}; }, set(value) { console.log("set", value); }`
      : `value: ${inner()}, writable: ${context.word("true true false")}`;
  return `Object.defineProperty(${owner}, "${name}", { ${fields}, configurable: true })`;
}

function shapeChange(context: Context): string {
  const owner = expression(context, context.pick(["record", "instance"]), 0);
  return context.choose(
    [3, () => `delete ${owner}.${context.word("count ratio label")}`],
    [3, () => `${owner}.${context.word("extra spare")} = ${value(context, "any")}`],
    [2, () => definition(context, owner)],
    [2, () => `Object.assign(${owner}, { count: ${value(context, "double")} })`],
    [1, () => `Object.freeze(${context.pick([owner, expression(context, "ints", 0)])})`],
  );
}

function prototypeChange(context: Context): string {
  const owner = expression(context, context.pick(["record", "instance"]), 0);
  const prototype = () => `${context.pick(context.classes)}.prototype`;
  const hasClasses = context.classes.length > 0;
  const replacement = () =>
    context.scoped(() => expression(context, "double", 1), withoutThis(context));
  return context.choose(
    [2, () => `Object.setPrototypeOf(${owner}, ${expression(context, "record", 1)})`],
    [1, () => `Array.prototype[${context.word("1 3")}] = ${value(context, "double")}`],
    [1, () => `Math.${context.word("abs floor")} = () => ${replacement()}`],
    [hasClasses && 2, () => `Object.setPrototypeOf(${owner}, ${prototype()})`],
    [hasClasses && 2, () => definition(context, prototype())],
    [
      context.methods.length > 0 && hasClasses && 4,
      () => `${prototype()}.${context.pick(context.methods).name} = () => ${replacement()}`,
    ],
  );
}

function conditional(context: Context, depth: number): string[] {
  const head = `if (${value(context, context.chance(0.8) ? "boolean" : context.valueType())})`;
  const clause = (label: string) => block(context, `${label}:`, depth, context.word("} }break;"));
  return context.choose(
    [3, () => block(context, head, depth)],
    [3, () => [...block(context, head, depth), ...block(context, "else", depth)]],
    [
      1,
      () => [
        `switch (${value(context, context.pick(["int", "double"]))}) {`,
        ...indented(["case 0", "case 1", "default", "case -1"].flatMap(clause)),
        "}",
      ],
    ],
  );
}

function loop(context: Context, depth: number): string[] {
  const counting = () => {
    const start = context.has("edges") && context.chance(0.4) ? context.word(LOOP_STARTS) : "0";
    const name = context.declare("int", false);
    const step = context.word("++ ++ +=2 +=1.5");
    return `for (let ${name} = ${start}; ${name} ${context.word("< <=")} ${start} + 4; ${name}${step})`;
  };
  const indexing = () => {
    const list = expression(context, context.pick(["ints", "doubles", "typed"]), 0);
    const name = context.declare("int", false);
    context.variables.push({ name: `${list}[${name}]`, type: "int", isMutable: true });
    return `for (let ${name} = 0; ${name} < ${list}.length && ${name} < 6; ${name}++)`;
  };
  const conditioned = () => {
    const fuel = context.freshName("fuel");
    return `for (let ${fuel} = ${context.word("3 5 40")}; ${fuel}-- > 0 && ${value(context, "boolean")}; )`;
  };
  const over = (source: string, type: Type, keyword = "of") =>
    `for (const ${context.declare(type, false)} ${keyword} ${source})`;
  const head = context.choose(
    [4, counting],
    [3, indexing],
    [2, conditioned],
    [2, () => over(`${value(context, "doubles")}.slice(0, 5)`, "double")],
    [1, () => over(value(context, "typed"), "int")],
    [1, () => over(value(context, "record"), "string", "in")],
    [
      context.generators.length > 0 && 3,
      () => over(`${context.pick(context.generators)}(${value(context, "int")})`, "int"),
    ],
  );
  return block(context, head, depth);
}

function attempt(context: Context, depth: number): string[] {
  const body = block(context, "try", depth);
  const hasCatch = context.chance(0.7);
  const hasFinally = !hasCatch || context.chance(0.3);
  return [
    ...body,
    ...(hasCatch ? block(context, "catch", depth) : []),
    ...(hasFinally ? block(context, "finally", depth) : []),
  ];
}

/** The parameters and body of a function, after `head`. */
export function functionText(
  context: Context,
  head: string,
  parameters: Type[],
  result: Type,
  depth: number,
  arrow = "",
): string[] {
  const write = () => {
    const list = parameters.map((type) => {
      const fallback = context.chance(0.1) ? ` = ${expression(context, type, 0)}` : "";
      return context.declare(type, true) + context.annotation(type) + fallback;
    });
    const body = [...statements(context, 4, depth), `return ${value(context, result)};`];
    return [
      `${head}(${list.join(", ")})${context.annotation(result)}${arrow} {`,
      ...indented(body),
      "}",
    ];
  };
  return context.scoped(write, { result, isInLoop: false });
}

function closure(context: Context, depth: number): string[] {
  const lines = functionText(context, "", ["int"], "int", depth - 1, " =>");
  lines[0] = `let ${context.declare("closure", true)} = ${lines[0]}`;
  return [...lines.slice(0, -1), "};"];
}
