/** Shows a stored program: its cells, and then its functions as IR. */
import { printFunction } from "../../../ir/text/print.ts";
import { CellForm, type Constant, HOLE, type StaticCell } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { FunctionKind, globalsOf, type ScriptFunction, type ScriptProgram } from "../program.ts";

function describeFunction({ module }: ScriptProgram, { kind, name, body }: ScriptFunction): string {
  const place = module.locate(body.position);
  const where = place === null ? "" : ` at ${place.file}:${place.line}:${place.column}`;
  return `${FunctionKind[kind]} ${JSON.stringify(name)}${where}`;
}

export function listFunctions(program: ScriptProgram): string {
  return program.functions.map((script) => `  ${describeFunction(program, script)}\n`).join("");
}

export function listProgram(program: ScriptProgram, image: Image): string {
  const { module } = program;
  const nameOf = (id: number): string => `@${module.globals[id].name}`;
  const spell = (constant: Constant): string => {
    if (typeof constant === "string") return JSON.stringify(constant);
    if (typeof constant !== "object" || constant === null) return String(constant);
    return constant.id === HOLE.id ? "hole" : nameOf(constant.id);
  };
  const describe = (cell: StaticCell): string => {
    const literal = program.patterns?.literalOf(cell);
    if (literal !== undefined) return `/${literal.source}/${literal.flags}`;
    if (cell.form === CellForm.Atom) return spell(cell.text);
    const fields = Object.entries(cell.fields).map(([name, value]) => `${name}: ${spell(value)}`);
    const items = cell.form === CellForm.Plain ? cell.items.map(spell) : [];
    return `${cell.kind} { ${[...fields, ...items].join(", ")} }`;
  };
  const cells = [...image.cells.values()].map(
    (cell) => `cell ${nameOf(cell.id)} = ${describe(cell)}`,
  );
  const scripts = new Map(program.functions.map((script) => [script.body, script]));
  const functions = globalsOf(program).flatMap((global) => {
    if (global.body === null) return [];
    const script = scripts.get(global);
    const heading =
      script &&
      `; ${describeFunction(program, script)}
`;
    return `\n${heading ?? ""}${printFunction(module, global.body)}`;
  });
  return `${[`script${program.isOpenWorld ? " open-world" : ""}`, ...cells, ...functions].join("\n")}\n`;
}
