/**
 * What x86-64 puts in the machine IR. An opcode is a `Shape`, which says how to emit, and a
 * mnemonic. The first payload word is a *form*; the others are an address's displacement, its slot,
 * global or constant, and an immediate. Operands come in this order: definitions and temporaries,
 * tied uses, the destination if it is only read, the source, and an address's base and index.
 */
import { Mnemonic } from "./instructions/mnemonic.ts";

export enum Shape {
  /** No code: the entry, which defines the parameters. */
  Nothing,
  /** `op [$control,] source, definition`. */
  Unary,
  /** As `Unary`, for one that writes only part of its register, which is cleared first. */
  Partial,
  /** `op [$control,] [source,] definition`, where the definition is tied to a use. */
  Binary,
  /** `vop [$control,] source, use, definition`: what AVX has in place of `Binary`. */
  Untied,
  /** As `Binary` for `add`, which becomes `lea` if the two differ. */
  Add,
  /** `op [source,] [destination]` with nothing defined but in fixed registers. */
  Effect,
  /** As `Effect`, with the `lock` prefix. */
  Locked,
  /** `lock op definition, memory`, where the definition is tied to a use. */
  Exchange,
  Zero,
  /** An integer from the third and fourth payload words. */
  WideConstant,
  Divide,
  /** A test, and then a jump to one of two edges, a 0 or 1, or a conditional move. */
  Branch,
  Set,
  Select,
  /** A test for `Below`, and then an addition or subtraction of the carry. */
  AddCarry,
  SubtractCarry,
  JumpTable,
  IndirectJump,
  Call,
  TailCall,
  Return,
  Trap,
  Unreachable,
  /** `rep movsb` in its fixed registers. */
  CopyBytes,
  StackAllocate,
  CheckGuard,
  ThreadLocalCall,
  /** An expression for the x87 unit; see select/x87.ts. */
  X87,
  /** Puts a lane into a vector by way of memory, or takes one out. */
  InsertLane,
  ExtractLane,
  Assembly,
}

/** Where a source or a destination is. */
export enum Place {
  None,
  /** The next operand: a register, or a spill slot if its constraint allows. */
  Operand,
  Memory,
  Immediate,
}

/** What an address starts from. */
export enum Base {
  None,
  Register,
  Slot,
  Incoming,
  Outgoing,
  FramePointer,
  Global,
  /** The global's entry in the global offset table, or its entry for thread-local access. */
  Got,
  GotThreadOffset,
  /** A register that holds the thread pointer, plus the global's offset from it. */
  ThreadOffset,
  /** The thread's control block. */
  Thread,
  Constant,
}

/** Numbered as in the opcodes. Flipping the lowest bit negates one. */
export enum Condition {
  Overflow,
  NoOverflow,
  Below,
  AboveOrEqual,
  Equal,
  NotEqual,
  BelowOrEqual,
  Above,
  Sign,
  NoSign,
  Parity,
  NoParity,
  Less,
  GreaterOrEqual,
  LessOrEqual,
  Greater,
  /** After a comparison of floats: equal and not unordered. */
  FloatEqual,
  FloatNotEqual,
}

/** How a `Branch`, `Set` or `Select` sets the flags. */
export enum Test {
  /** `op source, destination`; with no source, the destination twice. */
  Plain,
  /** As `Plain` on a copy of the destination, made in a temporary. */
  OnCopy,
  /** An unsigned multiplication, in %rax and %rdx. */
  Product,
  X87,
}

/** The bit fields of a form, by their lowest bits. */
export enum Field {
  Source = 0,
  Destination = 2,
  Base = 4,
  /** The logarithm of the index's scale, plus one; zero for no index. */
  Index = 8,
  /** The immediate comes before the source, as a third operand. */
  HasControl = 11,
  Condition = 12,
  Test = 17,
  /** The logarithm of a size in bytes, where the shape needs one. */
  Detail = 19,
  /** The immediate is the number of the IR's sum whose carry the instruction leaves, or can use. */
  NamesCarry = 24,
  /** In an `AddCarry` or `SubtractCarry`: a register to add follows the tied use. */
  HasTerm = 25,
}

export const SHAPE_BITS = 8;

/** An index into `MNEMONICS`. Adding the logarithm of a size to a `sized` one picks its suffix. */
export type Name = number;

const names: Mnemonic[] = [new Mnemonic("nop")];
export const MNEMONICS: readonly Mnemonic[] = names;
export const NO_NAME = 0;

/** Registers mnemonics as a module loads, and returns the first's number; the rest follow it. */
export function named(...spellings: string[]): Name {
  return names.push(...spellings.map((spelling) => new Mnemonic(spelling))) - spellings.length;
}

export function sized(stem: string): Name {
  return named(`${stem}b`, `${stem}w`, `${stem}l`, `${stem}q`);
}

/** Scalar single, scalar double, packed single, packed double. */
export function floating(stem: string): Name {
  return named(`${stem}ss`, `${stem}sd`, `${stem}ps`, `${stem}pd`);
}

export const MOV = sized("mov");
export const ADD = sized("add");
export const SUB = sized("sub");
export const AND = sized("and");
export const OR = sized("or");
export const XOR = sized("xor");
export const NEG = sized("neg");
export const CMP = sized("cmp");
export const TEST = sized("test");
export const IMUL = sized("imul");
export const MUL = sized("mul");
export const LEA = sized("lea");
export const MOVUPS = named("movups");
export const MOVAPS = named("movaps");
/** Between a general and a vector register: four bytes, then eight. */
export const MOVD = named("movd", "movq");
/** By the type's distance from `f32`. */
export const X87_LOAD = named("flds", "fldl", "fldt");
export const X87_STORE = named("fstps", "fstpl", "fstpt");
export const PINSRW = named("pinsrw");
export const PEXTRW = named("pextrw");
export const MOVSS = named("movss", "movsd");

export enum Size {
  Byte,
  Word,
  Long,
  Quad,
}
