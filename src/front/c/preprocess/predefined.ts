/**
 * The predefined macros. Headers and build systems choose their code by these, so they are those
 * of gcc 12, whose extensions Quern accepts, less any that promise what Quern lacks.
 */
import type { Target } from "../../../ir/target.ts";
import { VERSION } from "../../../source/version.ts";
import type { Dialect } from "../dialect.ts";
import type { PreprocessOptions } from "./options.ts";

export const GNU_VERSION = { major: 12, minor: 2, patch: 0 } as const;

const STANDARD_VERSIONS = { 1999: "199901L", 2011: "201112L", 2017: "201710L", 2023: "202311L" };

const CPU_MACROS: Record<Target["cpu"], readonly string[]> = {
  x86_64: [
    "__x86_64__ 1",
    "__x86_64 1",
    "__amd64__ 1",
    "__amd64 1",
    "__code_model_small__ 1",
    "__GCC_ASM_FLAG_OUTPUTS__ 1",
    "__SSE_MATH__ 1",
    "__SSE2_MATH__ 1",
    "__SIZEOF_FLOAT80__ 16",
    "__SIZEOF_FLOAT128__ 16",
  ],
  // Not `__ARM_NEON`, which promises all of <arm_neon.h>.
  aarch64: [
    "__aarch64__ 1",
    "__AARCH64EL__ 1",
    "__AARCH64_CMODEL_SMALL__ 1",
    "__ARM_64BIT_STATE 1",
    "__ARM_ARCH 8",
    "__ARM_ARCH_8A 1",
    "__ARM_ARCH_ISA_A64 1",
    "__ARM_ARCH_PROFILE 65",
    "__ARM_FEATURE_UNALIGNED 1",
    "__ARM_PCS_AAPCS64 1",
  ],
  riscv64: [
    "__riscv 1",
    "__riscv_xlen 64",
    "__riscv_flen 64",
    "__riscv_float_abi_double 1",
    "__riscv_cmodel_medany 1",
    "__riscv_misaligned_avoid 1",
    "__riscv_arch_test 1",
    ..."atomic compressed mul div muldiv fdiv fsqrt".split(" ").map((name) => `__riscv_${name} 1`),
    ..."i m a f d c zicsr zifencei".split(" ").map((name) => `__riscv_${name} 2000000`),
  ],
  // Not `__wasm_simd128__`, which promises <wasm_simd128.h>.
  wasm32: [
    "__wasm__ 1",
    "__wasm 1",
    "__wasm32__ 1",
    "__wasm32 1",
    "__wasm_bulk_memory__ 1",
    "__wasm_mutable_globals__ 1",
    "__wasm_nontrapping_fptoint__ 1",
    "__wasm_sign_ext__ 1",
  ],
};

const SYSTEM_MACROS: Record<Target["system"], readonly string[]> = {
  linux: ["__ELF__ 1", "__linux__ 1", "__linux 1", "__gnu_linux__ 1", "__unix__ 1", "__unix 1"],
  wasi: ["__wasi__ 1"],
};

const COMMON_MACROS = `__CHAR_BIT__ 8
__BIGGEST_ALIGNMENT__ 16
__STDC_EMBED_NOT_FOUND__ 0
__STDC_EMBED_FOUND__ 1
__STDC_EMBED_EMPTY__ 2
__BITINT_MAXWIDTH__ 128
__ORDER_LITTLE_ENDIAN__ 1234
__ORDER_BIG_ENDIAN__ 4321
__ORDER_PDP_ENDIAN__ 3412
__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
__FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__
__USER_LABEL_PREFIX__
__REGISTER_PREFIX__
__PRAGMA_REDEFINE_EXTNAME 1
__GNUC_EXECUTION_CHARSET_NAME "UTF-8"
__GNUC_WIDE_EXECUTION_CHARSET_NAME "UTF-32LE"
__FINITE_MATH_ONLY__ 0
__GCC_IEC_559 2
__GCC_IEC_559_COMPLEX 2
__FLT_RADIX__ 2
__FLT_EVAL_METHOD__ 0
__FLT_EVAL_METHOD_TS_18661_3__ 0
__SIZEOF_FLOAT__ 4
__SIZEOF_DOUBLE__ 8
__SIZEOF_LONG_DOUBLE__ 16
__SIZEOF_INT128__ 16
__ATOMIC_RELAXED 0
__ATOMIC_CONSUME 1
__ATOMIC_ACQUIRE 2
__ATOMIC_RELEASE 3
__ATOMIC_ACQ_REL 4
__ATOMIC_SEQ_CST 5
__GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1`;

interface IntegerType {
  readonly spelling: string;
  readonly bits: number;
  readonly suffix: string;
  readonly isUnsigned: boolean;
}

