/** Compiles a pattern: parses it, builds and analyses its steps, and writes the program. */
import { Cell } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";
import { WordList } from "../../unicode/word-list.ts";
import type { CharacterSet } from "./character-set.ts";
import { findGuards, type Guard, testedBy } from "./guards.ts";
import { PatternParser } from "./parser.ts";
import { Prefix } from "./prefix.ts";
import {
  END_ENTRY,
  PatternError,
  type PatternHost,
  ProgramField,
  SHORT_STEP_SIZE,
  StepField,
  StepKind,
  TABLE_BYTES,
  UNBOUNDED,
  WIDE_ENTRY,
} from "./program.ts";
import { PatternScanner } from "./scanner.ts";
import { type Step, StepBuilder } from "./steps.ts";
import { AssertionTerm, GroupTerm, ListTerm, type Term } from "./terms.ts";

/** A step has 23 bits for the place of its table. */
const LARGEST_PROGRAM = 1 << 23;
/** How far back to look for an equal set to share, which keeps huge patterns linear. */
const SHARING_REACH = 200;

class WrittenSet extends Cell {
  constructor(
    readonly guard: Guard,
    readonly field: int,
    readonly earlier: WrittenSet | undefined,
  ) {
    super();
  }
}

class WrittenRanges extends Cell {
  constructor(
    readonly boundaries: WordList,
    readonly place: int,
    readonly earlier: WrittenRanges | undefined,
  ) {
    super();
  }
}

export class CompiledPattern extends Cell {
  readonly words: WordList;
  sets: WrittenSet | undefined;
  ranges: WrittenRanges | undefined;

  constructor(
    /** The head of the list of all steps. */
    readonly steps: Step,
    readonly entry: Step,
  ) {
    super();
    this.words = new WordList();
    this.sets = undefined;
    this.ranges = undefined;
  }

  end(): int {
    return 4 * this.words.count;
  }

  put(place: int, word: int): void {
    this.words.items[place >> 2] = word;
  }

  addTable(): int {
    const place = this.end();
    if (place >= LARGEST_PROGRAM) throw new PatternError("Regular expression too large");
    this.words.padTo((place + TABLE_BYTES) >> 2);
    return place;
  }

  addBits(place: int, bits: int): void {
    this.words.items[place >> 2] |= bits << (8 * (place & 3));
  }

  /** Gives a set a bit of a table, and returns the `Set` field that names it. */
  addSet(guard: Guard): int {
    const latest = this.sets;
    let reach = SHARING_REACH;
    for (let each = latest; each !== undefined && reach-- > 0; each = each.earlier) {
      if (each.guard.equals(guard)) return each.field;
    }
    const field =
      latest === undefined || (latest.field & 128) !== 0
        ? (this.addTable() << 8) | 1
        : latest.field + (latest.field & 255);
    for (let entry = guard.nextFrom(0); entry <= END_ENTRY; entry = guard.nextFrom(entry + 1)) {
      this.addBits((field >> 8) + entry, field & 255);
    }
    this.sets = new WrittenSet(guard, field, latest);
    return field;
  }

  addRanges(boundaries: WordList): int {
    let reach = SHARING_REACH;
    for (let each = this.ranges; each !== undefined && reach-- > 0; each = each.earlier) {
      if (each.boundaries.equals(boundaries)) return each.place;
    }
    const place = this.end();
    this.words.push(boundaries.count);
    this.words.append(boundaries);
    this.ranges = new WrittenRanges(boundaries, place, this.ranges);
    return place;
  }

  writeSteps(): void {
    let place: int = ProgramField.Size;
    for (let step: Step | undefined = this.steps; step !== undefined; step = step.later) {
      step.place = place;
      place += step.kind < StepKind.Member ? SHORT_STEP_SIZE : StepField.Size;
    }
    this.words.padTo(place >> 2);
    for (let step: Step | undefined = this.steps; step !== undefined; step = step.later) {
      this.writeStep(step);
    }
  }

  writeStep(step: Step): void {
    const place = step.place;
    this.put(place + StepField.Kind, step.kind);
    this.put(place + StepField.Next, step.next.place);
    this.put(place + StepField.Operand, step.operand);
    if (step.kind < StepKind.Member) return;
    this.put(place + StepField.Other, step.other.place);
    this.put(place + StepField.Minimum, step.minimum);
    this.put(place + StepField.Maximum, step.maximum);
    if (step.kind > StepKind.Fork) return;
    const tested = testedBy(step);
    this.put(place + StepField.Set, this.addSet(tested));
    if (step.kind === StepKind.Fork) {
      this.put(place + StepField.OtherSet, this.addSet(step.other.guard));
    } else if (step.kind < StepKind.Retreat && tested.has(WIDE_ENTRY)) {
      this.put(place + StepField.Ranges, this.addRanges((step.set as CharacterSet).boundaries));
    }
  }

  writeNames(parser: PatternParser): void {
    this.put(ProgramField.Names, this.end());
    for (let name = parser.names; name !== undefined; name = name.next) {
      this.words.push(name.group);
      this.words.push(name.codes.count);
      this.words.append(name.codes);
    }
    this.words.push(0);
  }

  writePrefix(prefix: Prefix): void {
    if (prefix.length === 0) return;
    const table = this.addTable();
    for (let entry = 0; entry <= WIDE_ENTRY; entry++) {
      this.addBits(table + entry, prefix.entries.items[entry] & ((1 << prefix.length) - 1));
    }
    this.put(ProgramField.Prefix, table);
    this.put(ProgramField.PrefixLength, prefix.length);
    this.put(ProgramField.FirstCharacter, prefix.onlyFirst() + 1);
  }

  /** A match that starts later in a leading run can only end where one from its start could. */
  writeLeadingSet(): void {
    const step = this.entry.pastSaves();
    const isRun = step.kind === StepKind.Run || step.kind === StepKind.Span;
    if (isRun && step.maximum === UNBOUNDED) {
      this.put(ProgramField.LeadingSet, this.addSet(testedBy(step)));
    }
  }
}

function isAnchored(term: Term | undefined): boolean {
  if (term instanceof AssertionTerm) return term.kind === StepKind.Start;
  if (term instanceof GroupTerm) return isAnchored(term.body);
  if (!(term instanceof ListTerm)) return false;
  if (term.isSequence) return isAnchored(term.first);
  for (let part = term.first; part !== undefined; part = part.after) {
    if (!isAnchored(part)) return false;
  }
  return true;
}

/** Throws a `PatternError` if the pattern is not valid. */
export function compilePattern(source: string, flags: int, host: PatternHost): CompiledPattern {
  const scanner = new PatternScanner(source, flags, host);
  const parser = new PatternParser(scanner);
  const pattern = parser.pattern();
  const builder = new StepBuilder(parser);
  const program = new CompiledPattern(builder.first, builder.term(pattern, builder.first, false));
  findGuards(builder.first);

  program.writeSteps();
  program.writeNames(parser);
  program.put(ProgramField.Flags, flags);
  program.put(ProgramField.GroupCount, parser.groupCount);
  program.put(ProgramField.RegisterCount, builder.registerCount);
  program.put(ProgramField.Entry, program.entry.place);
  if (isAnchored(pattern)) {
    program.put(ProgramField.IsAnchored, 1);
  } else {
    program.writePrefix(new Prefix(scanner).analyse(pattern));
    if (!parser.hasReferences) program.writeLeadingSet();
  }
  return program;
}
