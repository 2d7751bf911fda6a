/**
 * Turns a pattern's steps into a function that matches input of one width, in place of the runtime's
 * interpreter (runtime/js/regexp/matcher.ts), whose stack, registers and rarer tests it shares.
 *
 * Each step is a block that takes the position and the height of the stack of choices. A choice
 * names its step by an index into `resumable`, which the one block for failure switches on.
 */
import type { CompiledPattern } from "../../../../runtime/js/regexp/pattern/compile.ts";
import { Guard, testedBy } from "../../../../runtime/js/regexp/pattern/guards.ts";
import {
  Attempt,
  END_ENTRY,
  ENTRY_SIZE,
  EntryField,
  StepField,
  StepKind,
  UNBOUNDED,
  WIDE_ENTRY,
} from "../../../../runtime/js/regexp/pattern/program.ts";
import type { Step } from "../../../../runtime/js/regexp/pattern/steps.ts";
import { type Block, ENTRY, type Value } from "../../../ir/ids.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { type ManagedBuilder, managedSignature } from "../managed.ts";

/** (program, input, length, start): the end of the match, or an `Attempt`. */
export const MATCHER_SIGNATURE = managedSignature(
  [Type.Ptr, Type.Ptr, Type.I64, Type.I64],
  Type.I64,
  false,
);

export function writeMatcher(
  builder: ManagedBuilder,
  pattern: CompiledPattern,
  isWide: boolean,
): void {
  new MatcherWriter(builder, pattern, isWide).write();
}

/** The table entries below `end` at which membership changes. */
function boundariesOf(guard: Guard, end: number): number[] {
  const boundaries: number[] = [];
  for (let unit = 0; unit < end; unit++) {
    if (guard.has(unit) !== (boundaries.length % 2 === 1)) boundaries.push(unit);
  }
  return boundaries;
}

class MatcherWriter {
  private readonly program: Value;
  private readonly input: Value;
  private readonly length: Value;
  private readonly blocks = new Map<Step, Block>();
  private readonly resumable: Step[] = [];
  private readonly failure: Block;
  private readonly exhaustion: Block;
  /** How many of a table's entries a character can have. */
  private readonly entryCount: number;
  private position: Value;
  private top: Value;

  constructor(
    private readonly builder: ManagedBuilder,
    private readonly pattern: CompiledPattern,
    private readonly isWide: boolean,
  ) {
    this.entryCount = isWide ? WIDE_ENTRY + 1 : WIDE_ENTRY;
    [this.program, this.input, this.length, this.position] = builder.fn.parameters(ENTRY);
    this.top = builder.int(0);
    this.failure = this.addBlock(1);
    this.exhaustion = this.addBlock(0);
  }

  write(): void {
    const { builder } = this;
    this.goTo(this.pattern.entry);
    // The map grows as it is walked. Failure comes last, once all that it can resume is known.
    for (const [step, block] of this.blocks) {
      builder.atEnd(block);
      [this.position, this.top] = builder.fn.parameters(block);
      this.writeStep(step);
    }
    builder.atEnd(this.exhaustion).return([builder.int(Attempt.OutOfMemory)]);
    this.writeFailure();
  }

