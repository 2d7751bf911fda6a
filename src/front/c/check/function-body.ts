/** What is known of the function being defined: its labels, and which jumps are allowed. */
import { suggestName } from "../../../source/spelling.ts";
import type { NameId } from "../lex/names.ts";
import { type Cleanup, type Global, Label, type Local } from "../tree/declarations.ts";
import type { Expr, Integer } from "../tree/expressions.ts";
import type { SwitchCase } from "../tree/statements.ts";
import { type Type, TypeKind } from "../types/type.ts";
import type { Checker } from "./checker.ts";
import { compareIntegers, wrap } from "./integers.ts";

/** A region that can be left by a jump, but not entered by one. */
export interface Barrier {
  readonly outer: Barrier | null;
  readonly position: number;
  readonly description: string;
}

interface Jump {
  readonly position: number;
  readonly label: Label;
  readonly barrier: Barrier | null;
}

interface WrittenCase extends SwitchCase {
  readonly position: number;
}

export class SwitchCases {
  private readonly cases: WrittenCase[] = [];
  private defaultPosition = 0;
  defaultLabel: Label | null = null;

  constructor(
    private readonly checker: Checker,
    private readonly type: Type,
    readonly barrier: Barrier | null,
  ) {}

  add(first: Integer, last: Integer, label: Label, position: number): void {
    if (this.type.kind === TypeKind.Error) return;
    const low = wrap(first, this.type);
    const high = wrap(last, this.type);
    if (low <= high) this.cases.push({ low, high, label, position });
    else this.checker.diagnostics.warning("switch-empty-range", position, "empty case range");
  }

  addDefault(label: Label, position: number): void {
    if (this.defaultLabel !== null) {
      const message = "multiple default labels in one switch";
      this.checker.conflict(position, message, this.defaultPosition, "default label");
    }
    this.defaultLabel = label;
    this.defaultPosition = position;
  }

  finish(): readonly SwitchCase[] {
    const cases = this.cases.sort((first, second) => compareIntegers(first.low, second.low));
    for (let index = 1; index < cases.length; index++) {
      const { low, position } = cases[index];
      const previous = cases[index - 1];
      if (low > previous.high) continue;
      this.checker.conflict(position, `duplicate case value '${low}'`, previous.position, "case");
    }
    return cases;
  }
}

/** What `case`, `break` and `continue` refer to. */
export interface Enclosing {
  readonly cases: SwitchCases | null;
  readonly isInLoop: boolean;
}

export class FunctionBody {
  readonly labels: Label[] = [];
  // What encloses the statement being read.
  cleanup: Cleanup | null = null;
  barrier: Barrier | null = null;
  enclosing: Enclosing = { cases: null, isInLoop: false };
  /** The value of `__func__`, once it is used. */
  nameLiteral: Global | null = null;
  /** Statements were skipped after a syntax error, so labels may be missing. */
  private isDamaged = false;

  private readonly labelsByName = new Map<NameId, Label>();
  /** By label index. */
  private readonly labelBarriers: (Barrier | null)[] = [];
  private readonly jumps: Jump[] = [];

  /** The checker's lists for this function, which a nested one's jump adds to. */
  readonly locals: Local[];
  readonly uses: Global[];

  constructor(
    private readonly checker: Checker,
    readonly global: Global,
    /** The type of this definition, which may say less than that of the global. */
    readonly type: Type,
    /** The function that this one is nested in. */
    readonly outer: FunctionBody | null = null,
  ) {
    this.locals = checker.locals;
    this.uses = checker.uses;
  }

  recover(enclosing: Enclosing): void {
    this.enclosing = enclosing;
    this.isDamaged = true;
  }

  addBarrier(position: number, description: string): void {
    this.barrier = { outer: this.barrier, position, description };
  }

  addCleanup(local: Local, call: Expr | null): Cleanup {
    const outer = this.cleanup;
    this.cleanup = { outer, depth: outer === null ? 1 : outer.depth + 1, local, call };
    return this.cleanup;
  }

  newLabel(name: string, position: number): Label {
    const label = new Label(name, position, this.labels.length, this.global);
    this.labels.push(label);
    this.labelBarriers.push(null);
    return label;
  }

  findLabel(name: NameId, position: number): Label {
    const { checker } = this;
    let label = checker.localLabels.find(name) ?? this.labelsByName.get(name);
    if (label === undefined) {
      label = this.newLabel(checker.names.text(name), position);
      this.labelsByName.set(name, label);
    }
    checker.refer(position, label);
    return label;
  }

  defineLabel(label: Label, position: number): void {
    if (label.owner !== this.global) {
      this.checker.error(position, `label '${label.name}' belongs to an enclosing function`);
      return;
    }
    if (label.isDefined) {
      this.checker.conflict(position, `redefinition of label '${label.name}'`, label.position);
    }
    label.isDefined = true;
    label.position = position;
    label.cleanup = this.cleanup;
    this.labelBarriers[label.index] = this.barrier;
  }

  /** Finds a label of `asm goto`. */
  jumpTo(name: NameId, position: number): Label {
    const label = this.findLabel(name, position);
    if (label.owner === this.global) this.noteJump(label, position);
    else this.checker.error(position, "'asm goto' cannot leave a nested function");
    return label;
  }

  /** Whether the jump is allowed is checked at the end. */
  noteJump(label: Label, position: number): void {
    label.isReferenced = true;
    this.jumps.push({ position, label, barrier: this.barrier });
  }

  /** Reports a jump from inside `from` to inside `to`, if that enters a barrier. */
  checkJump(position: number, from: Barrier | null, to: Barrier | null): void {
    if (to === null || this.isDamaged) return;
    for (let around = from; around !== null; around = around.outer) {
      if (around === to) return;
    }
    this.checker.error(position, `cannot jump into ${to.description}`);
    this.checker.diagnostics.note(to.position, "it starts here");
  }

  checkLabels(): void {
    for (const { name, position, isReferenced, isDefined } of this.labels) {
      if (!isReferenced || isDefined || this.isDamaged) continue;
      const defined = this.labels.filter((label) => label.isDefined).map((label) => label.name);
      this.checker.error(
        position,
        `use of undeclared label '${name}'${suggestName(name, defined)}`,
      );
    }
    for (const { position, label, barrier } of this.jumps) {
      this.checkJump(position, barrier, this.labelBarriers[label.index]);
    }
  }
}
