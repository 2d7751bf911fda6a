/**
 * The compiled form of a pattern: a header, steps, ranges and tables, all in 32-bit words.
 *
 * Everything in this folder is both the runtime's subset and ordinary TypeScript, and imports
 * nothing that is not. So one compiler serves literals, inside Quern, and `new RegExp`, inside the
 * program. It keeps to what the two have in common: numbers below 2^31, no intrinsics, and no
 * reading of items that it has not written.
 */
import { Cell } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";

/** In the order of `FLAG_LETTERS`. */
export enum PatternFlag {
  HasIndices = 1,
  Global = 2,
  IgnoreCase = 4,
  Multiline = 8,
  DotAll = 16,
  Unicode = 32,
  UnicodeSets = 64,
  Sticky = 128,
  EitherUnicode = 96,
}

export const FLAG_LETTERS = "dgimsuvy";

/** The flags that letters name, or -1. */
export function parsePatternFlags(letters: string): int {
  let flags = 0;
  for (let index = 0; index < letters.length; index++) {
    let bit = 0;
    while (bit < 8 && FLAG_LETTERS.charCodeAt(bit) !== letters.charCodeAt(index)) bit++;
    if (bit === 8 || (flags & (1 << bit)) !== 0) return -1;
    flags |= 1 << bit;
  }
  return (flags & PatternFlag.EitherUnicode) === PatternFlag.EitherUnicode ? -1 : flags;
}

/** What the compiler throws for a pattern that is not valid. */
export class PatternError extends Cell {
  constructor(readonly message: string) {
    super();
  }
}

/** What the compiler needs from the place where it runs. */
export class PatternHost extends Cell {
  constructor(
    /** Called at each level of nesting; throws if the stack is nearly full. */
    readonly checkDepth: () => void,
    /** The tables for `\p`, which a program that cannot ask for them lacks. */
    public propertyNames: string,
    public propertyData: string,
  ) {
    super();
  }
}

/** Byte offsets in the header. Those that name a place hold its byte offset in the program. */
export enum ProgramField {
  Flags = 0,
  /** With the whole match, which is group 0. Group `n` has registers `2n` and `2n + 1`. */
  GroupCount = 4,
  RegisterCount = 8,
  Entry = 12,
  /** For each named group: its number, the length of its name, and code points. Ends with 0. */
  Names = 16,
  /** A table in which bit `n` says that a character can be the `n`th of a match. */
  Prefix = 20,
  /** How many bits of the prefix table are in use. No match is shorter. */
  PrefixLength = 24,
  /** The only Latin-1 character that can start a match, plus one; or 0. */
  FirstCharacter = 28,
  /** Whether a match can only begin at the start of the input. */
  IsAnchored = 32,
  /** A set such that, after a failure, no match begins among the members that follow; or 0. */
  LeadingSet = 36,
  Size = 40,
}

/**
 * Each step goes on to `Next` or fails. Failure resumes the latest choice, and undoes the writes
 * to registers since.
 */
export enum StepKind {
  Match,
  /** The code unit `Operand`. */
  Unit,
  /** Writes the position to register `Operand`. */
  Save,
  /** The same with no undoing, for a group that every match passes through once. */
  Mark,
  Zero,
  Increment,
  /** Fails if the position is still that in register `Operand`. */
  Progress,
  Start,
  End,
  LineStart,
  LineEnd,
  /** `\b` if `Operand` is 1, `\B` if 0. */
  Boundary,
  /** The text of group `Operand`. */
  Reference,
  ReferenceBack,
  /** Opens a lookaround: the position and the count of choices go to two registers. */
  Look,
  /** Closes a positive lookaround, dropping its choices. */
  Accept,
  /** Closes a negative lookaround, by failing past its choices. */
  Reject,
  // The steps from here on have all the fields.
  /** One member of `Set`: a code point if `Operand` is 1, else a code unit. */
  Member,
  MemberBack,
  /** From `Minimum` to `Maximum` members, as many as there are. Gives back through `Other`. */
  Run,
  /** A run that never gives back. */
  Span,
  /** Gives back members of a run until the next character is in `Set`. */
  Retreat,
  /** Passes over the Latin-1 members of `Set`. */
  Skip,
  /** Tries `Next` if the next character is in `Set`, then `Other` if it is in `OtherSet`. */
  Fork,
  /** Goes to `Other` unless register `Operand` is below `Maximum`. */
  Below,
  /** Unsets the registers from `Minimum` up to `Maximum`. */
  Clear,
}

export enum StepField {
  Kind = 0,
  Next = 4,
  Operand = 8,
  /** The place of a table, shifted left by eight, and the set's bit in its entries. */
  Set = 12,
  /** The place of a count and of the boundaries of the set, for what lies beyond Latin-1. */
  Ranges = 16,
  OtherSet = Ranges,
  Other = 20,
  Minimum = 24,
  Maximum = 28,
  Size = 32,
}

/** The steps before `Member` end after their operand. */
export const SHORT_STEP_SIZE = StepField.Set;

/** A table has a byte for each Latin-1 character, one for all wider ones, and one for the end. */
export const WIDE_ENTRY = 256;
export const END_ENTRY = 257;
export const TABLE_BYTES = 260;
export const UNBOUNDED = 0x7fffffff;

/** An entry of the matcher's stack; see backtrack.ts. */
export enum EntryField {
  Step = 0,
  Position = 4,
  Limit = 8,
}
export const ENTRY_SIZE = 12;

/** What an attempt gives instead of the end of a match. */
export enum Attempt {
  Failed = -1,
  OutOfMemory = -2,
}