  private writeStep(step: Step): void {
    const { builder, position, top, program, input, length } = this;
    const operand = builder.int(step.operand);
    switch (step.kind) {
      case StepKind.Match:
        builder.return([position]);
        return;
      case StepKind.Fork:
        this.writeFork(step);
        return;
      case StepKind.Below: {
        const isBelow = builder.withConstant(Op.SLt, this.register(step.operand), step.maximum);
        this.unless(isBelow, () => this.goTo(step.other));
        break;
      }
      case StepKind.Unit:
      case StepKind.Member: {
        this.require(builder.binary(Op.SLt, position, length));
        const unit = this.unitAt(position);
        if (this.isWide && step.kind === StepKind.Member) this.leaveIfWide(step, unit);
        this.require(
          step.kind === StepKind.Unit
            ? builder.binary(Op.Eq, unit, operand)
            : this.isIn(step, unit),
        );
        this.position = this.plus(position, 1);
        break;
      }
      case StepKind.Run:
      case StepKind.Span:
      case StepKind.Skip:
        this.writeRun(step);
        break;
      case StepKind.Retreat:
        this.writeRetreat(step);
        break;
      case StepKind.Mark:
        this.call("setMatchRegister", operand, position);
        break;
      case StepKind.Save:
        this.writeRegister(step.operand, position);
        break;
      case StepKind.Zero:
        this.writeRegister(step.operand, builder.int(0));
        break;
      case StepKind.Increment:
        this.writeRegister(step.operand, this.plus(this.register(step.operand), 1));
        break;
      case StepKind.Clear:
        for (let register = step.minimum; register < step.maximum; register++)
          this.writeRegister(register, builder.int(-1));
        break;
      case StepKind.Progress:
        this.require(builder.binary(Op.Ne, position, this.register(step.operand)));
        break;
      case StepKind.Start:
      case StepKind.End:
        this.require(
          builder.binary(Op.Eq, position, step.kind === StepKind.End ? length : builder.int(0)),
        );
        break;
      case StepKind.LineStart:
        this.require(this.call("isAtLineStart", input, position, builder.flag(this.isWide)));
        break;
      case StepKind.LineEnd:
        this.require(this.call("isAtLineEnd", input, position, length, builder.flag(this.isWide)));
        break;
      case StepKind.Boundary: {
        const isBoundary = this.call(
          "isAtWordBoundary",
          program,
          input,
          position,
          length,
          builder.flag(this.isWide),
        );
        this.require(builder.withConstant(Op.Eq, isBoundary, step.operand));
        break;
      }
      case StepKind.Reference:
      case StepKind.ReferenceBack:
      case StepKind.MemberBack: {
        const name = step.kind === StepKind.MemberBack ? "passMemberBack" : "passReference";
        const fields = builder.offset(program, step.place);
        this.position = this.call(
          name,
          program,
          fields,
          input,
          position,
          length,
          builder.flag(this.isWide),
        );
        this.require(builder.withConstant(Op.SGe, this.position, 0));
        break;
      }
      case StepKind.Look:
        this.call("setMatchRegister", operand, position);
        this.call("setMatchRegister", builder.int(step.operand + 1), top);
        break;
      case StepKind.Accept:
        this.position = this.register(step.operand);
        this.top = this.call("dropChoices", this.register(step.operand + 1), top);
        break;
      case StepKind.Reject: {
        const height = this.register(step.operand + 1);
        this.call("undoWrites", height, top);
        builder.jump(this.failure, [height]);
        return;
      }
    }
    this.goTo(step.next);
  }

  private leaveIfWide(member: Step, unit: Value): void {
    const { builder } = this;
    this.unless(
      builder.withConstant(Op.ULt, unit, WIDE_ENTRY),
      () => {
        this.position = this.passWideMembers(member, this.position, 1, builder.int(1));
        this.require(builder.withConstant(Op.SGe, this.position, 0));
        this.goTo(member.next);
      },
      BranchHint.Likely,
    );
  }

  private passWideMembers(step: Step, start: Value, least: number, most: Value): Value {
    const { builder, program, input, length } = this;
    const fields = builder.offset(program, step.place);
    return this.call(
      "passWideMembers",
      program,
      fields,
      input,
      start,
      length,
      builder.int(least),
      most,
    );
  }

  private writeFork(step: Step): void {
    const { builder, position } = this;
    const [preferred, other] = [step.next.guard, step.other.guard];
    const tryBoth = (): void => {
      this.pushChoice(step.other, builder.int(0));
      this.goTo(step.next);
    };
    this.unless(builder.binary(Op.SLt, position, this.length), () => {
      if (preferred.has(END_ENTRY) && other.has(END_ENTRY)) tryBoth();
      else this.goTo(preferred.has(END_ENTRY) ? step.next : step.other);
    });
    const unit = this.entryAt(position);
    this.unless(this.isIn(step, unit), () => this.goTo(step.other));
    const shared = new Guard();
    shared.addShared(preferred, other);
    if (boundariesOf(shared, this.entryCount).length === 0) {
      this.goTo(step.next);
      return;
    }
    this.unless(this.isInGuard(other, step.place + StepField.OtherSet, unit), () =>
      this.goTo(step.next),
    );
    tryBoth();
  }

