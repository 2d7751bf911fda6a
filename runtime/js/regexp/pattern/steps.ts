/** Turns terms into a graph of steps. It builds from the end, so each step knows what follows. */
import { Cell } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";
import {
  isSurrogate,
  LAST_CODE_POINT,
  leadSurrogateOf,
  trailSurrogateOf,
} from "../../unicode/characters.ts";
import { CharacterSet, SetOperation } from "./character-set.ts";
import { Guard } from "./guards.ts";
import type { PatternParser } from "./parser.ts";
import { PatternError, StepKind, UNBOUNDED } from "./program.ts";
import {
  AssertionTerm,
  CharacterTerm,
  GroupTerm,
  ListTerm,
  LookTerm,
  ReferenceTerm,
  RepeatTerm,
  type Term,
} from "./terms.ts";

/** See `StepKind` for what the fields mean. */
export class Step extends Cell {
  next: Step;
  other: Step;
  set: CharacterSet | undefined;
  minimum: int;
  maximum: int;
  /** The characters at which going on from here can succeed. */
  readonly guard: Guard;
  /** The step that was made after this one. */
  later: Step | undefined;
  /** The byte offset in the program. */
  place: int;

  constructor(
    public kind: StepKind,
    readonly operand: int,
  ) {
    super();
    this.next = this;
    this.other = this;
    this.set = undefined;
    this.minimum = 0;
    this.maximum = 0;
    this.guard = new Guard();
    this.later = undefined;
    this.place = 0;
  }

  /** The first step from here on that does more than note the position. */
  pastSaves(): Step {
    let step: Step = this;
    while (step.kind === StepKind.Save || step.kind === StepKind.Mark) step = step.next;
    return step;
  }
}

export class StepBuilder extends Cell {
  /** The step that ends a match, and heads the list of all. */
  readonly first: Step;
  latest: Step;
  registerCount: int;
  /** How many alternations, repetitions and lookarounds enclose the term being built. */
  optionalDepth: int;

  constructor(readonly parser: PatternParser) {
    super();
    this.first = new Step(StepKind.Match, 0);
    this.latest = this.first;
    this.registerCount = 2 * parser.groupCount;
    this.optionalDepth = 0;
  }

  add(kind: StepKind, operand: int, next: Step): Step {
    const step = new Step(kind, operand);
    step.next = next;
    this.latest.later = step;
    this.latest = step;
    return step;
  }

  fork(preferred: Step, other: Step): Step {
    const step = this.add(StepKind.Fork, 0, preferred);
    step.other = other;
    return step;
  }

  below(register: int, bound: int, whenBelow: Step, otherwise: Step): Step {
    const step = this.add(StepKind.Below, register, whenBelow);
    step.maximum = bound;
    step.other = otherwise;
    return step;
  }

  /** A step that reads members of a set, by code point only if that makes a difference. */
  reading(kind: StepKind, set: CharacterSet, next: Step): Step {
    const needsPoints = set.hasAnyOf(0xd800, 0xdfff) || set.hasAnyOf(0x10000, LAST_CODE_POINT);
    const step = this.add(kind, this.parser.scanner.isUnicode && needsPoints ? 1 : 0, next);
    step.set = set;
    return step;
  }

  term(term: Term, next: Step, isBackward: boolean): Step {
    this.parser.scanner.host.checkDepth();
    if (term instanceof CharacterTerm) return this.character(term.set, next, isBackward);
    if (term instanceof AssertionTerm) return this.add(term.kind, term.operand, next);
    if (term instanceof ListTerm && term.isSequence) return this.sequence(term, next, isBackward);
    if (term instanceof ReferenceTerm) return this.reference(term, next, isBackward);
    if (term instanceof GroupTerm) {
      const isCertain = this.optionalDepth === 0 && !this.parser.hasReferences;
      const kind = isCertain ? StepKind.Mark : StepKind.Save;
      const opening = 2 * term.group + (isBackward ? 1 : 0);
      const body = this.term(term.body, this.add(kind, opening ^ 1, next), isBackward);
      return this.add(kind, opening, body);
    }
    this.optionalDepth++;
    let step: Step;
    if (term instanceof RepeatTerm) step = this.repeat(term, next, isBackward);
    else if (term instanceof LookTerm) step = this.look(term, next);
    else step = this.choice(term as ListTerm, undefined, next, isBackward);
    this.optionalDepth--;
    return step;
  }

  reference(term: ReferenceTerm, next: Step, isBackward: boolean): Step {
    const name = term.name;
    const group = name === undefined ? term.group : this.parser.groupNamed(name);
    if (group === 0) throw new PatternError("Invalid named capture referenced");
    return this.add(isBackward ? StepKind.ReferenceBack : StepKind.Reference, group, next);
  }

  character(set: CharacterSet, next: Step, isBackward: boolean): Step {
    if (isBackward) return this.reading(StepKind.MemberBack, set, next);
    const code = set.single();
    if (code < 0 || isSurrogate(code) || (code > 0xffff && !this.parser.scanner.isUnicode)) {
      return this.reading(StepKind.Member, set, next);
    }
    if (code <= 0xffff) return this.add(StepKind.Unit, code, next);
    const trail = this.add(StepKind.Unit, trailSurrogateOf(code), next);
    return this.add(StepKind.Unit, leadSurrogateOf(code), trail);
  }

  sequence(list: ListTerm, next: Step, isBackward: boolean): Step {
    let step = next;
    let term = isBackward ? list.first : list.last;
    while (term !== undefined) {
      step = this.term(term, step, isBackward);
      term = isBackward ? term.after : term.before;
    }
    return step;
  }