/** A floating format: its integer properties in the order of `FLOAT_COUNTS`, then its limits. */
interface FloatFormat {
  readonly counts: readonly number[];
  readonly max: string;
  readonly min: string;
  readonly epsilon: string;
  readonly denormalMin: string;
}

const FLOAT_COUNTS = "MANT_DIG DIG MIN_EXP MIN_10_EXP MAX_EXP MAX_10_EXP DECIMAL_DIG".split(" ");

const FLOAT_FORMATS: Record<"f32" | "f64" | Target["longDouble"], FloatFormat> = {
  f32: {
    counts: [24, 6, -125, -37, 128, 38, 9],
    max: "3.40282346638528859811704183484516925e+38",
    min: "1.17549435082228750796873653722224568e-38",
    epsilon: "1.19209289550781250000000000000000000e-7",
    denormalMin: "1.40129846432481707092372958328991613e-45",
  },
  f64: {
    counts: [53, 15, -1021, -307, 1024, 308, 17],
    max: "1.79769313486231570814527423731704357e+308",
    min: "2.22507385850720138309023271733240406e-308",
    epsilon: "2.22044604925031308084726333618164062e-16",
    denormalMin: "4.94065645841246544176568792868221372e-324",
  },
  f80: {
    counts: [64, 18, -16381, -4931, 16384, 4932, 21],
    max: "1.18973149535723176502126385303097021e+4932",
    min: "3.36210314311209350626267781732175260e-4932",
    epsilon: "1.08420217248550443400745280086994171e-19",
    denormalMin: "3.64519953188247460252840593361941982e-4951",
  },
  f128: {
    counts: [113, 33, -16381, -4931, 16384, 4932, 36],
    max: "1.18973149535723176508575932662800702e+4932",
    min: "3.36210314311209350626267781732175260e-4932",
    epsilon: "1.92592994438723585305597794258492732e-34",
    denormalMin: "6.47517511943802511092443895822764655e-4966",
  },
};

/** The text of the `<built-in>` file. */
export function predefinedMacros(options: PreprocessOptions): string {
  const { target, dialect, language, hasPredefinedMacros } = options;
  const standard = language === "assembly" ? ["__ASSEMBLER__ 1"] : dialectMacros(dialect);
  const others = hasPredefinedMacros ? compilerMacros(target, dialect) : [];
  return "#define " + ["__STDC__ 1", ...standard, ...others].join("\n#define ");
}

function compilerMacros(target: Target, dialect: Dialect): string[] {
  return [
    ...SYSTEM_MACROS[target.system],
    ...COMMON_MACROS.split("\n"),
    ...CPU_MACROS[target.cpu],
    ...identityMacros(),
    ...(dialect.gnu ? [] : ["__STRICT_ANSI__ 1"]),
    ...(dialect.gnu && target.system === "linux" ? ["linux 1", "unix 1"] : []),
    ...integerMacros(target),
    ...floatMacros(target),
    ...atomicMacros(),
  ];
}

function identityMacros(): string[] {
  const [major, minor, patch] = VERSION.split(".");
  return [
    "__quern__ 1",
    `__quern_major__ ${major}`,
    `__quern_minor__ ${minor}`,
    `__quern_patchlevel__ ${patch}`,
    `__VERSION__ "Quern ${VERSION}"`,
    `__GNUC__ ${GNU_VERSION.major}`,
    `__GNUC_MINOR__ ${GNU_VERSION.minor}`,
    `__GNUC_PATCHLEVEL__ ${GNU_VERSION.patch}`,
  ];
}

function dialectMacros({ year }: Dialect): string[] {
  if (year === 1989) return [];
  return [`__STDC_VERSION__ ${STANDARD_VERSIONS[year]}`, "__STDC_UTF_16__ 1", "__STDC_UTF_32__ 1"];
}

function signed(spelling: string, bits: number, suffix = ""): IntegerType {
  return { spelling, bits, suffix, isUnsigned: false };
}

function unsigned({ spelling, bits, suffix }: IntegerType): IntegerType {
  return {
    spelling: bits === 8 ? "unsigned char" : spelling.replace(/int$/, "unsigned int"),
    bits,
    suffix: bits >= 32 ? "U" + suffix : "",
    isUnsigned: true,
  };
}