  private writeRun(step: Step): void {
    const { builder, length } = this;
    const first = this.position;
    const limit = this.plus(first, step.minimum);
    let end = length;
    if (step.kind !== StepKind.Skip && step.maximum !== UNBOUNDED) {
      const most = this.plus(first, step.maximum);
      end = builder.select(builder.binary(Op.SLt, most, length), most, length);
    }
    const [loop, done] = [this.addBlock(1), this.addBlock(2)];
    builder.jump(loop, [first]);
    const position = this.enter(loop);
    const stop = (): void => builder.jump(done, [position, limit]);
    this.unless(builder.binary(Op.SLt, position, end), stop);
    const unit = this.unitAt(position);
    if (this.isWide) {
      // The runtime takes over at the first character beyond Latin-1, which may be a pair of units.
      const finish = (): void => {
        const most = builder.binary(Op.Sub, this.plus(first, step.maximum), position);
        const least = this.passWideMembers(step, first, step.minimum, builder.int(step.minimum));
        this.require(builder.withConstant(Op.SGe, least, 0));
        builder.jump(done, [this.passWideMembers(step, position, 0, most), least]);
      };
      const isNarrow = builder.withConstant(Op.ULt, unit, WIDE_ENTRY);
      this.unless(isNarrow, step.kind === StepKind.Skip ? stop : finish, BranchHint.Likely);
    }
    this.unless(this.isIn(step, unit), stop);
    builder.jump(loop, [this.plus(position, 1)]);

    this.position = this.enter(done);
    const least = builder.fn.parameter(done, 1);
    if (step.minimum > 0) this.require(builder.binary(Op.SGe, this.position, least));
    if (step.kind === StepKind.Run) this.keepRetreat(step.other, least);
  }

  private writeRetreat(step: Step): void {
    const { builder } = this;
    const limit = this.call("choiceField", this.top, builder.int(EntryField.Limit));
    const loop = this.addBlock(1);
    builder.jump(loop, [this.position]);
    let position = this.plus(this.enter(loop), -1);
    if (this.isWide && step.operand !== 0) {
      const isInPair = builder.binary(
        Op.And,
        builder.binary(Op.SGt, position, limit),
        this.call("isInsidePair", this.input, position, this.length),
      );
      position = builder.select(isInPair, this.plus(position, -1), position);
    }
    this.position = position;
    this.unless(builder.binary(Op.SGt, position, limit), () => this.goTo(step.next));
    this.unless(this.isIn(step, this.entryAt(position)), () => builder.jump(loop, [position]));
    this.pushChoice(step, limit);
  }

  /** Keeps the choice of giving characters back, unless there are none to give. */
  private keepRetreat(retreat: Step, limit: Value): void {
    this.unless(this.builder.binary(Op.SGt, this.position, limit), () => this.goTo(retreat.next));
    this.pushChoice(retreat, limit);
  }

  private writeFailure(): void {
    const { builder } = this;
    const height = this.enter(this.failure);
    this.unless(builder.withConstant(Op.Ne, height, 0), () =>
      builder.return([builder.int(Attempt.Failed)]),
    );
    this.top = this.plus(height, -ENTRY_SIZE);
    const index = this.call("choiceField", this.top, builder.int(EntryField.Step));
    this.position = this.call("choiceField", this.top, builder.int(EntryField.Position));
    const targets = [this.addBlock(0), ...this.resumable.map(() => this.addBlock(0))];
    const cases = this.resumable.map((_, at) => ({
      low: BigInt(at),
      high: BigInt(at),
      edge: at + 1,
    }));
    builder.switch(index, targets, cases);
    builder.atEnd(targets[0]);
    this.call("setMatchRegister", builder.withConstant(Op.Xor, index, -1), this.position);
    builder.jump(this.failure, [this.top]);
    for (const [at, step] of this.resumable.entries()) {
      builder.atEnd(targets[at + 1]);
      this.goTo(step);
    }
  }

