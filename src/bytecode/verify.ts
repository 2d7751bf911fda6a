/**
 * Checks bytecode that anyone may have written. The IR's own verifier looks for the mistakes that a
 * pass can make; this adds what it takes on trust, so that no later stage meets anything that a
 * front end could not have made:
 *
 * - every number that is an index, a tag, a size or an alignment is in range;
 * - every type is one that wasm32 has, and only what gives no value is `void`;
 * - there is no op of a later stage's, or of scripts', and no block that cannot be reached;
 * - a definition is of its global's kind, and aliases end at one.
 *
 * None of this keeps a program in the sandbox, which the engine does.
 */
import { loweredCallType } from "../back/wasm/lower/abi.ts";
import { barrierResults } from "../back/wasm/lower/barriers.ts";
import { fitsInstruction, namesInstruction } from "../back/wasm/select/calls.ts";
import { DepthFirstOrder } from "../ir/analysis/order.ts";
import type { Func } from "../ir/function.ts";
import { NO_VALUE, type Value } from "../ir/ids.ts";
import {
  Attribute,
  type Data,
  type Global,
  GlobalKind,
  Linkage,
  type Module,
  NO_GLOBAL,
  Visibility,
} from "../ir/module.ts";
import { AtomicUpdate, hasTrait, OPS, Op, TailCall, Trait, Typing } from "../ir/ops.ts";
import {
  Extension,
  NOT_VARIADIC,
  type Parameter,
  returnsAggregate,
  type Signature,
} from "../ir/signature.ts";
import { WASM32_WASI } from "../ir/target.ts";
import { isInteger, isVector, laneCount, sizeOf, Type } from "../ir/types.ts";
import { InvalidIrError, verifyFunction } from "../ir/verify.ts";
import { QuernError } from "../source/error.ts";

const LARGEST_OBJECT = 2 ** 32 - 1;
const LARGEST_ALIGNMENT = 1 << 28;
const POINTER_SIZE = 4;

function refuse(subject: string, fault: string): never {
  throw new QuernError(`the bytecode is damaged: ${subject}: ${fault}`);
}

function isWithin(number: number, least: number, most: number): boolean {
  return number >= least && number <= most;
}

function isAlignment(number: number): boolean {
  return isWithin(number, 1, LARGEST_ALIGNMENT) && (number & (number - 1)) === 0;
}

function isValueType(type: Type): boolean {
  return type !== Type.Void && type !== Type.F80 && type !== Type.Ref;
}

function isSoundParameter({ type, extension, aggregate }: Parameter): boolean {
  if (!isValueType(type) || !isWithin(extension, Extension.None, Extension.Zero)) return false;
  if (aggregate === null) return true;
  const { size, alignment, leaves } = aggregate;
  const fits = leaves.every(
    ({ offset, type }) =>
      isValueType(type) && isWithin(offset, 0, size - sizeOf(type, WASM32_WASI)),
  );
  return type === Type.Ptr && isWithin(size, 0, LARGEST_OBJECT) && isAlignment(alignment) && fits;
}

function isSoundSignature({ parameters, results, fixedCount }: Signature): boolean {
  const isCounted = isWithin(fixedCount, NOT_VARIADIC, parameters.length) && results.length <= 1;
  return isCounted && parameters.every(isSoundParameter) && results.every(isSoundParameter);
}

export function verifyGlobals(module: Module): void {
  const { globals, sourceName } = module;
  if (module.target !== WASM32_WASI) refuse(sourceName, `it is for ${module.target.name}`);
  if (!module.castSignatures.every(isSoundSignature)) refuse(sourceName, "a signature is unsound");
  for (const { global } of [...module.constructors, ...module.destructors]) {
    if (globals[global].kind !== GlobalKind.Function)
      refuse(sourceName, "it starts with no function");
  }
  for (const global of globals) {
    const fault = faultOfGlobal(module, global);
    if (fault !== undefined) refuse(`'${global.name}'`, fault);
  }
  // An alias of an alias is rare, so this is not quadratic.
  for (const global of globals) {
    let original = global;
    for (let hops = 0; original.aliasOf !== NO_GLOBAL; hops++) {
      if (hops === MOST_ALIAS_HOPS) refuse(`'${global.name}'`, "its aliases have no end");
      original = globals[original.aliasOf];
    }
  }
}

const MOST_ALIAS_HOPS = 1000;

