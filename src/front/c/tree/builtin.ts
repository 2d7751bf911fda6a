/**
 * The built-in operations that remain in the checked tree. All others have been folded, rewritten
 * as ordinary expressions or turned into library calls. Operands are listed in parentheses; each
 * is a value, already converted. The type of the expression is the type of the result.
 */
export enum Builtin {
  /** (pointer to the `va_list` object) */
  VaStart,
  /** (pointer to the `va_list` object): the next argument, of the expression's type. */
  VaArg,
  /** (pointer to the destination `va_list`, pointer to the source) */
  VaCopy,
  /** As the last operand of a call: the variable arguments of the function that holds it. */
  VaArgPack,
  /** How many of those there are. */
  VaArgPackLength,
  /** (size, constant alignment in bytes) */
  Alloca,
  /** (value, expected value), both `long`: the first. */
  Expect,
  /** (arithmetic value without effects): 1 if optimisation finds it constant; 0 is always right. */
  IsConstant,
  Unreachable,
  Trap,
  /** (constant level) */
  FrameAddress,
  /** (constant level) */
  ReturnAddress,
  /** (pointer, constant 1 for writing, constant locality from 0 to 3) */
  Prefetch,

  // (unsigned integer of 16, 32, 64 or 128 bits). The counts are `int`; zero has no defined count
  // of leading or trailing zeros.
  CountLeadingZeros,
  CountTrailingZeros,
  PopCount,
  ByteSwap,

  // (a, b, pointer to the result): whether the exact result does not fit. `a`, `b` and the result
  // are integers of any three types; they are usually the same.
  AddOverflow,
  SubtractOverflow,
  MultiplyOverflow,

  /** (float) */
  FloatAbsolute,
  /** (float, float of the same type) */
  CopySign,
  /** (float): 1 or 0. */
  SignBit,

  // `pointer` points at an integer or pointer type T of 1, 2, 4, 8 or 16 bytes; other objects go
  // through an integer of their size. Orders are constants from 0 (relaxed) to 5 (seq_cst).
  /** (pointer, order) */
  AtomicLoad,
  /** (pointer, T, order) */
  AtomicStore,
  /** (pointer, expected T, desired T, order): the value found there. Never fails spuriously. */
  AtomicCompareExchange,
  // (pointer, T, order): the old value. T is an integer.
  AtomicExchange,
  AtomicFetchAdd,
  AtomicFetchSubtract,
  AtomicFetchAnd,
  AtomicFetchOr,
  AtomicFetchXor,
  AtomicFetchNand,
  /** (order) */
  AtomicThreadFence,
  /** (order): a barrier to the compiler alone. */
  AtomicSignalFence,

  /** (vector a, vector b, a constant index per result lane into a's lanes and then b's) */
  ShuffleVector,
  /** (vector): each lane converted to the element type of the result. */
  ConvertVector,
}