  // Pieces

  private isIn(step: Step, unit: Value): Value {
    return this.isInGuard(testedBy(step), step.place + StepField.Set, unit);
  }

  /** One range, or all but one, takes a comparison. Any other set is read from its table. */
  private isInGuard(guard: Guard, fieldPlace: number, unit: Value): Value {
    const { builder } = this;
    const isInverted = guard.has(0);
    const [first = 0, end = this.entryCount, ...more] = boundariesOf(guard, this.entryCount).slice(
      isInverted ? 1 : 0,
    );
    if (more.length > 0) {
      const set = this.pattern.words.items[fieldPlace >> 2];
      const entry = builder.load(Type.I8, builder.advance(this.program, unit), set >> 8);
      const bits = builder.withConstant(Op.And, builder.resize(Type.I32, entry, false), set & 255);
      return builder.withConstant(Op.Ne, bits, 0);
    }
    if (first === 0) return builder.flag(isInverted);
    if (end === first + 1) return builder.withConstant(isInverted ? Op.Ne : Op.Eq, unit, first);
    return builder.withConstant(isInverted ? Op.UGe : Op.ULt, this.plus(unit, -first), end - first);
  }

  private unitAt(position: Value): Value {
    return this.call("inputUnit", this.input, position, this.builder.flag(this.isWide));
  }

  private entryAt(position: Value): Value {
    return this.call("entryOfUnit", this.unitAt(position), this.builder.flag(this.isWide));
  }

  private register(index: number): Value {
    return this.call("matchRegister", this.builder.int(index));
  }

  private writeRegister(index: number, value: Value): void {
    this.makeRoom();
    this.top = this.call("writeMatchRegister", this.top, this.builder.int(index), value);
  }

  private pushChoice(step: Step, limit: Value): void {
    if (!this.resumable.includes(step)) this.resumable.push(step);
    const index = this.builder.int(this.resumable.indexOf(step));
    this.blockOf(step);
    this.makeRoom();
    this.top = this.call("pushChoice", this.top, index, this.position, limit);
  }

  private makeRoom(): void {
    this.builder.guard(this.call("hasRoomForChoice", this.top), this.exhaustion, BranchHint.Likely);
  }

  private require(condition: Value): void {
    this.unless(condition, () => this.builder.jump(this.failure, [this.top]));
  }

  /** Continues where a condition holds. `leave` must end the block where it does not. */
  private unless(condition: Value, leave: () => void, hint = BranchHint.None): void {
    const { builder, position, top } = this;
    const [next, otherwise] = [this.addBlock(0), this.addBlock(0)];
    builder.branch(condition, next, otherwise, hint);
    builder.atEnd(otherwise);
    leave();
    builder.atEnd(next);
    this.position = position;
    this.top = top;
  }

  private goTo(step: Step): void {
    this.builder.jump(this.blockOf(step), [this.position, this.top]);
  }

  private blockOf(step: Step): Block {
    const block = this.blocks.get(step) ?? this.addBlock(2);
    this.blocks.set(step, block);
    return block;
  }

  private addBlock(parameterCount: number): Block {
    const { fn } = this.builder;
    const block = fn.addBlock();
    for (let count = 0; count < parameterCount; count++) fn.addParameter(block, Type.I64);
    return block;
  }

  /** Continues in a block, and gives its one parameter. */
  private enter(block: Block): Value {
    return this.builder.atEnd(block).fn.parameter(block, 0);
  }

  private plus(value: Value, amount: number): Value {
    return this.builder.withConstant(Op.Add, value, amount);
  }

  private call(name: string, ...values: Value[]): Value {
    return this.builder.callRuntime(name, values);
  }
}