function faultOfGlobal(module: Module, global: Global): string | undefined {
  const { kind, linkage, data, aliasOf, packedBody } = global;
  const isInRange =
    isWithin(kind, GlobalKind.Function, GlobalKind.Label) &&
    isWithin(linkage, Linkage.External, Linkage.Common) &&
    isWithin(global.visibility, Visibility.Default, Visibility.Protected) &&
    isWithin(aliasOf, NO_GLOBAL, module.globals.length - 1) &&
    global.position >= 0 &&
    isAlignment(global.alignment);
  if (!isInRange || global.name === "" || global.has(Attribute.Indirect)) return "it is unsound";
  const isVariable = kind === GlobalKind.Data || kind === GlobalKind.ThreadLocal;
  const definitions = [packedBody !== null, data !== null, aliasOf !== NO_GLOBAL];
  const isOfItsKind =
    definitions.filter(Boolean).length <= (kind === GlobalKind.Label ? 0 : 1) &&
    (packedBody === null || (kind === GlobalKind.Function && linkage !== Linkage.Common)) &&
    (data === null || isVariable);
  if (!isOfItsKind) return "its definition is not of its kind";
  return data === null || isSoundData(module, data) ? undefined : "its data is unsound";
}

function isSoundData({ globals }: Module, { size, bytes, relocations }: Data): boolean {
  let end = 0;
  for (const { offset, size: width, target, minus } of relocations) {
    const isLabel = globals[target]?.kind === GlobalKind.Label;
    const isSound = isLabel
      ? [1, 2, 4, 8].includes(width) &&
        (minus === NO_GLOBAL || globals[minus]?.kind === GlobalKind.Label)
      : width === POINTER_SIZE && minus === NO_GLOBAL && globals[target] !== undefined;
    if (!isSound || offset < end) return false;
    end = offset + width;
  }
  return isWithin(size, Math.max(end, bytes.length), Number.MAX_SAFE_INTEGER);
}

/** `fn` is as it was unpacked, so that all its values are in use. */
export function verifyBody(module: Module, global: Global, fn: Func): void {
  const subject = `in '${global.name}'`;
  const isSound =
    fn.global === global.id &&
    fn.notes.length === 0 &&
    isSoundSignature(fn.signature) &&
    fn.signatures.every(isSoundSignature) &&
    fn.slots.every(({ size, alignment }) => size >= 0 && isAlignment(alignment)) &&
    fn.labels.every((label) => module.globals[label]?.kind === GlobalKind.Label);
  if (!isSound) refuse(subject, "a signature, slot or label is unsound");
  if (new DepthFirstOrder(fn).reversePostorder.length !== fn.blockCount)
    refuse(subject, "a block cannot be reached");
  for (let value = 1 as Value; value < fn.valueCount; value++) {
    if (!isSoundValue(module, fn, value))
      refuse(subject, `one '${OPS[fn.op(value)].name}' is unsound`);
  }
  try {
    verifyFunction(module, fn);
  } catch (error) {
    if (!(error instanceof InvalidIrError)) throw error;
    throw new QuernError(`the bytecode is damaged: ${error.message.split("\n")[0]}`);
  }
}

/** Whether the op gives a value: always, never, or as its signature says. */
function givesValue(op: Op): boolean | undefined {
  if (op === Op.Call || op === Op.VaArg) return undefined;
  const onlyActs = (op >= Op.Store && op <= Op.Prefetch) || hasTrait(op, Trait.Terminator);
  return (
    !onlyActs && ![Op.AtomicStore, Op.Fence, Op.StackRestore, Op.VaStart, Op.Assembly].includes(op)
  );
}

function isSoundValue(module: Module, fn: Func, value: Value): boolean {
  const op = fn.op(value);
  const type = fn.type(value);
  if (type === Type.Void ? givesValue(op) === true : !isValueType(type) || givesValue(op) === false)
    return false;
  if (~fn.position(value) >= module.inlinedPositions.length) return false;
  for (let index = op > Op.SlotAddress ? fn.operandCount(value) - 1 : -1; index >= 0; index--) {
    if (fn.type(fn.operand(value, index)) === Type.Void && op !== Op.Result) return false;
  }
  if (OPS[op].typing === Typing.IntegerComparison && op > Op.ULe)
    return isWithin(fn.type(fn.first(value)), Type.I32, Type.I64);
  return followsOwnRule(module, fn, value);
}

