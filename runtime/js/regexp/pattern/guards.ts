/**
 * Works out, for each step, at which next characters going on from it can succeed. The matcher
 * then makes no choice that is bound to fail, and a run that nothing can follow from inside keeps
 * none. Characters beyond Latin-1 count as one, so the answer may be too large but never too small.
 */
import { Cell, Uint32List } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";
import { Ascii } from "../../unicode/ascii.ts";
import type { CharacterSet } from "./character-set.ts";
import { END_ENTRY, StepKind, WIDE_ENTRY } from "./program.ts";
import type { Step } from "./steps.ts";

const GUARD_WORDS = 17;
const FULL_WORD = 0xffff;

/** A set of table entries, sixteen to a word. */
export class Guard extends Cell {
  readonly words: Uint32List;

  constructor() {
    super();
    this.words = new Uint32List(GUARD_WORDS);
    this.fill(0);
  }

  fill(word: int): void {
    for (let index = 0; index < GUARD_WORDS; index++) this.words[index] = word;
  }

  has(entry: int): boolean {
    return ((this.words[entry >> 4] >> (entry & 15)) & 1) !== 0;
  }

  /** The first member from an entry on, or else one past `END_ENTRY`. */
  nextFrom(first: int): int {
    let entry = first;
    while (entry <= END_ENTRY && !this.has(entry)) {
      entry = this.words[entry >> 4] >> (entry & 15) === 0 ? (entry | 15) + 1 : entry + 1;
    }
    return entry;
  }

  add(code: int): void {
    this.addEntry(code < WIDE_ENTRY ? code : WIDE_ENTRY);
  }

  addEntry(entry: int): void {
    this.words[entry >> 4] |= 1 << (entry & 15);
  }

  addSet(set: CharacterSet): Guard {
    const list = set.boundaries;
    for (let index = 0; index < list.count; index += 2) {
      const end = list.items[index + 1];
      for (let code: int = list.items[index]; code < end && code < WIDE_ENTRY; code++) {
        this.addEntry(code);
      }
      if (end > WIDE_ENTRY) {
        this.addEntry(WIDE_ENTRY);
        break;
      }
    }
    return this;
  }

  /** Adds what is in both of two guards, and says whether anything was new. */
  addShared(left: Guard, right: Guard): boolean {
    let added = 0;
    for (let index = 0; index < GUARD_WORDS; index++) {
      const word = left.words[index] & right.words[index];
      added |= word & ~this.words[index];
      this.words[index] |= word;
    }
    return added !== 0;
  }

  addAll(other: Guard): boolean {
    return this.addShared(other, other);
  }

  remove(other: Guard): Guard {
    for (let index = 0; index < GUARD_WORDS; index++) this.words[index] &= ~other.words[index];
    return this;
  }

  equals(other: Guard): boolean {
    for (let index = 0; index < GUARD_WORDS; index++) {
      if (this.words[index] !== other.words[index]) return false;
    }
    return true;
  }
}

/** What a step accepts whatever follows it. */
function seedGuard(step: Step): void {
  const guard = step.guard;
  switch (step.kind) {
    case StepKind.Unit:
      guard.add(step.operand);
      break;
    case StepKind.Member:
    case StepKind.Run:
    case StepKind.Span:
      guard.addSet(step.set as CharacterSet);
      break;
    case StepKind.LineEnd:
      guard.add(Ascii.LineFeed);
      guard.add(Ascii.Return);
      guard.addEntry(WIDE_ENTRY);
      guard.addEntry(END_ENTRY);
      break;
    case StepKind.End:
      guard.addEntry(END_ENTRY);
      break;
    case StepKind.Match:
    case StepKind.Accept:
    case StepKind.Reject:
    case StepKind.Reference:
    case StepKind.ReferenceBack:
    case StepKind.MemberBack:
      guard.fill(FULL_WORD);
      break;
  }
}

/** Adds what a step accepts because its successors do, and says whether anything was new. */
function spreadGuard(step: Step): boolean {
  const guard = step.guard;
  switch (step.kind) {
    case StepKind.Unit:
    case StepKind.Member:
    case StepKind.End:
    case StepKind.LineEnd:
      return false;
    case StepKind.Run:
    case StepKind.Span:
      return step.minimum === 0 && guard.addAll(step.next.guard);
    case StepKind.Look:
      return guard.addShared(step.next.guard, step.other.guard);
    case StepKind.Fork:
    case StepKind.Below: {
      const hasGrown = guard.addAll(step.other.guard);
      return guard.addAll(step.next.guard) || hasGrown;
    }
    default:
      return guard.addAll(step.next.guard);
  }
}

function canGiveBackUsefully(run: Step): boolean {
  const follower = run.next.pastSaves();
  if (follower.kind === StepKind.Match || follower.kind === StepKind.Accept) return false;
  return new Guard().addShared(new Guard().addSet(run.set as CharacterSet), follower.guard);
}

export function findGuards(first: Step): void {
  for (let step: Step | undefined = first; step !== undefined; step = step.later) seedGuard(step);
  for (let hasGrown = true; hasGrown; ) {
    hasGrown = false;
    for (let step: Step | undefined = first; step !== undefined; step = step.later) {
      if (spreadGuard(step)) hasGrown = true;
    }
  }
  for (let step: Step | undefined = first; step !== undefined; step = step.later) {
    if (step.kind === StepKind.Run && !canGiveBackUsefully(step)) step.kind = StepKind.Span;
  }
}

/** The set that a step's `Set` field names. */
export function testedBy(step: Step): Guard {
  if (step.kind === StepKind.Fork || step.kind === StepKind.Retreat) return step.next.guard;
  const members = new Guard().addSet(step.set as CharacterSet);
  if (step.kind !== StepKind.Skip) return members;
  const stops = new Guard();
  stops.addEntry(WIDE_ENTRY);
  return members.remove(stops).remove(step.next.next.guard);
}
