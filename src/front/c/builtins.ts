/**
 * Every builtin function, by the family that checks it. `__has_builtin` answers from this table.
 * The library's functions, which are builtins too, are in `library-functions.ts`.
 */
import { findLibraryFunction } from "./library-functions.ts";

/** The parser reads the "syntax" family itself, since an operand is a type or is not evaluated. */
export type BuiltinFamily =
  | "syntax"
  | "general"
  | "bits"
  | "overflow"
  | "float"
  | "vector"
  | "atomic"
  | "sync"
  | "x86"
  | "wasm"
  | "library";

export interface BuiltinFunction {
  readonly family: BuiltinFamily;
  /** The name without its prefix and suffix. */
  readonly stem: string;
  /** The end of the name, where that chooses a type. */
  readonly suffix: string;
  readonly leastOperands: number;
  readonly mostOperands: number;
}

interface Group {
  readonly family: BuiltinFamily;
  readonly prefix: string;
  readonly suffixes: readonly string[];
  /** By stem: how many operands it takes, or the least and the most. */
  readonly stems: Readonly<Record<string, number | readonly [number, number]>>;
}

const MANY = 0xffff;
export const BUILTIN_PREFIX = "__builtin_";
const PLAIN = [""];

const ATOMIC_UPDATES = {
  add_fetch: 3,
  and_fetch: 3,
  fetch_add: 3,
  fetch_and: 3,
  fetch_nand: 3,
  fetch_or: 3,
  fetch_sub: 3,
  fetch_xor: 3,
  nand_fetch: 3,
  or_fetch: 3,
  sub_fetch: 3,
  xor_fetch: 3,
};

