/**
 * What inference and `specialise` take for granted of lowered code, checked for a stored program.
 * Beyond the IR's own invariants:
 *
 * - each dynamic operation has the operands that src/ir/dynamic.ts lists, and a name is a constant;
 * - the status of one that can throw ends its block;
 * - all closures of a function capture the same number of values, and it reads none past them;
 * - only generators and async functions suspend, and only the bodies of modules are called directly.
 *
 * Values are not checked: code that misuses the runtime traps, inside the sandbox.
 */
import { damaged } from "../../../ir/binary/stream.ts";
import { Dynamic, dynamicInfo } from "../../../ir/dynamic.ts";
import type { Func } from "../../../ir/function.ts";
import { ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { InvalidIrError, verifyFunction } from "../../../ir/verify.ts";
import { removeUnreachableBlocks } from "../../../opt/clean-graph.ts";
import { FunctionContext } from "../../../opt/context.ts";
import { removeRedundantParameters } from "../../../opt/redundant-parameters.ts";
import type { Image } from "../image/image.ts";
import { resultOf } from "../infer/flow.ts";
import { Pause, SUSPEND } from "../lower/suspension.ts";
import { FunctionKind, globalsOf, type ScriptFunction, type ScriptProgram } from "../program.ts";

/**
 * A letter for each operand: a value, a name, a boolean, a function, or a constant index. Those in
 * brackets may repeat.
 */
function operandsOf(operation: Dynamic): RegExp {
  switch (operation) {
    case Dynamic.Concatenate:
    case Dynamic.MakeArray:
    case Dynamic.MakeList:
      return /^[vn]*$/;
    case Dynamic.Boolean:
      return /^[bi]$/;
    case Dynamic.GetGlobal:
    case Dynamic.GetGlobalOrUndefined:
      return /^n$/;
    case Dynamic.MakeObject:
      return /^(n[vn])*$/;
    case Dynamic.MakeClosure:
      return /^f[vn]*$/;
    case Dynamic.Captured:
      return /^vfi$/;
    case Dynamic.CheckInitialized:
    case Dynamic.StartIteration:
      return /^[vn]n$/;
    case Dynamic.Call:
    case Dynamic.TailCall:
    case Dynamic.Construct:
      return /^[vn]n[vn]+$/;
    case Dynamic.ConstructWithList:
      return /^vnvv$/;
    case Dynamic.DefineAccessor:
      return /^[vn]{5}$/;
    case Dynamic.Set:
    case Dynamic.SetSloppy:
    case Dynamic.Define:
    case Dynamic.DefineMethod:
    case Dynamic.GetFor:
    case Dynamic.SetPrivate:
    case Dynamic.DefinePrivate:
      return /^[vn]{3}$/;
    default:
      return isUnary(operation) ? /^[vn]$/ : /^[vn]{2}$/;
  }
}

const OTHER_UNARY = [Dynamic.PrototypeOf, Dynamic.MakeBox, Dynamic.ReadBox, Dynamic.SloppyThis];

function isUnary(operation: Dynamic): boolean {
  if (operation >= Dynamic.Negate && operation <= Dynamic.TypeOf) return true;
  if (operation >= Dynamic.IsTruthy && operation <= Dynamic.IsHole) return true;
  return OTHER_UNARY.includes(operation);
}

export function checkProgram(program: ScriptProgram, image: Image): void {
  new Checker(program, image).run();
}

function require(holds: boolean): void {
  if (!holds) damaged();
}

class Checker {
  private readonly scripts: ReadonlyMap<number, ScriptFunction>;
  /** By function: how many values its closures hold, and how many its code wants. */
  private readonly captured = new Map<number, number>();
  private readonly wanted = new Map<number, number>();

  constructor(
    private readonly program: ScriptProgram,
    private readonly image: Image,
  ) {
    this.scripts = new Map(program.functions.map((script) => [script.body.id, script]));
  }

  run(): void {
    const { module, main } = this.program;
    const { parameters, results } = (main.body as Func).signature;
    require(parameters.length === 0 && results.length === 1);
    for (const { body } of globalsOf(this.program)) {
      if (body === null) continue;
      // The reader has left out the ways to handlers from calls that cannot throw.
      const context = new FunctionContext(module, body, { level: 2 });
      removeUnreachableBlocks(context);
      try {
        verifyFunction(module, body);
      } catch (error) {
        if (error instanceof InvalidIrError) damaged();
        throw error;
      }
      removeRedundantParameters(context);
      this.checkBody(body);
    }
    for (const [id, count] of this.wanted) require(count <= (this.captured.get(id) ?? count));
  }

  private checkBody(fn: Func): void {
    for (let block = ENTRY; block < fn.blockCount; block++) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (fn.op(inst) === Op.Dynamic) this.checkOperation(fn, inst);
        else if (fn.op(inst) === Op.Call) this.checkCall(fn, inst);
        else if (fn.op(inst) === Op.Eq) require(fn.type(fn.first(inst)) !== Type.Ptr);
      }
    }
  }

  private letterOf(fn: Func, value: Value): string {
    const type = fn.type(value);
    if (type === Type.Ref)
      return typeof this.image.constantOf(fn, value)?.value === "string" ? "n" : "v";
    if (type === Type.I32) return fn.isSmallInteger(value) && fn.low(value) >= 0 ? "i" : "b";
    return fn.op(value) === Op.GlobalAddress && this.scripts.has(fn.immediate(value)) ? "f" : "?";
  }

  private checkOperation(fn: Func, inst: Value): void {
    const operation: Dynamic = fn.immediate(inst);
    const operands = fn.arguments(inst);
    require(operandsOf(operation).test(operands.map((one) => this.letterOf(fn, one)).join("")));
    if (dynamicInfo(operation).throws) {
      const status = resultOf(fn, inst, 1);
      const next = fn.next(status);
      require(fn.op(next) === Op.Branch && fn.first(next) === status);
    } else if (operation === Dynamic.MakeClosure) {
      const id = fn.immediate(operands[0]);
      require((this.captured.get(id) ?? operands.length - 1) === operands.length - 1);
      this.captured.set(id, operands.length - 1);
    } else if (operation === Dynamic.Captured) {
      require(fn.immediate(operands[1]) === fn.global && operands[0] === fn.parameter(ENTRY, 0));
      const count = fn.low(operands[2]) + 1;
      this.wanted.set(fn.global, Math.max(count, this.wanted.get(fn.global) ?? 0));
    }
  }

  private checkCall(fn: Func, inst: Value): void {
    const callee = this.image.module.globals[fn.immediate(fn.first(inst))];
    require(
      !this.scripts.has(callee.id) && fn.arguments(inst).every((one) => fn.type(one) !== Type.Ptr),
    );
    if (callee.name !== SUSPEND) return;
    const pause = fn.argument(inst, 0);
    require((this.scripts.get(fn.global)?.kind ?? FunctionKind.Method) >= FunctionKind.Generator);
    require(fn.isSmallInteger(pause) && fn.low(pause) !== Pause.Finished && fn.low(pause) in Pause);
  }
}
