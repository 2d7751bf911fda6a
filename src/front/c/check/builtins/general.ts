/** Builtins for variable arguments, the stack, hints to the optimiser, and places in the source. */
import { encodeText } from "../../../../source/text.ts";
import { builtinExpr, integerExpr, localExpr } from "../../tree/build.ts";
import { Builtin } from "../../tree/builtin.ts";
import type { Local } from "../../tree/declarations.ts";
import { Attribute } from "../../tree/declarations.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import { compatibleUnqualified } from "../../types/compatible.ts";
import { quoteType } from "../../types/spell.ts";
import { LARGEST_ALIGNMENT } from "../../types/table.ts";
import { isComplete, Qualifier, type Type, TypeKind } from "../../types/type.ts";
import { qualified } from "../../types/variants.ts";
import { checkAddressOf, checkDereference } from "../access.ts";
import { checkAssignment } from "../assignment.ts";
import { callLibrary } from "../calls.ts";
import type { Checker } from "../checker.ts";
import { argumentType, isInvalid, rvalue } from "../conversions.ts";
import { convert, foldNegation, isConstant } from "../fold.ts";
import { nothing } from "../operators.ts";
import { stringLiteral, useLiteral } from "../strings.ts";
import type { Expansion } from "./expansion.ts";

/** Enough for the `jmp_buf` of any target. */
const JUMP_BUFFER_WORDS = 64;

/** A pointer to the state in a `va_list`, be that an array, a parameter made of one, or neither. */
function vaListPointer(checker: Checker, operand: Expr): Expr {
  const { vaList } = checker.types;
  const { type, position } = operand;
  if (isInvalid(operand)) return operand;
  if (vaList.kind !== TypeKind.Array) {
    if (compatibleUnqualified(type, vaList)) return checkAddressOf(checker, operand, position);
  } else if (type.base !== type && compatibleUnqualified(type.base, vaList.base)) {
    return rvalue(checker, operand);
  }
  return checker.error(position, `expected a 'va_list', not ${quoteType(type)}`);
}

export function checkVaArg(checker: Checker, list: Expr, type: Type, position: number): Expr {
  const pointer = vaListPointer(checker, list);
  if (isInvalid(pointer) || type.kind === TypeKind.Error) return checker.invalid(position);
  if (!isComplete(type) || type.kind === TypeKind.Array || type.sizeVariable !== null) {
    return checker.error(position, `'va_arg' cannot read an argument of type ${quoteType(type)}`);
  }
  const passed = argumentType(checker.types, type);
  if (passed.size !== type.size) {
    const message = `${quoteType(type)} is promoted to ${quoteType(passed)} when passed through '...'`;
    checker.diagnostics.warning("varargs", position, message);
  }
  return convert(builtinExpr(passed, position, Builtin.VaArg, [pointer]), type);
}

function checkVaStart(call: Expansion): Expr {
  const { checker, position } = call;
  if (checker.body?.type.isVariadic !== true) {
    return checker.error(position, "'va_start' used in a function with fixed arguments");
  }
  return call.node(Builtin.VaStart, call.types.void, vaListPointer(checker, call.operands[0]));
}

function checkArgumentPack(call: Expansion): Expr {
  const { checker, stem, position } = call;
  if (checker.body?.type.isVariadic !== true) {
    return checker.error(position, `'__builtin_${stem}' used in a function with fixed arguments`);
  }
  checker.body.global.attributes |= Attribute.ForwardsArguments;
  const builtin = stem === "va_arg_pack" ? Builtin.VaArgPack : Builtin.VaArgPackLength;
  return call.node(builtin, call.types.int);
}

function absolute(call: Expansion, type: Type): Expr {
  const value = call.hold(call.passed(0, type));
  const isNegative = call.binary(ExprKind.Less, value, call.integer(0));
  return call.choose(isNegative, foldNegation(value, call.position), value);
}

function checkExpect(call: Expansion): Expr {
  const { long } = call.types;
  const value = call.passed(0, long);
  const expected = call.passed(1, long);
  if (isConstant(value) && isConstant(expected)) return value;
  return call.node(Builtin.Expect, long, value, expected);
}

export function addJumpBuffer(checker: Checker, position: number): Local {
  const { types } = checker;
  return checker.addLocal("", position, types.arrayOf(types.longLong, JUMP_BUFFER_WORDS));
}

export function callSetjmp(checker: Checker, buffer: Expr, position: number): Expr {
  const { types } = checker;
  const type = types.functionOf(types.int, [types.voidPointer]);
  return callLibrary(checker, "_setjmp", type, [buffer], position);
}

