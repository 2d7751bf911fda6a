/**
 * The op table: every operation's name, operands, typing rule and effects. The builder, verifier,
 * printer, parser and optimiser all read it.
 *
 * An instruction has up to three operands (`first`, `second`, `third`), or up to one and a list of
 * arguments. One with fewer than three operands may also hold an integer, its `immediate`.
 */

export enum Op {
  /** A removed instruction. */
  Nop,
  /** A replaced value. Operand accessors look through it, so passes never see one. */
  Alias,
  Parameter,

  // Constants belong to no block and are unique within a function: equal ones have equal ids.
  /** An integer up to 64 bits, or a pointer. */
  Integer,
  /** The bits of an `f32` or `f64`. */
  Float,
  /** The bits of an `i128`, `f80`, `f128` or vector. */
  Wide,
  Undefined,
  /** The address of global number `immediate`, plus `addressOffset`. */
  GlobalAddress,
  /** The address of stack slot number `immediate`, plus `addressOffset`. */
  SlotAddress,

  // Integer arithmetic wraps. It works on vectors lane by lane.
  Add,
  Sub,
  Mul,
  SDiv,
  UDiv,
  SRem,
  URem,
  SMulHigh,
  UMulHigh,
  And,
  Or,
  Xor,
  // The count is an `i32` (for a vector, that or a vector). A count past the width gives an
  // unspecified value, except in a rotation, which takes it modulo the width.
  Shl,
  LShr,
  AShr,
  RotateLeft,
  Neg,
  Not,
  /** Unspecified for zero, as is `TrailingZeros`. */
  LeadingZeros,
  TrailingZeros,
  PopCount,
  ByteSwap,
  /** A pointer plus a pointer-wide integer. The result points into the same object. */
  PtrAdd,

  FAdd,
  FSub,
  FMul,
  FDiv,
  FNeg,
  FAbs,
  FSqrt,

  // Comparisons of integers or pointers. See `comparisonType` for the result.
  Eq,
  Ne,
  SLt,
  SGe,
  SGt,
  SLe,
  ULt,
  UGe,
  UGt,
  ULe,
  // Of these, only `FNe` and `FUnordered` hold for a NaN.
  FEq,
  FNe,
  FLt,
  FGe,
  FGt,
  FLe,
  FUnordered,
  // Whether the operation's exact result does not fit the operands' type (`i32` or `i64`).
  SAddOverflows,
  SSubOverflows,
  SMulOverflows,
  UMulOverflows,

  SignExtend,
  ZeroExtend,
  Truncate,
  FloatConvert,
  SignedToFloat,
  UnsignedToFloat,
  FloatToSigned,
  FloatToUnsigned,
  /** The same bits as another type of the same size; also between pointers and integers. */
  Bitcast,
  /** The first byte of the cell that a `ref` names. */
  CellAddress,
  /** The `ref` of the static cell at `first`. */
  CellOf,

  /** `first ? second : third`. Here and in `Branch`, the condition is an `i32` of 0 or 1. */
  Select,

  Splat,
  /** Lane `immediate` of `first`. */
  ExtractLane,
  /** `first` with lane `immediate` set to `second`. */
  InsertLane,
  /** Picks lanes from `first` followed by `second`; `table` lists them. It may halve a double vector. */
  Shuffle,

  /** 1 if `first` turns out to be a number while inlining lasts, and otherwise 0. */
  IsConstant,
  /** The running thread's copy of global number `immediate`. */
  ThreadLocalAddress,
  /** Reads at `first + immediate`. The flags are an access (see access.ts). */
  Load,
  /** Writes `second` at `first + immediate`. */
  Store,
  /** Copies `third` bytes from `second` to `first`. The two are the same or do not overlap. */
  Copy,
  /** Sets `third` bytes at `first` to the `i8` in `second`. */
  Fill,
  /** Marks the contents of the slot at `first` as undefined: its variable's life starts anew. */
  Forget,
  Prefetch,

  // The flags of an atomic operation are its `Ordering`.
  AtomicLoad,
  AtomicStore,
  /** Applies the `AtomicUpdate` in `immediate` with `second` at `first`; gives the old value. */
  AtomicModify,
  /** Writes `third` at `first` if it holds `second`; gives the old value. */
  AtomicCompareExchange,
  Fence,