  choice(list: ListTerm, omitted: Term | undefined, next: Step, isBackward: boolean): Step {
    let rest: Step | undefined;
    for (let term = list.last; term !== undefined; term = term.before) {
      if (term === omitted) continue;
      const step = this.term(term, next, isBackward);
      rest = rest === undefined ? step : this.fork(step, rest);
    }
    return rest ?? next;
  }

  look(term: LookTerm, next: Step): Step {
    const register = this.registerCount;
    this.registerCount += 2;
    const closing = this.add(term.isNegative ? StepKind.Reject : StepKind.Accept, register, next);
    const body = this.term(term.body, closing, term.isBehind);
    const step = this.add(StepKind.Look, register, term.isNegative ? this.fork(body, next) : body);
    step.other = next;
    return step;
  }

  repeat(term: RepeatTerm, next: Step, isBackward: boolean): Step {
    const body = term.body;
    if (term.maximum === 0) {
      // Built only so that its references are checked.
      this.term(body, next, isBackward);
      return next;
    }
    if (body instanceof CharacterTerm && !isBackward) {
      if (term.isGreedy || term.minimum === term.maximum) {
        return this.run(body.set, term.minimum, term.maximum, next);
      }
      if (term.maximum === UNBOUNDED) return this.lazyRun(body.set, term.minimum, next);
    }
    const isPlainLoop = term.isGreedy && term.minimum <= 1 && term.maximum === UNBOUNDED;
    if (isPlainLoop && !isBackward && !body.canBeEmpty && term.firstGroup === term.endGroup) {
      const single = body instanceof ListTerm ? leadingCharacter(body) : undefined;
      if (single !== undefined) return this.loopOfRuns(term, single, next);
    }
    const needsCount =
      term.minimum > (body.canBeEmpty ? 0 : 1) || (term.maximum > 1 && term.maximum < UNBOUNDED);
    if (needsCount) return this.countedLoop(term, next, isBackward);

    const fork = this.fork(next, next);
    const round = this.round(term, term.maximum === 1 ? next : fork, -1, isBackward);
    if (term.isGreedy) fork.next = round;
    else fork.other = round;
    return term.minimum === 0 ? fork : round;
  }

  run(set: CharacterSet, minimum: int, maximum: int, next: Step): Step {
    const isFixed = minimum === maximum;
    const retreat = isFixed ? next : this.reading(StepKind.Retreat, set, next);
    const step = this.reading(isFixed ? StepKind.Span : StepKind.Run, set, next);
    step.other = retreat;
    step.minimum = minimum;
    step.maximum = maximum;
    return step;
  }

  lazyRun(set: CharacterSet, minimum: int, next: Step): Step {
    const fork = this.fork(next, next);
    const skip = this.reading(StepKind.Skip, set, fork);
    fork.other = this.reading(StepKind.Member, set, skip);
    return minimum === 0 ? skip : this.run(set, minimum, minimum, skip);
  }

  /** `(?:R|s)*`, where `s` is one character, as `s*(?:Rs*)*`, which tries the same in order. */
  loopOfRuns(term: RepeatTerm, single: CharacterTerm, next: Step): Step {
    const fork = this.fork(next, next);
    const run = this.run(single.set, 0, UNBOUNDED, fork);
    fork.next = this.choice(term.body as ListTerm, single, run, false);
    if (term.minimum === 0) return run;
    return this.fork(this.character(single.set, run, false), fork.next);
  }

  countedLoop(term: RepeatTerm, next: Step, isBackward: boolean): Step {
    const counter = this.registerCount++;
    const increment = this.add(StepKind.Increment, counter, next);
    const round = this.round(term, increment, counter, isBackward);
    let head = next;
    if (term.minimum < term.maximum) {
      head = term.isGreedy ? this.fork(round, next) : this.fork(next, round);
      if (term.maximum < UNBOUNDED) head = this.below(counter, term.maximum, head, next);
    }
    if (term.minimum > 0) head = this.below(counter, term.minimum, round, head);
    increment.next = head;
    return this.add(StepKind.Zero, counter, term.minimum > 0 ? round : head);
  }

  /** One round of a loop. Past the minimum, a round that matches nothing fails. */
  round(term: RepeatTerm, next: Step, counter: int, isBackward: boolean): Step {
    const body = term.body;
    let step = next;
    if (body.canBeEmpty) {
      const start = this.registerCount++;
      step = this.add(StepKind.Progress, start, next);
      if (term.minimum > 0) step = this.below(counter, term.minimum, next, step);
      step = this.add(StepKind.Save, start, this.term(body, step, isBackward));
    } else {
      step = this.term(body, next, isBackward);
    }
    if (term.firstGroup === term.endGroup || term.maximum === 1) return step;
    step = this.add(StepKind.Clear, 0, step);
    step.minimum = 2 * term.firstGroup;
    step.maximum = 2 * term.endGroup;
    return step;
  }
}

/** An alternative of one character that none before it can start with, so that it may go first. */
function leadingCharacter(list: ListTerm): CharacterTerm | undefined {
  if (list.isSequence) return undefined;
  let earlier = new CharacterSet();
  for (let term = list.first; term !== undefined; term = term.after) {
    if (term instanceof CharacterTerm) {
      const shared = earlier.combine(term.set, SetOperation.Intersection);
      return shared.boundaries.count === 0 ? term : undefined;
    }
    const head = term instanceof ListTerm && term.isSequence ? term.first : undefined;
    if (!(head instanceof CharacterTerm)) return undefined;
    earlier = earlier.combine(head.set, SetOperation.Union);
  }
  return undefined;
}