export function callLongjmp(checker: Checker, buffer: Expr, position: number): Expr {
  const { types } = checker;
  const type = types.functionOf(types.void, [types.voidPointer, types.int]);
  const value = integerExpr(types.int, position, 1);
  return callLibrary(checker, "_longjmp", type, [buffer, value], position);
}

/** Their buffer has five words, too few for the library's, so it holds a pointer to a hidden one. */
function checkJump(call: Expansion): Expr {
  const { checker, types, position } = call;
  const { voidPointer } = types;
  const buffer = convert(call.passed(0, voidPointer), types.pointerTo(voidPointer));
  const slot = checkDereference(checker, buffer, position);
  if (call.stem === "longjmp") {
    call.constant(1, 1, 1);
    return callLongjmp(checker, slot, position);
  }
  const hidden = localExpr(addJumpBuffer(checker, position), position);
  return callSetjmp(checker, checkAssignment(checker, slot, hidden, position), position);
}

function text(call: Expansion, value: string): Expr {
  const { checker, types, position } = call;
  const literal = stringLiteral(checker, encodeText(value), types.char, position);
  const pointer = rvalue(checker, useLiteral(checker, literal, position));
  return convert(pointer, types.pointerTo(qualified(types.char, Qualifier.Const)));
}

export function checkGeneralBuiltin(call: Expansion): Expr {
  const { checker, types, operands, position } = call;
  const { voidPointer } = types;
  switch (call.stem) {
    case "va_start":
    case "c23_va_start":
      return checkVaStart(call);
    case "va_end":
      return convert(vaListPointer(checker, operands[0]), types.void);
    case "va_copy":
      return call.node(
        Builtin.VaCopy,
        types.void,
        ...operands.map((list) => vaListPointer(checker, list)),
      );
    case "va_arg_pack":
    case "va_arg_pack_len":
      return checkArgumentPack(call);
    case "alloca":
    case "alloca_with_align": {
      const align = operands.length > 1 ? call.constant(1, 8, 2 ** 31) / 8 : LARGEST_ALIGNMENT;
      if ((align & (align - 1)) !== 0) return call.reject(1, "a power of two");
      return call.node(
        Builtin.Alloca,
        voidPointer,
        call.passed(0, types.size),
        call.integer(align),
      );
    }
    case "expect":
    case "expect_with_probability":
      return checkExpect(call);
    case "assume_aligned": {
      const pointer = call.hold(convert(call.passed(0, call.readOnlyPointer), voidPointer));
      for (let index = 1; index < operands.length; index++)
        call.add(call.passed(index, types.size));
      return pointer;
    }
    case "prefetch": {
      const isWrite = call.integer(operands.length > 1 ? call.constant(1, 0, 1) : 0);
      const locality = call.integer(operands.length > 2 ? call.constant(2, 0, 3) : 3);
      return call.node(
        Builtin.Prefetch,
        types.void,
        call.passed(0, call.readOnlyPointer),
        isWrite,
        locality,
      );
    }
    case "frame_address":
    case "return_address": {
      const builtin = call.stem === "frame_address" ? Builtin.FrameAddress : Builtin.ReturnAddress;
      return call.node(builtin, voidPointer, call.integer(call.constant(0, 0, 0xffff)));
    }
    case "extract_return_addr":
    case "frob_return_addr":
      return call.hold(call.passed(0, voidPointer));
    case "setjmp":
    case "longjmp":
      return checkJump(call);
    case "trap":
      return call.node(Builtin.Trap, types.void);
    case "unreachable":
      return call.node(Builtin.Unreachable, types.void);
    case "abs":
      return absolute(call, types.int);
    case "labs":
      return absolute(call, types.long);
    case "llabs":
      return absolute(call, types.longLong);
    case "imaxabs":
      return absolute(call, types.integerOfSize(8, true) ?? types.longLong);
    case "LINE":
      return call.integer(checker.diagnostics.sources.locate(position).line);
    case "FILE":
      return text(call, checker.diagnostics.sources.locate(position).file);
    case "FUNCTION":
      return text(call, checker.body?.global.name ?? "");
    default:
      // That leaves `__clear_cache`, and only x86 keeps its instruction cache coherent by itself.
      if (checker.options.target.cpu !== "x86_64") {
        const type = checker.types.functionOf(checker.types.void, [voidPointer, voidPointer]);
        return callLibrary(checker, "__clear_cache", type, [...operands], position);
      }
      for (let index = 0; index < operands.length; index++)
        call.add(call.passed(index, voidPointer));
      return nothing(checker, position);
  }
}
