// Writes a seeded program: variables, classes and functions, and then statements that use them.
// Its values are mostly what its annotations say, so that inference specialises and can be wrong.

import { Random } from "../abi/random.ts";
import { Context, FIELDS, type Signature, type Type, typeOnly } from "./context.ts";
import { call, expression } from "./expressions.ts";
import { functionText, guarded, indented, statement, statements } from "./statements.ts";

const GLOBAL_TYPES: Type[] = [
  "int",
  "double",
  "string",
  "ints",
  "doubles",
  "typed",
  "record",
  "map",
];

/** Its initialiser is shallow, since an exception here would end the program. */
function globalVariable(context: Context, type: Type): string {
  const initial = context.scoped(() => expression(context, type, 0), { variables: [] });
  const keyword = context.word("let const");
  return `${keyword} ${context.declare(type, keyword === "let")}${context.annotation(type)} = ${initial};`;
}

function newSignature(context: Context, prefix: string): Signature {
  const parameters = context.several(0, 4, () => context.valueType());
  return { name: context.freshName(prefix), parameters, result: context.valueType() };
}

function constructorText(context: Context, isDerived: boolean): string[] {
  const [count, ratio] = [context.declare("int", true), context.declare("double", true)];
  const lines = isDerived ? [`super(${expression(context, "int", 1)}, ${ratio});`] : [];
  const values = { count, ratio, label: expression(context, "string", 1), list: `[${count}, 1]` };
  for (const name of Object.keys(FIELDS)) {
    const assignment = `this.${name} = ${values[name]};`;
    if (isDerived && context.chance(0.7)) continue;
    const isOptional = context.has("reshaping") && context.chance(0.15);
    lines.push(isOptional ? `if (${expression(context, "boolean", 1)}) ${assignment}` : assignment);
    if (context.chance(0.05)) lines.push("console.log(this.ratio, this);");
  }
  return [`constructor(${count}${context.annotation("int")}, ${ratio}) {`, ...indented(lines), "}"];
}

function classText(context: Context): string[] {
  const name = `C${context.classes.length}`;
  const parent = context.classes.length > 0 ? context.pick(context.classes) : undefined;
  const members = context.scoped(() => constructorText(context, parent !== undefined));
  context.scoped(() => {
    members.unshift(`#secret${context.annotation("int")} = ${expression(context, "int", 0)};`);
    if (context.chance(0.3)) members.unshift(`ratio${context.annotation("double")};`);
    context.variables.push(
      { name: "this", type: "instance", isMutable: false },
      { name: "this.count", type: "int", isMutable: true },
      { name: "this.ratio", type: "double", isMutable: true },
      { name: "this.#secret", type: "int", isMutable: true },
    );
    if (parent !== undefined && context.has("accessors") && context.chance(0.4)) {
      members.push(
        `get label() { return "${name}" + this.count++; }`,
        "set label(value) { this.ratio++; }",
      );
    }
    // A method calls only those before it, in an override too.
    const signatures =
      parent === undefined
        ? context.several(1, 3, () => newSignature(context, "m"))
        : [...context.methods];
    context.methods.length = 0;
    for (const signature of signatures) {
      const { parameters, result } = signature;
      if (parent === undefined || context.chance(0.6)) {
        members.push(...functionText(context, signature.name, parameters, result, 1));
      }
      context.methods.push(signature);
    }
  });
  context.classes.push(name);
  return [`class ${name}${parent ? ` extends ${parent}` : ""} {`, ...indented(members), "}"];
}

function plainFunction(context: Context): string[] {
  const signature = newSignature(context, "f");
  const { name, parameters, result } = signature;
  const lines = functionText(context, `function ${name}`, parameters, result, 2);
  context.functions.push(signature);
  return lines;
}

function recursiveFunction(context: Context): string[] {
  const name = context.freshName("f");
  const lines = context.scoped(() => {
    const total = context.declare("int", false);
    const step = `${name}(${expression(context, "int", 2)}, depth - 1)`;
    const result = context.chance(0.5) ? step : `${step} ${context.word("+ - *")} ${total}`;
    return [
      `function ${name}(${total}${context.annotation("int")}, depth = 6) {`,
      `  return depth > 0 ? ${result} : ${total};`,
      "}",
    ];
  });
  context.functions.push({ name, parameters: ["int"], result: "int" });
  return lines;
}

function generatorFunction(context: Context): string[] {
  const name = context.freshName("g");
  const lines = context.scoped(() => {
    const head = `function* ${name}(${context.declare("int", true)}) {`;
    const step = () => [...statements(context, 2, 1), `yield ${expression(context, "int", 2)};`];
    return [head, ...indented(context.several(1, 3, step).flat()), "}"];
  });
  context.generators.push(name);
  return lines;
}

/** Its types are marked for `asTypeScript` and `asJavaScript`. */
export function generateProgram(seed: number): string {
  const context = new Context(new Random(seed));
  const lines = [typeOnly("export {};")];
  for (const type of GLOBAL_TYPES) lines.push(globalVariable(context, type));
  if (context.has("classes")) {
    lines.push(...context.several(1, 3, () => classText(context)).flat());
    lines.push(globalVariable(context, "instance"));
  }
  const definition = () =>
    context.choose(
      [6, () => plainFunction(context)],
      [1, () => recursiveFunction(context)],
      [context.has("generators") && 2, () => generatorFunction(context)],
    );
  lines.push(...context.several(2, 4, definition).flat());
  const action = () => guarded(context.scoped(() => statement(context, 2)));
  lines.push(...context.several(3, 6, action).flat());
  for (const signature of [...context.functions, ...context.functions]) {
    lines.push(...guarded([`console.log(${call(context, signature, 1)});`]));
  }
  for (const { name } of context.variables) lines.push(`console.log(${name});`);
  return `${lines.join("\n")}\n`;
}