const GROUPS: readonly Group[] = [
  {
    family: "syntax",
    prefix: BUILTIN_PREFIX,
    suffixes: PLAIN,
    stems: {
      choose_expr: 3,
      classify_type: 1,
      constant_p: 1,
      convertvector: 2,
      dynamic_object_size: 2,
      object_size: 2,
      offsetof: 2,
      types_compatible_p: 2,
      va_arg: 2,
    },
  },
  {
    family: "general",
    prefix: BUILTIN_PREFIX,
    suffixes: PLAIN,
    stems: {
      __clear_cache: 2,
      abs: 1,
      alloca: 1,
      alloca_with_align: 2,
      assume_aligned: [2, 3],
      c23_va_start: [1, MANY],
      expect: 2,
      expect_with_probability: 3,
      extract_return_addr: 1,
      FILE: 0,
      frame_address: 1,
      frob_return_addr: 1,
      FUNCTION: 0,
      imaxabs: 1,
      labs: 1,
      LINE: 0,
      llabs: 1,
      longjmp: 2,
      prefetch: [1, 3],
      return_address: 1,
      setjmp: 1,
      trap: 0,
      unreachable: 0,
      va_arg_pack: 0,
      va_arg_pack_len: 0,
      va_copy: 2,
      va_end: 1,
      va_start: [1, 2],
    },
  },
  {
    family: "bits",
    prefix: BUILTIN_PREFIX,
    suffixes: ["", "l", "ll", "imax"],
    stems: { clrsb: 1, clz: 1, ctz: 1, ffs: 1, parity: 1, popcount: 1 },
  },
  {
    family: "bits",
    prefix: BUILTIN_PREFIX,
    suffixes: ["16", "32", "64", "128"],
    stems: { bswap: 1 },
  },
  {
    family: "overflow",
    prefix: BUILTIN_PREFIX,
    suffixes: ["_overflow", "_overflow_p"],
    stems: { add: 3, sub: 3, mul: 3 },
  },
  {
    family: "overflow",
    prefix: BUILTIN_PREFIX,
    suffixes: ["_overflow", "l_overflow", "ll_overflow"],
    stems: { sadd: 3, ssub: 3, smul: 3, uadd: 3, usub: 3, umul: 3 },
  },
  {
    family: "float",
    prefix: BUILTIN_PREFIX,
    suffixes: ["", "f", "l", "f16", "f32", "f64", "f128", "f32x", "f64x", "q"],
    stems: { copysign: 2, fabs: 1, huge_val: 0, inf: 0, nan: 1, nans: 1 },
  },
  {
    family: "float",
    prefix: BUILTIN_PREFIX,
    suffixes: ["", "f", "l"],
    stems: { cimag: 1, conj: 1, creal: 1, finite: 1, isinf: 1, isnan: 1, powi: 2, signbit: 1 },
  },
  {
    family: "float",
    prefix: BUILTIN_PREFIX,
    suffixes: PLAIN,
    stems: {
      complex: 2,
      fpclassify: 6,
      isfinite: 1,
      isgreater: 2,
      isgreaterequal: 2,
      isinf_sign: 1,
      isless: 2,
      islessequal: 2,
      islessgreater: 2,
      isnormal: 1,
      isunordered: 2,
      tgmath: [3, MANY],
    },
  },
  {
    family: "vector",
    prefix: BUILTIN_PREFIX,
    suffixes: PLAIN,
    stems: { shuffle: [2, 3], shufflevector: [3, MANY] },
  },
  {
    family: "x86",
    prefix: BUILTIN_PREFIX,
    suffixes: PLAIN,
    stems: {
      cpu_init: 0,
      cpu_is: 1,
      cpu_supports: 1,
      ia32_crc32di: 2,
      ia32_crc32hi: 2,
      ia32_crc32qi: 2,
      ia32_crc32si: 2,
      ia32_lfence: 0,
      ia32_mfence: 0,
      ia32_pause: 0,
      ia32_rdtsc: 0,
      ia32_sfence: 0,
      thread_pointer: 0,
      unwind_init: 0,
    },
  },
  {
    family: "wasm",
    prefix: `${BUILTIN_PREFIX}wasm_`,
    suffixes: PLAIN,
    stems: { memory_copy: 5, memory_fill: 4, memory_grow: 2, memory_size: 1, throw: 2 },
  },
  {
    family: "atomic",
    prefix: "__atomic_",
    suffixes: PLAIN,
    stems: {
      ...ATOMIC_UPDATES,
      always_lock_free: 2,
      clear: 2,
      compare_exchange: 6,
      compare_exchange_n: 6,
      exchange: 4,
      exchange_n: 3,
      is_lock_free: 2,
      load: 3,
      load_n: 2,
      signal_fence: 1,
      store: 3,
      store_n: 3,
      test_and_set: 2,
      thread_fence: 1,
    },
  },
  {
    family: "atomic",
    prefix: "__atomic_",
    suffixes: ["_1", "_2", "_4", "_8", "_16"],
    stems: { ...ATOMIC_UPDATES, compare_exchange: 6, exchange: 3, load: 2, store: 3 },
  },
  {
    // Any further operands list variables to protect, and all variables are protected anyway.
    family: "sync",
    prefix: "__sync_",
    suffixes: ["", "_1", "_2", "_4", "_8", "_16"],
    stems: {
      add_and_fetch: [2, MANY],
      and_and_fetch: [2, MANY],
      bool_compare_and_swap: [3, MANY],
      fetch_and_add: [2, MANY],
      fetch_and_and: [2, MANY],
      fetch_and_nand: [2, MANY],
      fetch_and_or: [2, MANY],
      fetch_and_sub: [2, MANY],
      fetch_and_xor: [2, MANY],
      lock_release: [1, MANY],
      lock_test_and_set: [2, MANY],
      nand_and_fetch: [2, MANY],
      or_and_fetch: [2, MANY],
      sub_and_fetch: [2, MANY],
      synchronize: [0, MANY],
      val_compare_and_swap: [3, MANY],
      xor_and_fetch: [2, MANY],
    },
  },
];

export function findBuiltin(name: string): BuiltinFunction | undefined {
  if (!name.startsWith("__")) return undefined;
  for (const { family, prefix, suffixes, stems } of GROUPS) {
    if (!name.startsWith(prefix)) continue;
    for (const suffix of suffixes) {
      if (!name.endsWith(suffix)) continue;
      const stem = name.slice(prefix.length, name.length - suffix.length);
      if (!Object.hasOwn(stems, stem)) continue;
      const count = stems[stem];
      const [leastOperands, mostOperands] = typeof count === "number" ? [count, count] : count;
      return { family, stem, suffix, leastOperands, mostOperands };
    }
  }
  const stem = name.slice(BUILTIN_PREFIX.length);
  if (!name.startsWith(BUILTIN_PREFIX) || findLibraryFunction(stem) === undefined) return undefined;
  return { family: "library", stem, suffix: "", leastOperands: 0, mostOperands: MANY };
}

export function hasBuiltin(name: string): boolean {
  return findBuiltin(name) !== undefined;
}

/** Whether a name can only be meant as a builtin, so that not knowing it is an error. */
export function looksLikeBuiltin(name: string): boolean {
  return [BUILTIN_PREFIX, "__atomic_", "__sync_"].some((prefix) => name.startsWith(prefix));
}