  /** Takes `first` bytes, aligned to `immediate`, from the stack. */
  StackAllocate,
  StackSave,
  StackRestore,
  /** The frame, or the return address, of the caller `immediate` levels up. */
  FrameAddress,
  ReturnAddress,
  /** Starts the `va_list` at `first`. */
  VaStart,
  /**
   * Takes the next argument from the `va_list` at `first`, as if it were a call with `signature`:
   * a scalar is the value, and an aggregate is written to the one argument.
   */
  VaArg,

  /** Calls `first` with `signature`. With one result it is that value; with more, see `Result`. */
  Call,
  /** Inline assembly; see `InlineAssembly`. It gives its outputs through `Result`. */
  Assembly,
  /** A back end's own operation, numbered by `immediate`. It may do anything a call may. */
  Machine,
  /** A new cell of `second` bytes (an `i64`) whose layout is `first`, and whose other words are 0. */
  Allocate,
  /** The operation of JavaScript in `immediate`; see dynamic.ts. No pass after `specialise` sees one. */
  Dynamic,
  /** Result `immediate` of `first`. An instruction's results follow it directly, or are unused. */
  Result,

  // Terminators. Their successors are the block's edges.
  Jump,
  /** Takes edge 0 when `first` holds, else edge 1. The flags are a `BranchHint`; see also odds.ts. */
  Branch,
  /** Edge 0 is the default; `switchCases` gives the rest. No back end sees one. */
  Switch,
  /** Takes edge `table[first]`, where `first` is a pointer-wide index known to be in range. */
  JumpTable,
  /**
   * A computed goto: edge `i` is taken when `first` is the address of the label `table[i]`. A
   * function has at most one, so a label is simply wherever its edge leads, split or not.
   */
  IndirectJump,
  Return,
  Trap,
  Unreachable,
}

/** Flags of `Add`, `Sub`, `Mul`, `Neg`, `Shl`, `Truncate` and `SignedToFloat`. */
export enum Arithmetic {
  Wraps = 0,
  NoSignedWrap = 1,
  /** On a `Mul` of `i32x4` that the vectoriser makes: each lane of both operands fits a signed `i16`. */
  ShortOperands = 2,
  /** On a `SignedToFloat`: the operand is within ±2^53, so that an `f64` holds it exactly. */
  Exact = 4,
}

/** Flag of `StackSave`: it is only compared with a limit, so anywhere in the frame will do. */
export const ROUGH_STACK_TOP = 1;

export enum BranchHint {
  None,
  Likely,
  Unlikely,
}

/** Flags of `Call`. */
export enum TailCall {
  No,
  /** The return follows, and the callee cannot see this frame: a back end may jump instead. */
  Allowed,
  /** As `Allowed`, but a back end that cannot jump reports an error. */
  Required,
}

/** Numbered as C's `memory_order`. */
export enum Ordering {
  Relaxed,
  Consume,
  Acquire,
  Release,
  AcquireRelease,
  Sequential,
  /** For a `Fence` that only binds the compiler. */
  Signal,
}

export enum AtomicUpdate {
  Exchange,
  Add,
  Sub,
  And,
  Or,
  Xor,
  Nand,
}

export enum Trait {
  /** Its value depends on its operands alone, and it has no effect. */
  Pure = 1,
  Commutative = 2,
  /** Pure, but it must not run where the program would not have run it. */
  MayTrap = 4,
  Reads = 8,
  Writes = 16,
  /** It stays even when nothing uses its value. */
  Effect = 32,
  Terminator = 64,
  HasArguments = 128,
}

/** What an instruction's immediate means. */
export enum Immediate {
  None,
  Number,
  Global,
  Signature,
  Assembly,
  Table,
  Dynamic,
}

/** How operand and result types relate; the verifier spells each rule out. */
export enum Typing {
  Own,
  Integer,
  Shift,
  Float,
  IntegerComparison,
  FloatComparison,
  Conversion,
  /** The first operand is a pointer. */
  Memory,
}

export interface OpInfo {
  readonly name: string;
  readonly operands: number;
  readonly typing: Typing;
  readonly traits: number;
  readonly immediate: Immediate;
}

function row(
  name: string,
  operands: number,
  typing: Typing,
  traits: number,
  immediate = Immediate.None,
): OpInfo {
  return { name, operands, typing, traits, immediate };
}

