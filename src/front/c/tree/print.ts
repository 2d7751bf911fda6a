/** The checked tree as text, a node to a line, for `--emit ast`. */
import { floatToNumber } from "../../../ir/softfloat.ts";
import { decodeText } from "../../../source/text.ts";
import { spellType } from "../types/spell.ts";
import { Builtin } from "./builtin.ts";
import {
  Global,
  type Initializer,
  type Label,
  type Local,
  type StaticData,
  type TranslationUnit,
} from "./declarations.ts";
import { type Expr, ExprKind } from "./expressions.ts";
import { type Statement, StatementKind } from "./statements.ts";
import { isExpr, walk } from "./walk.ts";

const BYTES_PER_LINE = 32;
/** Indenting long chains any further would make the text grow with the square of their length. */
const DEEPEST_INDENT = 100;

export interface TreeLine {
  readonly depth: number;
  readonly text: string;
  /** Of an expression. */
  readonly type?: string;
  readonly position: number;
}

function localName(local: Local): string {
  return local.name === "" ? `%${local.index}` : local.name;
}

function targetName(target: Global | Label): string {
  if (target instanceof Global) return target.symbol;
  return target.name === "" ? `case.${target.index}` : target.name;
}

function describeInitializer(initializer: Initializer | null): string {
  if (initializer === null) return "";
  const places = initializer.entries.map(({ offset, bitField }) =>
    bitField === null ? offset : `${offset}.${bitField.shift}:${bitField.width}`,
  );
  return `${initializer.zeroFill ? " zeroed" : ""} at [${places.join(", ")}]`;
}

function detailOfExpr(expr: Expr): string {
  switch (expr.kind) {
    case ExprKind.Local:
      return ` ${localName(expr.local)}`;
    case ExprKind.Global:
      return ` ${expr.global.symbol}`;
    case ExprKind.String: {
      const bytes = expr.global.data?.bytes.subarray(0, -expr.type.base.size);
      return ` ${JSON.stringify(decodeText(bytes ?? new Uint8Array()))}`;
    }
    case ExprKind.Member:
      return ` ${expr.member.name}`;
    case ExprKind.CompoundLiteral:
      return describeInitializer(expr.initializer);
    case ExprKind.Integer:
      return ` ${expr.value}`;
    case ExprKind.Float:
      return ` ${floatToNumber(expr.type.format, expr.bits)}`;
    case ExprKind.LabelAddress:
      return ` ${expr.label.name}`;
    case ExprKind.Update:
      return ` ${expr.isPostfix ? "postfix " : ""}${ExprKind[expr.operator]} in ${spellType(expr.computation)}`;
    case ExprKind.Builtin:
      return ` ${Builtin[expr.builtin]}`;
    default:
      return "";
  }
}

function detailOfStatement(statement: Statement): string {
  switch (statement.kind) {
    case StatementKind.Declare: {
      const { local, initializer } = statement;
      return ` ${spellType(local.type, localName(local))}${describeInitializer(initializer)}`;
    }
    case StatementKind.Loop: {
      const { testsFirst, condition, step } = statement;
      return `${testsFirst ? "" : " do"}${condition === null ? "" : " while"}${step === null ? "" : " step"}`;
    }
    case StatementKind.Switch: {
      const cases = statement.cases.map(
        ({ low, high, label }) =>
          `${low === high ? low : `${low}...${high}`}: ${targetName(label)}`,
      );
      if (statement.defaultLabel !== null)
        cases.push(`default: ${targetName(statement.defaultLabel)}`);
      return ` [${cases.join(", ")}]`;
    }
    case StatementKind.Label:
    case StatementKind.Goto:
      return ` ${targetName(statement.label)}`;
    case StatementKind.Return:
      return statement.isMustTail ? " musttail" : "";
    case StatementKind.Asm: {
      const constraints = [...statement.outputs, ...statement.inputs].map(
        (each) => each.constraint,
      );
      return ` ${JSON.stringify(statement.template)} ${JSON.stringify(constraints)}`;
    }
    default:
      return "";
  }
}

function describeData(data: StaticData): string[] {
  const lines: string[] = [];
  for (let start = 0; start < data.bytes.length; start += BYTES_PER_LINE) {
    const row = Array.from(data.bytes.subarray(start, start + BYTES_PER_LINE));
    lines.push(`Bytes ${row.map((byte) => byte.toString(16).padStart(2, "0")).join(" ")}`);
  }
  if (data.size > data.bytes.length) lines.push(`Zeros ${data.size - data.bytes.length}`);
  for (const { offset, target, minus, addend } of data.relocations) {
    const less = minus === null ? "" : ` - ${targetName(minus)}`;
    lines.push(`Address at ${offset}: ${targetName(target)}${less} + ${addend}`);
  }
  return lines;
}

function listGlobal(global: Global, lines: TreeLine[]): void {
  const { definition, data, aliasOf, position } = global;
  const isDefined = definition !== null || data !== null || aliasOf !== null;
  const words = [
    isDefined ? "Define" : "Import",
    global.isExternal ? "" : "static",
    global.isInlineOnly ? "inline" : "",
    global.isThreadLocal ? "thread_local" : "",
    spellType(global.type, global.symbol),
    aliasOf === null ? "" : `= ${aliasOf.symbol}`,
  ];
  lines.push({ depth: 0, text: words.filter((word) => word !== "").join(" "), position });
  for (const text of data === null ? [] : describeData(data))
    lines.push({ depth: 1, text, position });
  if (definition === null) return;
  for (const local of definition.parameters) {
    const text = `Parameter ${spellType(local.type, localName(local))}`;
    lines.push({ depth: 1, text, position: local.position });
  }
  walk(definition.body, (node, depth) => {
    const text = isExpr(node)
      ? ExprKind[node.kind] + detailOfExpr(node)
      : StatementKind[node.kind] + detailOfStatement(node);
    const type = isExpr(node) ? spellType(node.type) : undefined;
    lines.push({ depth: Math.min(depth + 1, DEEPEST_INDENT), text, type, position: node.position });
  });
}

export function listUnit(unit: TranslationUnit): TreeLine[] {
  const lines: TreeLine[] = unit.asm.map(({ text, position }) => {
    return { depth: 0, text: `Asm ${JSON.stringify(text)}`, position };
  });
  for (const global of unit.globals) if (!global.isString) listGlobal(global, lines);
  return lines;
}

export function printUnit(unit: TranslationUnit): string {
  const print = ({ depth, text, type }: TreeLine): string =>
    `${"  ".repeat(depth)}${text}${type === undefined ? "" : `: ${type}`}\n`;
  return listUnit(unit).map(print).join("");
}