function integerMacros(target: Target): string[] {
  const char = signed("signed char", 8);
  const short = signed("short int", 16);
  const int = signed("int", 32);
  const long = signed("long int", target.pointerSize * 8, "L");
  const longLong = signed("long long int", 64, "LL");
  const int64 = long.bits === 64 ? long : longLong;
  const fast = long.bits === 64 ? long : int;
  const wchar = target.wcharIsSigned ? int : unsigned(int);

  const lines = [`__SIZEOF_POINTER__ ${target.pointerSize}`];
  if (target.pointerSize === 8) lines.push("__LP64__ 1", "_LP64 1");
  else lines.push("__ILP32__ 1", "_ILP32 1");
  if (!target.charIsSigned) lines.push("__CHAR_UNSIGNED__ 1");
  const addLimit = (name: string, type: IntegerType): void => {
    const digits = (type.isUnsigned ? "f" : "7") + "f".repeat(type.bits / 4 - 1);
    lines.push(`__${name}_MAX__ 0x${digits}${type.suffix}`);
    if (!name.startsWith("UINT")) lines.push(`__${name}_WIDTH__ ${type.bits}`);
  };
  const addType = (name: string, type: IntegerType): void => {
    addLimit(name, type);
    lines.push(`__${name}_TYPE__ ${type.spelling}`);
  };
  const addPair = (name: string, type: IntegerType): void => {
    addType(name, type);
    addType("U" + name, unsigned(type));
  };
  const addConstantMakers = (name: string, type: IntegerType): void => {
    const paste = ({ suffix }: IntegerType): string => (suffix === "" ? "c" : `c ## ${suffix}`);
    lines.push(`__${name}_C(c) ${paste(type)}`, `__U${name}_C(c) ${paste(unsigned(type))}`);
  };

  addLimit("SCHAR", char);
  addLimit("SHRT", short);
  lines.push("__SIZEOF_SHORT__ 2");
  for (const [name, type] of Object.entries({ INT: int, LONG: long, LONG_LONG: longLong })) {
    addLimit(name, type);
    lines.push(`__SIZEOF_${name}__ ${type.bits / 8}`);
  }
  const sized = { SIZE: unsigned(long), PTRDIFF: long, WCHAR: wchar, WINT: unsigned(int) };
  for (const [name, type] of Object.entries(sized)) {
    addType(name, type);
    lines.push(`__SIZEOF_${name}_T__ ${type.bits / 8}`);
  }
  for (const type of [char, short, int, int64]) {
    addPair(`INT${type.bits}`, type);
    addPair(`INT_LEAST${type.bits}`, type);
    addPair(`INT_FAST${type.bits}`, type === char || type === int64 ? type : fast);
    addConstantMakers(`INT${type.bits}`, type);
  }
  addPair("INTPTR", long);
  addPair("INTMAX", int64);
  addConstantMakers("INTMAX", int64);
  addType("SIG_ATOMIC", int);
  lines.push(
    "__SIG_ATOMIC_MIN__ (-__SIG_ATOMIC_MAX__ - 1)",
    `__WCHAR_MIN__ ${target.wcharIsSigned ? "(-__WCHAR_MAX__ - 1)" : "0U"}`,
    "__WINT_MIN__ 0U",
    `__CHAR16_TYPE__ ${unsigned(short).spelling}`,
    `__CHAR32_TYPE__ ${unsigned(int).spelling}`,
  );
  return lines;
}

function floatMacros(target: Target): string[] {
  const { f32, f64, f128 } = FLOAT_FORMATS;
  const longDouble = FLOAT_FORMATS[target.longDouble];
  const types: [string, FloatFormat, string][] = [
    ["FLT", f32, "F"],
    ["DBL", f64, ""],
    ["LDBL", longDouble, "L"],
    ["FLT32", f32, "F32"],
    ["FLT64", f64, "F64"],
    ["FLT128", f128, "F128"],
    ["FLT32X", f64, "F32x"],
    ["FLT64X", longDouble, "F64x"],
  ];
  const lines = ["__DECIMAL_DIG__ __LDBL_DECIMAL_DIG__"];
  for (const [name, format, suffix] of types) {
    format.counts.forEach((count, index) => {
      lines.push(`__${name}_${FLOAT_COUNTS[index]}__ ${count < 0 ? `(${count})` : count}`);
    });
    lines.push(
      `__${name}_MAX__ ${format.max}${suffix}`,
      `__${name}_NORM_MAX__ ${format.max}${suffix}`,
      `__${name}_MIN__ ${format.min}${suffix}`,
      `__${name}_EPSILON__ ${format.epsilon}${suffix}`,
      `__${name}_DENORM_MIN__ ${format.denormalMin}${suffix}`,
      `__${name}_HAS_DENORM__ 1`,
      `__${name}_HAS_INFINITY__ 1`,
      `__${name}_HAS_QUIET_NAN__ 1`,
      `__${name}_IS_IEC_60559__ 2`,
    );
  }
  return lines;
}

function atomicMacros(): string[] {
  const types = "BOOL CHAR CHAR8_T CHAR16_T CHAR32_T WCHAR_T SHORT INT LONG LLONG POINTER".split(
    " ",
  );
  return [
    ...types.map((type) => `__GCC_ATOMIC_${type}_LOCK_FREE 2`),
    ...[1, 2, 4, 8].map((size) => `__GCC_HAVE_SYNC_COMPARE_AND_SWAP_${size} 1`),
  ];
}