function followsOwnRule({ globals }: Module, fn: Func, value: Value): boolean {
  const type = fn.type(value);
  const immediate = fn.immediate(value);
  switch (fn.op(value)) {
    case Op.Integer:
      return type <= Type.I64 || type === Type.Ptr;
    case Op.GlobalAddress:
      return isWithin(immediate, 0, globals.length - 1);
    case Op.ThreadLocalAddress:
      return type === Type.Ptr && isWithin(immediate, 0, globals.length - 1);
    case Op.SMulHigh:
    case Op.UMulHigh:
      return type < Type.I128;
    case Op.ByteSwap:
      return isInteger(type) && type > Type.I8;
    case Op.ExtractLane:
    case Op.InsertLane:
      return immediate >= 0 && isVector(fn.type(fn.first(value)));
    case Op.Shuffle:
      return (
        isVector(type) &&
        fn.table(value).every((lane) => isWithin(lane, -1, 2 * laneCount(type) - 1))
      );
    case Op.AtomicModify:
      return (
        isWithin(immediate, AtomicUpdate.Exchange, AtomicUpdate.Nand) &&
        (isInteger(type) || immediate === AtomicUpdate.Exchange)
      );
    case Op.AtomicCompareExchange:
      return type <= Type.Ptr;
    case Op.StackAllocate:
      return type === Type.Ptr && isAlignment(immediate);
    case Op.StackSave:
    case Op.FrameAddress:
    case Op.ReturnAddress:
      return type === Type.Ptr;
    case Op.VaStart:
      return fn.signature.fixedCount !== NOT_VARIADIC;
    case Op.VaArg: {
      const signature = fn.callSignature(value);
      const types = fn.arguments(value).map((argument) => fn.type(argument));
      return (
        signature.results.length === 1 &&
        types.join() === (returnsAggregate(signature) ? `${Type.Ptr}` : "")
      );
    }
    case Op.Call:
      return isSoundCall(globals, fn, value);
    case Op.Assembly:
      return isSoundBarrier(fn, value);
    case Op.Result:
      return fn.op(fn.first(value)) === Op.Assembly;
    case Op.Switch:
      return isSoundSwitch(fn, value);
    case Op.IndirectJump:
      return fn.table(value).every((label) => globals[label]?.kind === GlobalKind.Label);
    case Op.CellAddress:
    case Op.CellOf:
    case Op.IsConstant:
    case Op.Machine:
    case Op.Allocate:
    case Op.Dynamic:
    case Op.JumpTable:
      return false;
    default:
      return true;
  }
}

function isSoundCall(globals: readonly Global[], fn: Func, call: Value): boolean {
  const callee = fn.first(call);
  const signature = fn.callSignature(call);
  const name =
    fn.op(callee) === Op.GlobalAddress ? (globals[fn.immediate(callee)]?.name ?? "") : "";
  if (namesInstruction(name))
    return fitsInstruction(name, signature) && fn.flags(call) !== TailCall.Required;
  if (fn.flags(call) !== TailCall.Required) return true;
  const results = (of: Signature): string => loweredCallType(of).results.join();
  return fn.op(fn.next(call)) === Op.Return && results(signature) === results(fn.signature);
}

function isSoundBarrier(fn: Func, inst: Value): boolean {
  const { operands } = fn.assembly(inst);
  const numbers = new Set<number>();
  for (
    let result = fn.next(inst);
    result !== NO_VALUE && fn.op(result) === Op.Result;
    result = fn.next(result)
  ) {
    const number = fn.immediate(result);
    if (number < 0 || numbers.has(number) || !operands.some(({ result }) => result === number))
      return false;
    numbers.add(number);
  }
  if (operands.some(({ argument }) => argument >= fn.argumentCount(inst))) return false;
  // This refuses any text, as a build does.
  barrierResults(fn, inst);
  return true;
}

function isSoundSwitch(fn: Func, inst: Value): boolean {
  const wordsPerCase = 5;
  const type = fn.type(fn.first(inst));
  if (fn.table(inst).length % wordsPerCase !== 0 || !isInteger(type)) return false;
  const most = (1n << BigInt(sizeOf(type, WASM32_WASI) * 8 - 1)) - 1n;
  let least = ~most;
  for (const { low, high, edge } of fn.switchCases(inst)) {
    if (low < least || high < low || high > most || edge < 0) return false;
    least = high + 1n;
  }
  return true;
}

/** The globals that a function names. It is as it was unpacked, so that all its values are in use. */
export function referencesOf(fn: Func): number[] {
  const globals = new Set<number>();
  for (let value = 1 as Value; value < fn.valueCount; value++) {
    const op = fn.op(value);
    if (op === Op.GlobalAddress || op === Op.ThreadLocalAddress) globals.add(fn.immediate(value));
  }
  return [...globals];
}