const PURE = Trait.Pure;
const SYMMETRIC = Trait.Pure | Trait.Commutative;
const DIVIDES = Trait.Pure | Trait.MayTrap;
const WRITES = Trait.Writes | Trait.Effect;
const OPAQUE = Trait.Reads | Trait.Writes | Trait.Effect;
const CALLS = OPAQUE | Trait.HasArguments;
const ENDS = Trait.Terminator | Trait.Effect;

export const OPS: Readonly<Record<Op, OpInfo>> = {
  [Op.Nop]: row("nop", 0, Typing.Own, 0),
  [Op.Alias]: row("alias", 0, Typing.Own, 0),
  [Op.Parameter]: row("parameter", 0, Typing.Own, 0),
  [Op.Integer]: row("integer", 0, Typing.Own, 0),
  [Op.Float]: row("float", 0, Typing.Own, 0),
  [Op.Wide]: row("wide", 0, Typing.Own, 0),
  [Op.Undefined]: row("undefined", 0, Typing.Own, 0),
  [Op.GlobalAddress]: row("global_address", 0, Typing.Own, 0),
  [Op.SlotAddress]: row("slot_address", 0, Typing.Own, 0),
  [Op.Add]: row("add", 2, Typing.Integer, SYMMETRIC),
  [Op.Sub]: row("sub", 2, Typing.Integer, PURE),
  [Op.Mul]: row("mul", 2, Typing.Integer, SYMMETRIC),
  [Op.SDiv]: row("sdiv", 2, Typing.Integer, DIVIDES),
  [Op.UDiv]: row("udiv", 2, Typing.Integer, DIVIDES),
  [Op.SRem]: row("srem", 2, Typing.Integer, DIVIDES),
  [Op.URem]: row("urem", 2, Typing.Integer, DIVIDES),
  [Op.SMulHigh]: row("smul_high", 2, Typing.Integer, SYMMETRIC),
  [Op.UMulHigh]: row("umul_high", 2, Typing.Integer, SYMMETRIC),
  [Op.And]: row("and", 2, Typing.Integer, SYMMETRIC),
  [Op.Or]: row("or", 2, Typing.Integer, SYMMETRIC),
  [Op.Xor]: row("xor", 2, Typing.Integer, SYMMETRIC),
  [Op.Shl]: row("shl", 2, Typing.Shift, PURE),
  [Op.LShr]: row("lshr", 2, Typing.Shift, PURE),
  [Op.AShr]: row("ashr", 2, Typing.Shift, PURE),
  [Op.RotateLeft]: row("rotate_left", 2, Typing.Shift, PURE),
  [Op.Neg]: row("neg", 1, Typing.Integer, PURE),
  [Op.Not]: row("not", 1, Typing.Integer, PURE),
  [Op.LeadingZeros]: row("leading_zeros", 1, Typing.Integer, PURE),
  [Op.TrailingZeros]: row("trailing_zeros", 1, Typing.Integer, PURE),
  [Op.PopCount]: row("pop_count", 1, Typing.Integer, PURE),
  [Op.ByteSwap]: row("byte_swap", 1, Typing.Integer, PURE),
  [Op.PtrAdd]: row("ptr_add", 2, Typing.Memory, PURE),
  [Op.FAdd]: row("fadd", 2, Typing.Float, SYMMETRIC),
  [Op.FSub]: row("fsub", 2, Typing.Float, PURE),
  [Op.FMul]: row("fmul", 2, Typing.Float, SYMMETRIC),
  [Op.FDiv]: row("fdiv", 2, Typing.Float, PURE),
  [Op.FNeg]: row("fneg", 1, Typing.Float, PURE),
  [Op.FAbs]: row("fabs", 1, Typing.Float, PURE),
  [Op.FSqrt]: row("fsqrt", 1, Typing.Float, PURE),
  [Op.Eq]: row("eq", 2, Typing.IntegerComparison, SYMMETRIC),
  [Op.Ne]: row("ne", 2, Typing.IntegerComparison, SYMMETRIC),
  [Op.SLt]: row("slt", 2, Typing.IntegerComparison, PURE),
  [Op.SGe]: row("sge", 2, Typing.IntegerComparison, PURE),
  [Op.SGt]: row("sgt", 2, Typing.IntegerComparison, PURE),
  [Op.SLe]: row("sle", 2, Typing.IntegerComparison, PURE),
  [Op.ULt]: row("ult", 2, Typing.IntegerComparison, PURE),
  [Op.UGe]: row("uge", 2, Typing.IntegerComparison, PURE),
  [Op.UGt]: row("ugt", 2, Typing.IntegerComparison, PURE),
  [Op.ULe]: row("ule", 2, Typing.IntegerComparison, PURE),
  [Op.FEq]: row("feq", 2, Typing.FloatComparison, SYMMETRIC),
  [Op.FNe]: row("fne", 2, Typing.FloatComparison, SYMMETRIC),
  [Op.FLt]: row("flt", 2, Typing.FloatComparison, PURE),
  [Op.FGe]: row("fge", 2, Typing.FloatComparison, PURE),
  [Op.FGt]: row("fgt", 2, Typing.FloatComparison, PURE),
  [Op.FLe]: row("fle", 2, Typing.FloatComparison, PURE),
  [Op.FUnordered]: row("funordered", 2, Typing.FloatComparison, SYMMETRIC),
  [Op.SAddOverflows]: row("sadd_overflows", 2, Typing.IntegerComparison, SYMMETRIC),
  [Op.SSubOverflows]: row("ssub_overflows", 2, Typing.IntegerComparison, PURE),
  [Op.SMulOverflows]: row("smul_overflows", 2, Typing.IntegerComparison, SYMMETRIC),
  [Op.UMulOverflows]: row("umul_overflows", 2, Typing.IntegerComparison, SYMMETRIC),
  [Op.SignExtend]: row("sign_extend", 1, Typing.Conversion, PURE),
  [Op.ZeroExtend]: row("zero_extend", 1, Typing.Conversion, PURE),
  [Op.Truncate]: row("truncate", 1, Typing.Conversion, PURE),
  [Op.FloatConvert]: row("float_convert", 1, Typing.Conversion, PURE),
  [Op.SignedToFloat]: row("signed_to_float", 1, Typing.Conversion, PURE),
  [Op.UnsignedToFloat]: row("unsigned_to_float", 1, Typing.Conversion, PURE),
  [Op.FloatToSigned]: row("float_to_signed", 1, Typing.Conversion, PURE),
  [Op.FloatToUnsigned]: row("float_to_unsigned", 1, Typing.Conversion, PURE),
  [Op.Bitcast]: row("bitcast", 1, Typing.Conversion, PURE),
  [Op.CellAddress]: row("cell_address", 1, Typing.Own, PURE),
  [Op.CellOf]: row("cell_of", 1, Typing.Memory, PURE),
  [Op.Select]: row("select", 3, Typing.Own, PURE),
  [Op.Splat]: row("splat", 1, Typing.Own, PURE),
  [Op.ExtractLane]: row("extract_lane", 1, Typing.Own, PURE, Immediate.Number),
  [Op.InsertLane]: row("insert_lane", 2, Typing.Own, PURE, Immediate.Number),
  [Op.Shuffle]: row("shuffle", 2, Typing.Own, PURE, Immediate.Table),
  [Op.IsConstant]: row("is_constant", 1, Typing.Own, PURE),
  [Op.ThreadLocalAddress]: row("thread_local_address", 0, Typing.Own, PURE, Immediate.Global),
  [Op.Load]: row("load", 1, Typing.Memory, Trait.Reads, Immediate.Number),
  [Op.Store]: row("store", 2, Typing.Memory, WRITES, Immediate.Number),
  [Op.Copy]: row("copy", 3, Typing.Memory, OPAQUE),
  [Op.Fill]: row("fill", 3, Typing.Memory, WRITES),
  [Op.Forget]: row("forget", 1, Typing.Memory, Trait.Effect),
  [Op.Prefetch]: row("prefetch", 1, Typing.Memory, Trait.Effect, Immediate.Number),
  [Op.AtomicLoad]: row("atomic_load", 1, Typing.Memory, OPAQUE),
  [Op.AtomicStore]: row("atomic_store", 2, Typing.Memory, OPAQUE),
  [Op.AtomicModify]: row("atomic_modify", 2, Typing.Memory, OPAQUE, Immediate.Number),
  [Op.AtomicCompareExchange]: row("atomic_compare_exchange", 3, Typing.Memory, OPAQUE),
  [Op.Fence]: row("fence", 0, Typing.Own, OPAQUE),
  [Op.StackAllocate]: row("stack_allocate", 1, Typing.Own, Trait.Effect, Immediate.Number),
  [Op.StackSave]: row("stack_save", 0, Typing.Own, 0),
  [Op.StackRestore]: row("stack_restore", 1, Typing.Memory, OPAQUE),
  [Op.FrameAddress]: row("frame_address", 0, Typing.Own, 0, Immediate.Number),
  [Op.ReturnAddress]: row("return_address", 0, Typing.Own, 0, Immediate.Number),
  [Op.VaStart]: row("va_start", 1, Typing.Memory, OPAQUE),
  [Op.VaArg]: row("va_arg", 1, Typing.Memory, CALLS, Immediate.Signature),
  [Op.Call]: row("call", 1, Typing.Memory, CALLS, Immediate.Signature),
  [Op.Assembly]: row("assembly", 0, Typing.Own, CALLS, Immediate.Assembly),
  [Op.Machine]: row("machine", 0, Typing.Own, CALLS, Immediate.Number),
  [Op.Allocate]: row("allocate", 2, Typing.Own, 0),
  [Op.Dynamic]: row("dynamic", 0, Typing.Own, CALLS, Immediate.Dynamic),
  [Op.Result]: row("result", 1, Typing.Own, 0, Immediate.Number),
  [Op.Jump]: row("jump", 0, Typing.Own, ENDS),
  [Op.Branch]: row("branch", 1, Typing.Own, ENDS),
  [Op.Switch]: row("switch", 1, Typing.Own, ENDS, Immediate.Table),
  [Op.JumpTable]: row("jump_table", 1, Typing.Own, ENDS, Immediate.Table),
  [Op.IndirectJump]: row("indirect_jump", 1, Typing.Memory, ENDS, Immediate.Table),
  [Op.Return]: row("return", 0, Typing.Own, ENDS | Trait.HasArguments),
  [Op.Trap]: row("trap", 0, Typing.Own, ENDS),
  [Op.Unreachable]: row("unreachable", 0, Typing.Own, ENDS),
};

