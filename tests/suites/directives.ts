// Reads the DejaGnu directives in GCC's tests, such as
//   { dg-options "-mpc64" { target { i?86-*-* x86_64-*-* } } }

import { HOST, type TestTarget } from "../../bench/targets.ts";

/** A Tcl word, or a braced list of them. */
type Item = string | Item[];

/** The effective-target keywords that the tests use and hold unless a target lacks them; any other is false. */
const PROPERTIES = new Set(
  `alloca c99_runtime dfp double64plus fileio fpic indirect_jumps int128 int32 int32plus
  label_values longlong64 lp64 mmap return_address signal stdint_types trampolines
  untyped_assembly unwrapped`.split(/\s+/),
);

export interface Directives {
  flags: string[];
  applies: boolean;
}

/** Parses from just after an opening brace to the one that closes it. */
function parseList(text: string): Item[] {
  const open: Item[][] = [[]];
  for (const [token, quoted] of text.matchAll(/"((?:\\.|[^"\\])*)"|[{}]|[^\s{}"]+/g)) {
    const innermost = open[open.length - 1];
    if (token === "{") {
      const list: Item[] = [];
      innermost.push(list);
      open.push(list);
    } else if (token !== "}") innermost.push(quoted ?? token);
    else if (open.length > 1) open.pop();
    else break;
  }
  return open[0];
}

function holdsOn(target: TestTarget, selector: Item): boolean {
  const holds = (part: Item): boolean => holdsOn(target, part);
  if (typeof selector === "string") {
    if (!selector.includes("-"))
      return PROPERTIES.has(selector) && !target.lacks.includes(selector);
    return new RegExp(`^${selector.replaceAll("?", ".").replaceAll("*", ".*")}$`).test(
      target.triple,
    );
  }
  const [first, operator, ...rest] = selector;
  if (first === "target") return holds(selector.slice(1));
  if (first === "!") return !holds(operator);
  if (operator === "&&") return holds(first) && holds(rest);
  if (operator === "||") return holds(first) || holds(rest);
  return selector.some(holds);
}

function flagsIn(item: Item): string[] {
  return typeof item === "string" ? item.split(/\s+/).filter(Boolean) : item.flatMap(flagsIn);
}

export function readDirectives(source: string, target: TestTarget = HOST): Directives {
  const holds = (selector: Item): boolean => holdsOn(target, selector);
  let options: string[] = [];
  const additional: string[] = [];
  let applies = true;
  for (const [, text] of source.matchAll(/\{\s*(dg-.*)/g)) {
    const [name, value, selector, onlyWithFlags] = parseList(text);
    const selected = selector === undefined || holds(selector);
    if (name === "dg-options" && selected) options = flagsIn(value);
    if (name === "dg-additional-options" && selected) additional.push(...flagsIn(value));
    if (name === "dg-require-effective-target") applies &&= holds(value);
    if (name === "dg-do") applies &&= selected;
    // Skips that depend on flags concern GCC's own optimiser, so those tests still run.
    if (name === "dg-skip-if" && onlyWithFlags === undefined) applies &&= !selected;
  }
  return { flags: [...options, ...additional], applies };
}
