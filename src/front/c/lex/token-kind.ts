/** The kinds of C token, and how punctuators and keywords are spelled. */
import type { Dialect } from "../dialect.ts";

export enum TokenKind {
  End,
  Identifier,
  /** A preprocessing number, not yet checked or converted. */
  Number,
  /** A character constant; its spelling includes the prefix and the quotes. */
  Character,
  /** One string literal, spelled with prefix and quotes. Neighbours are not yet joined. */
  String,
  /** Part of an `#embed`, between two commas: its spelling is bytes, each of which is a number. */
  Bytes,
  /** Opens a pragma meant for the parser. Its tokens follow, up to a `PragmaEnd`. */
  Pragma,
  PragmaEnd,
  /** A byte that starts no token, or an unterminated literal. The parser never sees one. */
  Stray,

  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  LeftBrace,
  RightBrace,
  Dot,
  Arrow,
  PlusPlus,
  MinusMinus,
  Ampersand,
  Star,
  Plus,
  Minus,
  Tilde,
  Bang,
  Slash,
  Percent,
  ShiftLeft,
  ShiftRight,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  EqualEqual,
  BangEqual,
  Caret,
  Pipe,
  AmpersandAmpersand,
  PipePipe,
  Question,
  Colon,
  Semicolon,
  Ellipsis,
  Comma,
  Assign,
  StarAssign,
  SlashAssign,
  PercentAssign,
  PlusAssign,
  MinusAssign,
  ShiftLeftAssign,
  ShiftRightAssign,
  AmpersandAssign,
  CaretAssign,
  PipeAssign,
  Hash,
  HashHash,

  Auto,
  Break,
  Case,
  Char,
  Continue,
  Default,
  Do,
  Double,
  Else,
  Enum,
  Extern,
  Float,
  For,
  Goto,
  If,
  Int,
  Long,
  Register,
  Return,
  Short,
  Sizeof,
  Static,
  Struct,
  Switch,
  Typedef,
  Union,
  Unsigned,
  Void,
  While,
  Const,
  Volatile,
  Signed,
  Inline,
  Restrict,
  Alignas,
  Alignof,
  Atomic,
  Bool,
  Complex,
  Generic,
  Noreturn,
  StaticAssert,
  ThreadLocal,
  Asm,
  Attribute,
  AutoType,
  Extension,
  Typeof,
  TypeofUnqual,
  Label,
  Real,
  Imag,
  Int128,
  Float16,
  Float32,
  Float64,
  Float128,
  Float32x,
  Float64x,
  True,
  False,
  Nullptr,
  Constexpr,
  Defer,
}

/** Whether a token is an identifier or a keyword, as the name of an attribute may be. */
export function isWord(kind: TokenKind): boolean {
  return kind === TokenKind.Identifier || kind >= TokenKind.Auto;
}

/** The spellings of `LeftParen` to `HashHash`, in order. */
export const PUNCTUATORS: readonly string[] = (
  "( ) [ ] { } . -> ++ -- & * + - ~ ! / % << >> < > <= >= == != ^ | && || " +
  "? : ; ... , = *= /= %= += -= <<= >>= &= ^= |= # ##"
).split(" ");

/** Each keyword with its spellings, the usual one first. */
export const KEYWORDS: readonly (readonly [TokenKind, string])[] = [
  [TokenKind.Auto, "auto"],
  [TokenKind.Break, "break"],
  [TokenKind.Case, "case"],
  [TokenKind.Char, "char"],
  [TokenKind.Continue, "continue"],
  [TokenKind.Default, "default"],
  [TokenKind.Do, "do"],
  [TokenKind.Double, "double"],
  [TokenKind.Else, "else"],
  [TokenKind.Enum, "enum"],
  [TokenKind.Extern, "extern"],
  [TokenKind.Float, "float"],
  [TokenKind.For, "for"],
  [TokenKind.Goto, "goto"],
  [TokenKind.If, "if"],
  [TokenKind.Int, "int"],
  [TokenKind.Long, "long"],
  [TokenKind.Register, "register"],
  [TokenKind.Return, "return"],
  [TokenKind.Short, "short"],
  [TokenKind.Sizeof, "sizeof"],
  [TokenKind.Static, "static"],
  [TokenKind.Struct, "struct"],
  [TokenKind.Switch, "switch"],
  [TokenKind.Typedef, "typedef"],
  [TokenKind.Union, "union"],
  [TokenKind.Unsigned, "unsigned"],
  [TokenKind.Void, "void"],
  [TokenKind.While, "while"],
  [TokenKind.Const, "const __const __const__"],
  [TokenKind.Volatile, "volatile __volatile __volatile__"],
  [TokenKind.Signed, "signed __signed __signed__"],
  [TokenKind.Inline, "inline __inline __inline__"],
  [TokenKind.Restrict, "restrict __restrict __restrict__"],
  [TokenKind.Alignas, "_Alignas alignas"],
  [TokenKind.Alignof, "_Alignof __alignof __alignof__ alignof"],
  [TokenKind.Atomic, "_Atomic"],
  [TokenKind.Bool, "_Bool bool"],
  [TokenKind.Complex, "_Complex __complex __complex__"],
  [TokenKind.Generic, "_Generic"],
  [TokenKind.Noreturn, "_Noreturn"],
  [TokenKind.StaticAssert, "_Static_assert static_assert"],
  [TokenKind.ThreadLocal, "_Thread_local __thread thread_local"],
  [TokenKind.Asm, "asm __asm __asm__"],
  [TokenKind.Attribute, "__attribute__ __attribute"],
  [TokenKind.AutoType, "__auto_type"],
  [TokenKind.Extension, "__extension__"],
  [TokenKind.Typeof, "typeof __typeof __typeof__"],
  [TokenKind.TypeofUnqual, "typeof_unqual __typeof_unqual __typeof_unqual__"],
  [TokenKind.Label, "__label__"],
  [TokenKind.Real, "__real__ __real"],
  [TokenKind.Imag, "__imag__ __imag"],
  [TokenKind.Int128, "__int128 __int128__"],
  [TokenKind.Float16, "_Float16"],
  [TokenKind.Float32, "_Float32"],
  [TokenKind.Float64, "_Float64"],
  [TokenKind.Float128, "_Float128"],
  [TokenKind.Float32x, "_Float32x"],
  [TokenKind.Float64x, "_Float64x"],
  [TokenKind.True, "true"],
  [TokenKind.False, "false"],
  [TokenKind.Nullptr, "nullptr"],
  [TokenKind.Constexpr, "constexpr"],
  [TokenKind.Defer, "_Defer"],
];

/** Whether a spelling from `KEYWORDS` is reserved in a dialect, or is an ordinary identifier. */
export function isReserved(spelling: string, dialect: Dialect): boolean {
  switch (spelling) {
    case "asm":
      return dialect.gnu;
    case "typeof":
      return dialect.gnu || dialect.year >= 2023;
    case "inline":
      return dialect.gnu || dialect.year >= 1999;
    case "restrict":
      return dialect.year >= 1999;
    case "alignas":
    case "alignof":
    case "bool":
    case "constexpr":
    case "false":
    case "nullptr":
    case "static_assert":
    case "thread_local":
    case "true":
    case "typeof_unqual":
      return dialect.year >= 2023;
    default:
      return true;
  }
}

/** The usual spelling of a punctuator or keyword, for messages such as "expected ';'". */
export function spellKind(kind: TokenKind): string {
  if (kind >= TokenKind.Auto) return KEYWORDS[kind - TokenKind.Auto][1].split(" ")[0];
  return PUNCTUATORS[kind - TokenKind.LeftParen];
}
