/** The tree of a pattern. Case and the other flags are already worked into it. */
import { Cell } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";
import type { WordList } from "../../unicode/word-list.ts";
import type { CharacterSet } from "./character-set.ts";
import type { StepKind } from "./program.ts";

export abstract class Term extends Cell {
  /** The neighbours in a sequence or among alternatives. */
  before: Term | undefined;
  after: Term | undefined;

  constructor(public canBeEmpty: boolean) {
    super();
    this.before = undefined;
    this.after = undefined;
  }
}

export class CharacterTerm extends Term {
  constructor(readonly set: CharacterSet) {
    super(false);
  }
}

/** A sequence, or else alternatives. */
export class ListTerm extends Term {
  first: Term | undefined;
  last: Term | undefined;

  constructor(readonly isSequence: boolean) {
    super(isSequence);
    this.first = undefined;
    this.last = undefined;
  }

  add(term: Term): ListTerm {
    const last = this.last;
    if (last === undefined) this.first = term;
    else last.after = term;
    term.before = last;
    term.after = undefined;
    this.last = term;
    if (term.canBeEmpty !== this.isSequence) this.canBeEmpty = term.canBeEmpty;
    return this;
  }

  simplified(): Term {
    const first = this.first;
    return first !== undefined && first === this.last ? first : this;
  }
}

export class GroupTerm extends Term {
  constructor(
    readonly group: int,
    readonly body: Term,
  ) {
    super(body.canBeEmpty);
  }
}

export class RepeatTerm extends Term {
  constructor(
    readonly body: Term,
    readonly minimum: int,
    readonly maximum: int,
    readonly isGreedy: boolean,
    /** The groups inside, which each round starts without. */
    readonly firstGroup: int,
    readonly endGroup: int,
  ) {
    super(minimum === 0 || body.canBeEmpty);
  }
}

export class LookTerm extends Term {
  constructor(
    readonly body: Term,
    readonly isBehind: boolean,
    readonly isNegative: boolean,
  ) {
    super(true);
  }
}

export class AssertionTerm extends Term {
  constructor(
    readonly kind: StepKind,
    readonly operand: int,
  ) {
    super(true);
  }
}

export class ReferenceTerm extends Term {
  constructor(
    readonly group: int,
    readonly name: WordList | undefined,
  ) {
    super(true);
  }
}

export class GroupName extends Cell {
  next: GroupName | undefined;

  constructor(
    readonly codes: WordList,
    readonly group: int,
  ) {
    super();
    this.next = undefined;
  }
}
