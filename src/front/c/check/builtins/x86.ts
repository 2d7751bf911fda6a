/** Builtins that only x86-64 has: asking what the processor supports, and single instructions. */

import { QuernError } from "../../../../source/error.ts";
import { decodeText } from "../../../../source/text.ts";
import { globalExpr, localExpr } from "../../tree/build.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import { type AsmOperand, type Statement, StatementKind } from "../../tree/statements.ts";
import { checkSubscript } from "../access.ts";
import { callLibrary } from "../calls.ts";
import { Evaluator } from "../evaluate.ts";
import { convert } from "../fold.ts";
import { libraryGlobal } from "../library.ts";
import type { Expansion } from "./expansion.ts";

// The words of `__cpu_model`, which the runtime fills in.
const VENDOR_WORD = 0;
const FEATURE_WORD = 3;
const VENDORS = ["", "intel", "amd"];
/** In the order of their bits. */
const FEATURES =
  "cmov mmx popcnt sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 sse4a fma4 xop fma avx512f bmi " +
  "bmi2 aes pclmul avx512vl avx512bw avx512dq avx512cd avx512er avx512pf avx512vbmi avx512ifma " +
  "avx5124vnniw avx5124fmaps avx512vpopcntdq avx512vbmi2";

/** Some of the later ones, with their bits in `__cpu_features2`. */
const LATER_FEATURES: Readonly<Record<string, number>> = {
  gfni: 0,
  vpclmulqdq: 1,
  avx512vnni: 2,
  avx512bitalg: 3,
  adx: 8,
  abm: 9,
  cmpxchg16b: 14,
  f16c: 17,
  lzcnt: 25,
  movbe: 26,
  osxsave: 30,
  rdrnd: 37,
  rdseed: 38,
  sha: 42,
  vaes: 46,
  xsave: 49,
};

function wordOf(call: Expansion, name: string, index: number): Expr {
  const { checker, types, position } = call;
  const type = types.arrayOf(types.unsigned, FEATURE_WORD + 1);
  const words = globalExpr(libraryGlobal(checker, name, type, position), position, type);
  return checkSubscript(checker, words, call.integer(index), position);
}

function bitOf(call: Expansion, word: Expr, bit: number): Expr {
  const shifted = call.binary(ExprKind.ShiftRight, word, call.integer(bit));
  return convert(call.binary(ExprKind.And, shifted, call.integer(1)), call.types.int);
}

function askProcessor(call: Expansion): Expr {
  const { checker, position } = call;
  const bytes = new Evaluator(checker).stringAt(call.value(0));
  if (bytes === null) return call.reject(0, "a string literal");
  const name = decodeText(bytes);
  const asksVendor = call.stem === "cpu_is";
  if (!asksVendor && Object.hasOwn(LATER_FEATURES, name)) {
    const bit = LATER_FEATURES[name];
    return bitOf(call, wordOf(call, "__cpu_features2", bit >> 5), bit & 31);
  }
  const index = (asksVendor ? VENDORS : FEATURES.split(" ")).indexOf(name);
  if (index < 0)
    return checker.error(position, `__builtin_${call.stem} does not support '${name}'`);
  if (!asksVendor) return bitOf(call, wordOf(call, "__cpu_model", FEATURE_WORD), index);
  return call.binary(ExprKind.Equal, wordOf(call, "__cpu_model", VENDOR_WORD), call.integer(index));
}

function instruction(
  call: Expansion,
  template: string,
  outputs: AsmOperand[],
  value: Expr | null,
  clobbers: readonly string[] = ["memory"],
  inputs: AsmOperand[] = [],
): Expr {
  const { position } = call;
  const asm: Statement = {
    kind: StatementKind.Asm,
    position,
    template,
    isBasic: false,
    isVolatile: true,
    outputs,
    inputs,
    clobbers,
    labels: [],
  };
  const type = value?.type ?? call.types.void;
  return { kind: ExprKind.Statements, type, position, statements: [asm], value };
}

function readTimeStamp(call: Expansion): Expr {
  const { checker, position } = call;
  const outputs = ["=a", "=d"].map((constraint) => {
    const half = checker.addLocal("", position, call.types.unsignedLongLong);
    return { name: "", constraint, expr: localExpr(half, position) };
  });
  const high = call.binary(ExprKind.ShiftLeft, outputs[1].expr, call.integer(32));
  return instruction(call, "rdtsc", outputs, call.binary(ExprKind.Or, high, outputs[0].expr));
}

function updateChecksum(call: Expansion): Expr {
  const { checker, types, position } = call;
  const mode = "qhsd".indexOf(call.stem.charAt(call.stem.length - 2));
  const data = [types.unsignedChar, types.unsignedShort, types.unsigned, types.unsignedLongLong][
    mode
  ];
  const type = data.size === 8 ? data : types.unsigned;
  const expr = localExpr(checker.addLocal("", position, type), position);
  const inputs = [
    { name: "", constraint: "0", expr: call.passed(0, type) },
    { name: "", constraint: "r", expr: call.passed(1, data) },
  ];
  const output = { name: "", constraint: "=r", expr };
  return instruction(call, `crc32${"bwlq"[mode]} %2, %0`, [output], expr, [], inputs);
}

export function checkX86Builtin(call: Expansion): Expr {
  const { checker, types, stem, position } = call;
  const { target } = checker.options;
  if (target.cpu !== "x86_64")
    throw new QuernError(`'__builtin_${stem}' is not available on ${target.name}`, position);
  switch (stem) {
    case "cpu_init":
      return callLibrary(
        checker,
        "__cpu_indicator_init",
        types.functionOf(types.int, []),
        [],
        position,
      );
    case "cpu_is":
    case "cpu_supports":
      return askProcessor(call);
    case "thread_pointer": {
      const expr = localExpr(checker.addLocal("", position, types.voidPointer), position);
      return instruction(call, "movq %%fs:0, %0", [{ name: "", constraint: "=r", expr }], expr, []);
    }
    case "unwind_init":
      // Collectors call this to have the callee-saved registers put on the stack.
      return instruction(call, "", [], null, ["rbx", "rbp", "r12", "r13", "r14", "r15", "memory"]);
    case "ia32_rdtsc":
      return readTimeStamp(call);
    default:
      if (stem.startsWith("ia32_crc32")) return updateChecksum(call);
      return instruction(call, stem.replace("ia32_", ""), [], null);
  }
}