const TRAITS = Uint8Array.from(Object.values(OPS), (info) => info.traits);
const OPERAND_COUNTS = Uint8Array.from(Object.values(OPS), (info) => info.operands);

/** Whether the op has any of the traits. */
export function hasTrait(op: Op, traits: number): boolean {
  return (TRAITS[op] & traits) !== 0;
}

/** How many operands the op has, not counting its list of arguments. */
export function fixedOperandCount(op: Op): number {
  return OPERAND_COUNTS[op];
}

/** Whether a program can stop at the op, or in what it calls. */
export function mayTrap(op: Op): boolean {
  return op >= Op.Trap || hasTrait(op, Trait.MayTrap | Trait.Reads | Trait.Writes);
}

export function isConstantOp(op: Op): boolean {
  return op >= Op.Integer && op <= Op.SlotAddress;
}

export function isIntegerComparison(op: Op): boolean {
  return op >= Op.Eq && op <= Op.ULe;
}

export function isFloatComparison(op: Op): boolean {
  return op >= Op.FEq && op <= Op.FUnordered;
}

/** Whether the op gives 0 or 1 on scalars. */
export function isPredicate(op: Op): boolean {
  return op >= Op.Eq && op <= Op.UMulOverflows;
}

/** The integer comparison that holds exactly when this one does not. */
export function negateComparison(op: Op): Op {
  return Op.Eq + ((op - Op.Eq) ^ 1);
}

/** The comparison that gives the same answer with its operands exchanged. */
export function mirrorComparison(op: Op): Op {
  if (hasTrait(op, Trait.Commutative)) return op;
  const less = op >= Op.FLt ? Op.FLt : op >= Op.ULt ? Op.ULt : Op.SLt;
  return less + ((op - less) ^ 2);
}

/** The comparison of two values that gives the same answer as this one on their extensions. */
export function narrowComparison(op: Op, extension: Op): Op {
  const isSigned = op >= Op.SLt && op <= Op.SLe;
  return isSigned && extension === Op.ZeroExtend ? op + Op.ULt - Op.SLt : op;
}
