/** The parameters of the call that is being typed. */
import type { SignatureHelp } from "vscode-languageserver";
import { Macro } from "../front/c/preprocess/macro.ts";
import { DeclarationKind } from "../front/c/tree/declarations.ts";
import { spellType } from "../front/c/types/spell.ts";
import { TypeKind } from "../front/c/types/type.ts";
import type { Analysis } from "./analysis.ts";
import { parametersOf, signatureOf } from "./describe.ts";
import { type Entity, isDeclaration } from "./entities.ts";
import { occurrenceAt } from "./names.ts";
import { byteOffset } from "./places.ts";

/** Brackets and separators, and what may hold some that do not count. */
const PIECES = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[()[\]{},;]/g;

interface Opening {
  readonly bracket: string;
  readonly index: number;
  commas: number;
}

/** The parentheses that are open at the end of the text, the innermost first. */
function openParentheses(text: string): Opening[] {
  const open: Opening[] = [];
  for (const { 0: piece, index } of text.matchAll(PIECES)) {
    const innermost = open.at(-1);
    if ("([{".includes(piece)) open.push({ bracket: piece, index, commas: 0 });
    else if (")]}".includes(piece)) open.pop();
    else if (piece === "," && innermost !== undefined) innermost.commas++;
    else if (piece === ";") open.length = open.findLastIndex(({ bracket }) => bracket === "{") + 1;
  }
  return open.filter(({ bracket }) => bracket === "(").reverse();
}

function callable(
  analysis: Analysis,
  entity: Entity,
): { label: string; parameters: string[] } | undefined {
  if (entity instanceof Macro) {
    const head = /^\S+?\((.*?)\)/.exec(analysis.preprocessor?.macros.spell(entity) ?? "");
    if (head === null) return undefined;
    return { label: head[0].replaceAll(",", ", "), parameters: head[1].split(",") };
  }
  if (!("type" in entity) || entity.type === null) return undefined;
  const type = entity.type.kind === TypeKind.Pointer ? entity.type.base : entity.type;
  if (type.kind !== TypeKind.Function) return undefined;
  const isFunction =
    isDeclaration(entity) && entity.kind === DeclarationKind.Global && entity.type === type;
  const parameters = isFunction
    ? parametersOf(analysis, entity)
    : [...type.parameters.map((each) => spellType(each)), ...(type.isVariadic ? ["..."] : [])];
  return { label: signatureOf(entity.name, type, parameters), parameters };
}

export function signatureAt(analysis: Analysis, before: string): SignatureHelp | undefined {
  for (const { index, commas } of openParentheses(before)) {
    const entity = occurrenceAt(analysis, byteOffset(before.slice(0, index).trimEnd()))?.entity;
    const found = entity === undefined ? undefined : callable(analysis, entity);
    if (found === undefined) continue;
    const { label } = found;
    let end = label.indexOf(`(${found.parameters.join(", ")}`) + 1;
    const parameters = found.parameters.map((parameter) => {
      const start = label.indexOf(parameter, end);
      end = start + parameter.length;
      return { label: [start, end] as [number, number] };
    });
    const isVariadic = found.parameters.at(-1)?.endsWith("...") === true;
    const activeParameter = isVariadic ? Math.min(commas, parameters.length - 1) : commas;
    return { signatures: [{ label, parameters }], activeSignature: 0, activeParameter };
  }
  return undefined;
}
