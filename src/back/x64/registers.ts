/** The registers, numbered for the allocator, and what each calling convention does with them. */
import { Convention } from "../../ir/signature.ts";
import type { Register, RegisterFile } from "../machine/registers.ts";

export enum Reg {
  Rax,
  Rcx,
  Rdx,
  Rbx,
  Rsp,
  Rbp,
  Rsi,
  Rdi,
  R8,
  R9,
  R10,
  R11,
  R12,
  R13,
  R14,
  R15,
  Xmm0 = 32,
  Xmm1,
}

const VECTORS = Array.from({ length: 16 }, (_, index) => Reg.Xmm0 + index);
const SCRATCH = [Reg.Rax, Reg.Rdx, Reg.Rcx, Reg.Rsi, Reg.Rdi, Reg.R8, Reg.R9, Reg.R10, Reg.R11];
const SAVED = [Reg.Rbx, Reg.Rbp, Reg.R14, Reg.R15, Reg.R12, Reg.R13];

export interface ConventionRegisters {
  readonly integerArguments: readonly Register[];
  readonly calleeSaved: readonly Register[];
  /** What a call destroys, as a mask for each class. */
  readonly clobberedIntegers: number;
  readonly clobberedFloats: number;
}

function convention(integerArguments: Register[], calleeSaved: Register[]): ConventionRegisters {
  const maskOf = (registers: readonly Register[]): number =>
    registers.reduce(
      (mask, one) => (calleeSaved.includes(one) ? mask : mask | (1 << (one & 31))),
      0,
    );
  return {
    integerArguments,
    calleeSaved,
    clobberedIntegers: maskOf(SCRATCH),
    clobberedFloats: maskOf(VECTORS),
  };
}

export const CONVENTIONS: Readonly<Record<number, ConventionRegisters>> = {
  [Convention.Default]: convention([Reg.Rdi, Reg.Rsi, Reg.Rdx, Reg.Rcx, Reg.R8, Reg.R9], SAVED),
  [Convention.Microsoft]: convention(
    [Reg.Rcx, Reg.Rdx, Reg.R8, Reg.R9],
    [...SAVED, Reg.Rsi, Reg.Rdi, ...VECTORS.slice(6)],
  ),
};

/** What a function's frame is addressed from; each choice takes one more register. */
export enum FrameBase {
  StackPointer,
  /** %rbp holds the frame's address. */
  FramePointer,
  /** The frame is realigned and also grows, so %rbx holds the address of its fixed part. */
  BothPointers,
}

const RESERVED: readonly (readonly Register[])[] = [[], [Reg.Rbp], [Reg.Rbp, Reg.Rbx]];

/** By convention, then by frame base. */
export const REGISTER_FILES: readonly (readonly RegisterFile[])[] = Object.values(CONVENTIONS).map(
  ({ calleeSaved }) =>
    RESERVED.map((reserved) => ({
      order: [...SCRATCH, ...SAVED, ...VECTORS].filter((one) => !reserved.includes(one)),
      calleeSaved: calleeSaved.filter((one) => !reserved.includes(one)),
    })),
);
