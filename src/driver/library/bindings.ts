/** Writes the JavaScript that calls a library's functions, and its TypeScript declarations. */
import type { FunctionShape, ScalarShape, ValueShape } from "../../front/c/interface.ts";

/** What the module exports beside the functions. */
export const HELPERS_NAME = "wasm";

const HEADING = "// Made by 'quern build --library'. Changes will be lost.\n";

const HELPERS_DECLARATION = `/** A place in the library's memory; 0 is the null pointer. */
export type Address = number;

export declare const ${HELPERS_NAME}: {
  readonly memory: { readonly buffer: ArrayBuffer };
  /** The functions that the library imports, by module and name. Set them before they are called. */
  readonly imports: Record<string, Record<string, (...values: never[]) => unknown>>;
  /** Each takes the lines of a standard stream; at first they go to the console. */
  print: (line: string) => void;
  printError: (line: string) => void;
  /** A view of the memory. It is emptied when the memory grows, so do not keep it. */
  bytes(address: Address, length: number): Uint8Array;
  /** Throws a RangeError if there is no room. */
  malloc(size: number): Address;
  free(address: Address): void;
  /** Decodes UTF-8 up to a zero byte. */
  readString(address: Address): string | null;
  /** As \`readString\`, and then frees it. */
  takeString(address: Address): string | null;
};
`;

/** The words that cannot name a parameter in JavaScript, but can in C. */
const RESERVED = new RegExp(
  "^(arguments|await|catch|class|debugger|delete|eval|export|extends|false|finally|" +
    "function|implements|import|in|instanceof|interface|let|new|null|package|private|" +
    "protected|public|super|this|throw|true|try|typeof|var|with|yield)$",
);

/** The name under which the module exports the function. */
export function publicName({ name, exportName }: FunctionShape): string {
  return exportName || name;
}

/** The typed arrays that may stand for an array of these; undefined for any bytes, or a string. */
function arraysOf({ kind, size }: ScalarShape): string[] | undefined {
  if (kind === "function") return [];
  if (kind === "other" || size === 1) return undefined;
  if (kind === "float") return [`Float${size * 8}Array`];
  const arrays = ["Int", "Uint"].map((sign) => `${size === 8 ? "Big" : ""}${sign}${size * 8}Array`);
  return kind === "signed" ? arrays : arrays.toReversed();
}

function isWide({ kind, size }: ScalarShape): boolean {
  return size === 8 && kind !== "float";
}

/** How runtime/wasm/library.js is to convert a result, and the type that it then has. */
function resultOf({
  result,
  returnsAllocation,
}: FunctionShape): [conversion: string, type: string] {
  if (result.pointee?.kind === "character" && (returnsAllocation || result.pointsToConstant))
    return [returnsAllocation ? "owned string" : "string", "string | null"];
  if (result.pointee !== null) return ["unsigned", "Address"];
  if (result.kind === "void") return ["plain", "void"];
  if (result.kind === "boolean") return ["boolean", "boolean"];
  if (isWide(result)) return [result.kind === "unsigned" ? "unsigned bigint" : "plain", "bigint"];
  return [result.kind === "unsigned" ? "unsigned" : "plain", "number"];
}

function parameterConversion(shape: ValueShape): string | object {
  if (shape.pointee === null)
    return shape.kind === "boolean" ? "boolean" : isWide(shape) ? "bigint" : "number";
  return { arrays: arraysOf(shape.pointee), isWritten: !shape.pointsToConstant };
}

function parameterType(shape: ValueShape): string {
  const { pointee } = shape;
  if (pointee === null)
    return shape.kind === "boolean" ? "boolean" : isWide(shape) ? "bigint | number" : "number";
  const isText =
    pointee.kind === "character" || (pointee.kind !== "other" && shape.pointsToConstant);
  const bytes = [...(isText ? ["string"] : []), "ArrayBufferView", "ArrayBuffer"];
  return [...(arraysOf(pointee) ?? bytes), "Address", "null"].join(" | ");
}

/** Functions are declared under names of our own, since C's may be reserved words here. */
function exportList(functions: readonly FunctionShape[]): string {
  const entries = functions.map((shape, index) => {
    const name = publicName(shape);
    return `  $${index} as ${/^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name)},\n`;
  });
  return `export {\n${entries.join("")}};\n`;
}

export function writeScript(
  loader: string,
  moduleName: string,
  functions: readonly FunctionShape[],
): string {
  const url = JSON.stringify(`./${encodeURIComponent(moduleName)}`);
  const bindings = functions.map((shape, index) => {
    const values = [
      shape.exportName || shape.symbol,
      resultOf(shape)[0],
      shape.parameters.map(parameterConversion),
    ];
    return `const $${index} = bind(${JSON.stringify(values).slice(1, -1)});\n`;
  });
  return [
    HEADING,
    loader.replace(/^export /m, ""),
    `\nconst { wasm, bind } = await load(new URL(${url}, import.meta.url));\n`,
    ...bindings,
    `export { ${HELPERS_NAME} };\n`,
    exportList(functions),
  ].join("");
}

export function writeDeclarations(functions: readonly FunctionShape[]): string {
  const declarations = functions.map((shape, index) => {
    const parameters = shape.parameters.map((parameter, position) => {
      const name = shape.parameterNames[position] ?? "";
      const isUsable = /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name);
      return `${isUsable ? name : `$${position + 1}`}: ${parameterType(parameter)}`;
    });
    const comment = `/** \`${shape.declaration.replaceAll("*/", "* /")}\` */`;
    return `${comment}\ndeclare function $${index}(${parameters.join(", ")}): ${resultOf(shape)[1]};\n`;
  });
  return [HEADING, HELPERS_DECLARATION, ...declarations, exportList(functions)].join("\n");
}
