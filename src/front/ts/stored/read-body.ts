/** Rebuilds one stored function, with the calls and the constants of the present runtime. */
import { damaged } from "../../../ir/binary/stream.ts";
import { dynamicInfo, emitDynamic, findDynamic } from "../../../ir/dynamic.ts";
import type { Func } from "../../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { QuernError } from "../../../source/error.ts";
import { emitSuspension } from "../lower/suspension.ts";
import { type CallResults, ManagedBuilder } from "../managed.ts";
import { Step, Tag } from "./format.ts";
import type { ProgramReader } from "./read.ts";

const NO_RESULTS: CallResults = { value: NO_VALUE, status: NO_VALUE };

export function readBody(program: ProgramReader, fn: Func): void {
  new BodyReader(program, fn).read();
}

class BodyReader {
  private readonly builder: ManagedBuilder;
  private readonly values: Value[] = [];
  private blockCount = 1;
  /** Those of the block's last call or operation. */
  private results = NO_RESULTS;

  constructor(
    private readonly program: ProgramReader,
    private readonly fn: Func,
  ) {
    this.builder = new ManagedBuilder(program.image, fn);
  }

  read(): void {
    const { fn, program, builder } = this;
    const { input } = program;
    for (let left = input.count(); left > 0; left--) {
      const block = fn.addBlock();
      for (let count = input.count(); count > 0; count--)
        fn.addParameter(block, program.type() || damaged());
    }
    this.blockCount = fn.blockCount;
    for (let block = ENTRY; block < this.blockCount; block++) {
      builder.atEnd(block);
      this.results = NO_RESULTS;
      for (const parameter of fn.parameters(block)) this.values.push(parameter);
      while (!fn.isTerminated(block)) this.readStep(input.unsigned());
    }
  }

  private readStep(step: Step): void {
    const { builder, values } = this;
    switch (step) {
      case Step.Value:
        values.push(this.results.value === NO_VALUE ? damaged() : this.results.value);
        break;
      case Step.Status:
        values.push(this.results.status === NO_VALUE ? builder.flag(false) : this.results.status);
        break;
      case Step.Equal:
        values.push(builder.binary(Op.Eq, this.operand(), this.operand()));
        break;
      case Step.Jump:
        builder.jump(...this.edge());
        break;
      case Step.Branch:
        this.readBranch();
        break;
      case Step.Return:
        builder.return(this.operands());
        break;
      case Step.Unreachable:
        builder.unreachable();
        break;
      default:
        builder.position += this.program.input.signed();
        if (builder.position < 0 || builder.position >= this.program.positionCount) damaged();
        this.results = this.readCall(step);
    }
  }

  private readCall(step: Step): CallResults {
    const { builder, program } = this;
    if (step === Step.Operation) {
      const name = program.string();
      const operation = findDynamic(name) ?? unknown("operation", name);
      const results = emitDynamic(builder, operation, this.operands());
      return dynamicInfo(operation).result === Type.Void ? NO_RESULTS : results;
    }
    if (step === Step.RuntimeCall) {
      const name = program.string();
      const callee = program.image.runtime.findFunction(name) ?? unknown("function", name);
      const values = this.operands();
      const types = callee.signature.parameters.map(({ type }) => type);
      if (values.map((value) => this.fn.type(value)).join() !== types.join()) damaged();
      return builder.callUnchecked(callee, values);
    }
    if (step === Step.Suspend) return emitSuspension(builder, this.operands());
    const callee = step === Step.OwnCall ? program.ownFunction() : damaged();
    const { signature } = callee.body as Func;
    return builder.callAddress(builder.addressOf(callee), signature, this.operands(), true);
  }

  private readBranch(): void {
    const { builder, fn } = this;
    const condition = this.operand();
    const [whenTrue, trueValues] = this.edge();
    const [whenFalse, falseValues] = this.edge();
    if (condition === builder.flag(false)) {
      builder.jump(whenFalse, falseValues);
      return;
    }
    const isStatus = condition === this.results.status && !fn.isConstant(condition);
    const hint = isStatus ? BranchHint.Unlikely : BranchHint.None;
    builder.branch(condition, whenTrue, whenFalse, hint, trueValues, falseValues);
  }

  private edge(): [Block, Value[]] {
    const target = this.program.input.below(this.blockCount) as Block;
    return [target, this.fn.parameters(target).map(() => this.operand())];
  }

  private operands(): Value[] {
    return this.program.input.list(() => this.operand());
  }

  private operand(): Value {
    const { builder, fn, program, values } = this;
    const { input } = program;
    const tag: Tag = input.unsigned();
    switch (tag) {
      case Tag.Defined:
        return values[values.length - 1 - input.below(values.length)];
      case Tag.Unset:
        return fn.undefinedValue(program.type() || damaged());
      case Tag.Flag:
      case Tag.Count:
        return fn.integer(tag === Tag.Flag ? Type.I32 : Type.I64, input.signed());
      case Tag.Function:
        return builder.addressOf(program.ownFunction());
      default: {
        // Nothing may come between an operation and the branch on its status.
        const value = builder.tagged(program.constant(tag));
        const first = fn.firstInstruction(builder.block);
        if (!fn.isConstant(value) && value !== first) fn.moveBefore(value, first);
        return value;
      }
    }
  }
}

function unknown(what: string, name: string): never {
  const shown = JSON.stringify(name.slice(0, 40));
  throw new QuernError(
    `the bytecode is damaged, or needs a newer Quern: it uses the ${what} ${shown}`,
  );
}
