/** The compiled patterns of a program's literals, as static cells of the runtime's `Pattern`. */
import type { CompiledPattern } from "../../../../runtime/js/regexp/pattern/compile.ts";
import { ProgramField } from "../../../../runtime/js/regexp/pattern/program.ts";
import { Func } from "../../../ir/function.ts";
import { Attribute, GlobalKind } from "../../../ir/module.ts";
import type { PlainCell, StaticCell } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { ManagedBuilder } from "../managed.ts";
import { compileLiteral } from "./literal.ts";
import { MATCHER_SIGNATURE, writeMatcher } from "./matcher.ts";

/** Patterns beyond these sizes are left to the interpreter, to keep builds quick and small. */
const MOST_STEPS_EACH = 200;
const MOST_STEPS_IN_ALL = 1000;

/** With a profile, what it saw used gets this much more. */
const MOST_SEEN_STEPS_EACH = 2000;
const MOST_SEEN_STEPS_IN_ALL = 6000;

/** A pattern that a profile saw being matched against input of one width. */
export interface SeenPattern {
  readonly source: string;
  readonly flags: string;
  readonly isWide: boolean;
}

interface KnownPattern {
  readonly cell: PlainCell;
  readonly compiled: CompiledPattern;
}

/** From a literal, these keys lead to compiling a pattern with `u` or `v` as the program runs. */
const KEYS_TO_UNICODE_MODE = ["constructor", "flags", "unicode", "unicodeSets"];

/** The program as the runtime keeps it: a string with one byte in each character. */
function programText({ words }: CompiledPattern): string {
  let text = "";
  for (let index = 0; index < words.count; index++) {
    const word = words.items[index];
    text += String.fromCharCode(word & 255, (word >> 8) & 255, (word >> 16) & 255, word >>> 24);
  }
  return text;
}

function stepCountOf({ steps }: CompiledPattern): number {
  let count = 0;
  for (let step = steps.later; step !== undefined; step = step.later) count++;
  return count;
}

export class Patterns {
  private readonly known = new Map<string, KnownPattern>();
  private readonly seen: [KnownPattern, boolean][] = [];
  private readonly literals = new Map<StaticCell, { source: string; flags: string }>();

  constructor(private readonly image: Image) {}

  /** Parsing has refused any literal that does not compile. */
  cellOf(source: string, flags: string): PlainCell {
    return (this.find(source, flags) as KnownPattern).cell;
  }

  /** Given the commonest first. Gives the cells of those that are to have machine code. */
  foretell(patterns: readonly SeenPattern[]): PlainCell[] {
    let total = 0;
    // A single character can make another input wide, so the other width gets what room is left.
    const others = patterns.map((pattern) => ({ ...pattern, isWide: !pattern.isWide }));
    for (const { source, flags, isWide } of [...patterns, ...others]) {
      const pattern = this.find(source, flags);
      const size = pattern === undefined ? Infinity : stepCountOf(pattern.compiled);
      if (pattern === undefined || size > MOST_SEEN_STEPS_EACH) continue;
      if (this.seen.some(([{ cell }, wide]) => cell === pattern.cell && wide === isWide)) continue;
      total += size;
      if (total > MOST_SEEN_STEPS_IN_ALL) break;
      this.seen.push([pattern, isWide]);
    }
    return [...new Set(this.seen.map(([{ cell }]) => cell))];
  }

  private find(source: string, flags: string): KnownPattern | undefined {
    const { image } = this;
    const literal = `${source}/${[...flags].sort().join("")}`;
    const known = this.known.get(literal);
    if (known !== undefined) return known;
    const compiled = compileLiteral(source, flags);
    if (typeof compiled === "string") return undefined;
    const cell = image.cell("Pattern", {
      source: image.text(source),
      program: image.text(programText(compiled)),
      flags: compiled.words.items[ProgramField.Flags >> 2],
      groupCount: compiled.words.items[ProgramField.GroupCount >> 2],
      names: undefined,
      matcher: { id: image.runtimeFunction("attemptLatin1").id },
      wideMatcher: { id: image.runtimeFunction("attemptWide").id },
    });
    this.known.set(literal, { cell, compiled });
    this.literals.set(cell, { source, flags });
    return { cell, compiled };
  }

  literalOf(cell: StaticCell): { readonly source: string; readonly flags: string } | undefined {
    return this.literals.get(cell);
  }

  /** Once all is lowered: links the tables for `\p` if they may be needed. */
  keepPropertyTables(): void {
    const { image } = this;
    const namesWay = KEYS_TO_UNICODE_MODE.some((name) => image.hasAtom(name));
    // `split` may compile a literal again, with one more flag.
    const isWanted = [...this.known.keys()].some((literal) => namesWay || /\\p/i.test(literal));
    if (!isWanted && !image.hasAtom("RegExp")) return;
    image.module.globals[image.runtimeFunction("providePropertyTables").id].attributes |=
      Attribute.Used;
  }

  /** Gives patterns machine code of their own: those that were seen, and then the shortest first. */
  compileMatchers(): void {
    for (const [pattern, isWide] of this.seen) this.compileMatcher(pattern, isWide);
    const done = new Set(this.seen.flatMap(([{ cell }, isWide]) => (isWide ? [] : [cell])));
    const candidates = [...this.known.values()]
      .filter(({ cell }) => !done.has(cell))
      .map((pattern) => ({ ...pattern, size: stepCountOf(pattern.compiled) }))
      .sort((one, other) => one.size - other.size);
    let total = 0;
    for (const pattern of candidates) {
      total += pattern.size;
      if (pattern.size > MOST_STEPS_EACH || total > MOST_STEPS_IN_ALL) break;
      this.compileMatcher(pattern, false);
    }
  }

  private compileMatcher({ cell, compiled }: KnownPattern, isWide: boolean): void {
    const { image } = this;
    const matcher = image.module.declareUnique("matcher", GlobalKind.Function);
    matcher.attributes |= Attribute.NeverCollects;
    matcher.body = new Func(image.module.target, matcher.id, MATCHER_SIGNATURE);
    writeMatcher(new ManagedBuilder(image, matcher.body), compiled, isWide);
    cell.fields[isWide ? "wideMatcher" : "matcher"] = matcher;
  }
}
