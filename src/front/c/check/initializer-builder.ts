/**
 * Collects the stores that an initialiser makes. For a static object each goes straight into its
 * image, so a huge table leaves no tree behind; for an automatic one they are kept as entries.
 */
import { globalExpr } from "../tree/build.ts";
import type { Initializer, InitializerEntry, StaticData } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { type BitField, Qualifier, type Type, TypeKind } from "../types/type.ts";
import { qualified } from "../types/variants.ts";
import type { Checker } from "./checker.ts";
import { isInvalid } from "./conversions.ts";
import { isConstant } from "./fold.ts";
import { LARGEST_IMAGE, literalGlobal, StaticImage } from "./static-image.ts";
import { Sequence } from "./temporaries.ts";

/** A store, or without a value a return to zero. */
interface Step {
  readonly offset: number;
  readonly size: number;
  readonly bitField: BitField | null;
  readonly value: Expr | null;
}

/** With more constants than this, copying them from an image is smaller and faster. */
const MOST_INLINE_CONSTANTS = 16;
/** But not if the image would be nearly all zeros. */
const MOST_BYTES_PER_CONSTANT = 32;

function isLiteral(value: Expr): boolean {
  return isConstant(value) || value.kind === ExprKind.String;
}

export class InitializerBuilder {
  /** The length given to the array that had none: the object, or its flexible array member. */
  openLength = 0;
  /** Where that array ends. */
  openEnd = 0;
  isConstexpr = false;
  /** Which member each union was last given, by offset and type. */
  unionMembers: Map<Type, Map<number, number>> | null = null;

  private readonly image: StaticImage | null;
  /** All steps of an automatic object; of a static one, only those that may be repeated. */
  private readonly steps: Step[] = [];
  private recordings = 0;
  private shared: Sequence | null = null;
  /** Nothing has been stored from here on. */
  private end = 0;
  private hasCleared = false;
  private hasFailed = false;

  constructor(
    private readonly checker: Checker,
    readonly type: Type,
    private readonly position: number,
    readonly isStatic: boolean,
  ) {
    this.image = isStatic ? new StaticImage(checker, position, type.size) : null;
  }

  store(offset: number, bitField: BitField | null, expr: Expr): void {
    if (isInvalid(expr)) return;
    const size = bitField === null ? expr.type.size : bitField.bytes;
    if (bitField === null && offset < this.end) this.clear(offset, size);
    if (offset + size > this.end) this.end = offset + size;
    if (this.image !== null && !this.image.store(offset, bitField, expr) && !this.hasFailed) {
      this.hasFailed = true;
      this.checker.error(expr.position, "initializer element is not a compile-time constant");
    }
    if (this.image === null || this.recordings > 0) {
      this.steps.push({ offset, size, bitField, value: expr });
    }
  }

  /** Forgets what a part of the object was given, since it is being initialised again. */
  clear(offset: number, size: number): void {
    const overwrites = offset < this.end;
    if (size <= 0 || (!overwrites && this.recordings === 0)) return;
    this.hasCleared ||= overwrites;
    this.image?.clear(offset, size);
    if (this.image === null || this.recordings > 0) {
      this.steps.push({ offset, size, bitField: null, value: null });
    }
  }

  /** Starts to record the steps that a range designator will repeat; returns a mark for them. */
  startRecording(): number {
    this.recordings++;
    return this.steps.length;
  }

  /** Repeats the steps since `mark` for `count` more elements, each `stride` bytes earlier. */
  repeat(mark: number, count: number, stride: number): void {
    const recorded = this.steps.slice(mark).map((step, index) => this.share(step, mark + index));
    this.recordings--;
    if (this.image !== null && this.recordings === 0) this.steps.length = 0;
    for (let copy = 1; copy <= count && stride > 0; copy++) {
      for (const { offset, size, bitField, value } of recorded) {
        if (value === null) this.clear(offset - copy * stride, size);
        else this.store(offset - copy * stride, bitField, value);
      }
    }
  }

  finishStatic(size: number): StaticData {
    const image = this.image ?? new StaticImage(this.checker, this.position, 0);
    return image.finish(Math.max(size, this.openEnd));
  }

  finishAutomatic(size: number): Initializer {
    const entries = this.survivingEntries();
    let covered = 0;
    for (const { bitField, value } of entries) {
      if (bitField === null) covered += value.type.size;
    }
    const zeroFill = covered !== size || this.hasCleared;
    if (entries.length <= MOST_INLINE_CONSTANTS) return { zeroFill, entries };
    return this.withImage(entries, size) ?? { zeroFill, entries };
  }

  /** A repeated value is evaluated once, before any value that is not a literal. */
  private share(step: Step, index: number): Step {
    if (step.value === null || this.isStatic || isLiteral(step.value)) return step;
    this.shared ??= new Sequence(this.checker, this.position);
    this.steps[index] = { ...step, value: this.shared.hold(step.value) };
    return this.steps[index];
  }

  /**
   * Drops the stores that a later step clears. As in GCC, overriding part of a struct's value
   * drops all of it, while overriding part of a string leaves the rest.
   */
  private survivingEntries(): InitializerEntry[] {
    const entries: InitializerEntry[] = [];
    const cleared = this.hasCleared ? new Uint8Array(Math.min(this.end, LARGEST_IMAGE)) : null;
    for (let index = this.steps.length - 1; index >= 0; index--) {
      const { offset, size, bitField, value } = this.steps[index];
      if (value === null) {
        cleared?.fill(1, offset, offset + size);
        continue;
      }
      const marks = cleared?.subarray(offset, offset + size);
      const isString = value.type.kind === TypeKind.Array;
      if (marks === undefined || (isString ? marks.includes(0) : !marks.includes(1))) {
        entries.push({ offset, bitField, value });
      }
    }
    entries.reverse();
    const first = entries.findIndex((entry) => !isLiteral(entry.value));
    if (this.shared !== null && first >= 0) {
      entries[first] = { ...entries[first], value: this.shared.finish(entries[first].value) };
    }
    return entries;
  }

  private withImage(entries: readonly InitializerEntry[], size: number): Initializer | null {
    const { checker, position } = this;
    const isImaged = (entry: InitializerEntry): boolean =>
      entry.bitField === null && isLiteral(entry.value);
    const constants = entries.filter(isImaged);
    const isDense = this.end <= constants.length * MOST_BYTES_PER_CONSTANT;
    if (constants.length <= MOST_INLINE_CONSTANTS || !isDense) return null;
    const image = new StaticImage(checker, position, this.end);
    for (const { offset, value } of constants) {
      image.clear(offset, value.type.size);
      image.store(offset, null, value);
    }
    const type = checker.types.arrayOf(qualified(checker.types.char, Qualifier.Const), this.end);
    const global = literalGlobal(type, position, image.finish(this.end));
    global.align = this.type.align;
    checker.use(global);
    const copy = { offset: 0, bitField: null, value: globalExpr(global, position) };
    const rest = entries.filter((entry) => !isImaged(entry));
    return { zeroFill: this.end < size, entries: [copy, ...rest] };
  }
}
