/**
 * esbuild turns every top-level `const` and class into a `var`, which V8 must load and check at
 * each use. This finds the numbers, to be written in place, and makes the rest `const` again. It
 * relies on the form of an unminified bundle: one top-level declaration at the start of each line.
 */

/** A constant whose value may be arithmetic on numbers and on other such constants. */
const NUMERIC_CONSTANT = /^var ([A-Z][A-Z0-9_]*) = ([-+*/|&~<>(). \w]+);$/gm;
/** Any variable with a value, but for an enum's object, which reads itself. */
const VARIABLE = /^var (?=\w+ = (?!\/\* @__PURE__ \*\/ \(\())/gm;

export interface ExposedConstants {
  /** The bundle, less the declarations of the numbers. */
  readonly code: string;
  readonly numbers: Record<string, string>;
}

export function exposeConstants(bundle: string): ExposedConstants {
  const numbers: Record<string, string> = {};
  // Other people's code may assign to its variables.
  const parts = bundle
    .split(/^(?=\/\/ \S+\.[cm]?[jt]s$)/m)
    .map((part) => (/^\S* \S*node_modules\//.test(part) ? part : exposeIn(part, numbers)));
  return { code: parts.join(""), numbers };
}

function exposeIn(source: string, numbers: Record<string, string>): string {
  const rest = source.replace(NUMERIC_CONSTANT, (declaration, name, expression) => {
    const value = evaluate(expression, numbers);
    if (value === undefined) return declaration;
    numbers[name] = String(value);
    return "";
  });
  return rest.replace(VARIABLE, "const ");
}

function evaluate(expression: string, known: Record<string, string>): number | undefined {
  const arithmetic = expression
    .replace(/\/\*.*?\*\//g, "")
    .replace(/\b[A-Z]\w*/g, (name) => (Object.hasOwn(known, name) ? `(${known[name]})` : name));
  if (/\b[A-Za-z_]/.test(arithmetic)) return undefined;
  const value: unknown = new Function(`return ${arithmetic}`)();
  // Infinities and negative zero do not survive as literals.
  const isPlain = typeof value === "number" && Number.isFinite(value) && !Object.is(value, -0);
  return isPlain ? value : undefined;
}
