/** Reads declaration specifiers: storage class, qualifiers, and the type to start from. */
import { type Attributes, withFlags } from "../attributes.ts";
import { checkAlignOf, evaluatedForSize, isBitField } from "../check/access.ts";
import type { Checker } from "../check/checker.ts";
import { bitFieldWidth, promotedType } from "../check/conversions.ts";
import { Storage } from "../check/declarations.ts";
import { checkQualifiers } from "../check/derived-types.ts";
import { requireInteger } from "../check/evaluate.ts";
import { suggestHeader, suggestVisibleName } from "../check/suggestions.ts";
import type { NameId } from "../lex/names.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { Attribute, DeclarationKind } from "../tree/declarations.ts";
import { type TypeTable, WIDEST_BIT_INT } from "../types/table.ts";
import { isVariablyModified, Qualifier, type Type, TypeKind } from "../types/type.ts";
import { unqualified } from "../types/variants.ts";
import { checkAlignment, parseAttributes, startsAttributes } from "./attributes.ts";
import { parseTypeName } from "./declarators.ts";
import { parseConditional, parseExpression, parseUnevaluated } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { parseTagSpecifier } from "./tags.ts";

export interface Specifiers {
  readonly position: number;
  /** `int` if none is written. */
  readonly type: Type;
  readonly origin: "written" | "tag" | "omitted" | "inferred";
  readonly storage: Storage;
  readonly isThreadLocal: boolean;
  /** With `inline`, `_Noreturn`, `constexpr` and `_Alignas`. */
  readonly attributes: Attributes;
}

/** The keywords that combine into a type, as a set. */
enum Word {
  Short = 1,
  Long = 2,
  LongLong = 4,
  Int = 8,
  Signed = 16,
  Unsigned = 32,
  Complex = 64,
}

const SIGNS = Word.Signed | Word.Unsigned;

function isTypedefName(parser: Parser, name: NameId): boolean {
  const declaration = parser.checker.ordinary.find(name);
  return declaration === null
    ? name === parser.bitIntName
    : declaration.kind === DeclarationKind.Typedef;
}

export function qualifierOf(kind: TokenKind): Qualifier {
  switch (kind) {
    case TokenKind.Const:
      return Qualifier.Const;
    case TokenKind.Volatile:
      return Qualifier.Volatile;
    case TokenKind.Restrict:
      return Qualifier.Restrict;
    case TokenKind.Atomic:
      return Qualifier.Atomic;
    default:
      return Qualifier.None;
  }
}

function storageOf(kind: TokenKind): Storage {
  switch (kind) {
    case TokenKind.Typedef:
      return Storage.Typedef;
    case TokenKind.Extern:
      return Storage.Extern;
    case TokenKind.Static:
      return Storage.Static;
    case TokenKind.Register:
      return Storage.Register;
    default:
      return Storage.None;
  }
}

function wordOf(kind: TokenKind, words: number): number {
  switch (kind) {
    case TokenKind.Int:
      return Word.Int;
    case TokenKind.Unsigned:
      return Word.Unsigned;
    case TokenKind.Long:
      return (words & Word.Long) === 0 ? Word.Long : Word.LongLong;
    case TokenKind.Short:
      return Word.Short;
    case TokenKind.Signed:
      return Word.Signed;
    case TokenKind.Complex:
      return Word.Complex;
    default:
      return 0;
  }
}

function keywordType(types: TypeTable, kind: TokenKind): Type | null {
  switch (kind) {
    case TokenKind.Void:
      return types.void;
    case TokenKind.Char:
      return types.char;
    case TokenKind.Double:
      return types.double;
    case TokenKind.Float:
      return types.float;
    case TokenKind.Bool:
      return types.bool;
    case TokenKind.Int128:
      return types.int128;
    case TokenKind.Float16:
      return types.float16;
    case TokenKind.Float32:
      return types.float32;
    case TokenKind.Float64:
      return types.float64;
    case TokenKind.Float128:
      return types.float128;
    case TokenKind.Float32x:
      return types.float32x;
    case TokenKind.Float64x:
      return types.float64x;
    default:
      return null;
  }
}

/** Whether the token `ahead` can start the specifiers of a declaration or a type name. */
export function startsSpecifiers(parser: Parser, ahead = 0): boolean {
  const kind = parser.peek(ahead);
  if (kind === TokenKind.Identifier) return isTypedefName(parser, parser.spelling(ahead));
  if (kind < TokenKind.Auto) return false;
  switch (kind) {
    case TokenKind.Struct:
    case TokenKind.Union:
    case TokenKind.Enum:
    case TokenKind.Typeof:
    case TokenKind.TypeofUnqual:
    case TokenKind.Attribute:
    case TokenKind.Alignas:
    case TokenKind.Auto:
    case TokenKind.AutoType:
    case TokenKind.Constexpr:
    case TokenKind.Inline:
    case TokenKind.Noreturn:
    case TokenKind.ThreadLocal:
      return true;
    default:
      return (
        wordOf(kind, 0) !== 0 ||
        keywordType(parser.checker.types, kind) !== null ||
        qualifierOf(kind) !== Qualifier.None ||
        storageOf(kind) !== Storage.None
      );
  }
}

/** Whether an identifier that is not declared can only have been meant as a type. */
function isUnknownTypeName(parser: Parser): boolean {
  if (!parser.at(TokenKind.Identifier)) return false;
  const next = parser.peek(1);
  if (next !== TokenKind.Identifier && next !== TokenKind.Star && next !== TokenKind.Const)
    return false;
  return parser.checker.ordinary.find(parser.spelling()) === null;
}

export function startsDeclaration(parser: Parser): boolean {
  return startsSpecifiers(parser) || isUnknownTypeName(parser);
}

/** Reports the current identifier, and declares it so that it is reported only once. */
export function parseUnknownTypeName(parser: Parser): Type {
  const { checker } = parser;
  const id = parser.spelling();
  const name = parser.text();
  const position = parser.advance();
  const keyword = checker.tags.find(id)?.tag?.keyword;
  const hint =
    keyword === undefined
      ? suggestVisibleName(checker, name, "type")
      : `; did you mean '${keyword} ${name}'?`;
  const type = checker.typeError(position, `unknown type name '${name}'${hint}`);
  suggestHeader(checker, name, position);
  checker.ordinary.bind(id, { kind: DeclarationKind.Typedef, name, position, type }, checker.depth);
  return type;
}

// typeof-specifier = ("typeof" | "typeof_unqual") "(" (type-name | expression) ")"
function parseTypeof(parser: Parser): Type {
  const { checker } = parser;
  const dropsQualifiers = parser.at(TokenKind.TypeofUnqual);
  parser.advance();
  const opening = parser.expect(TokenKind.LeftParen);
  let type: Type;
  if (startsSpecifiers(parser)) {
    type = parseTypeName(parser);
  } else {
    const expr = parseUnevaluated(parser, parseExpression, isVariablyModified);
    if (isBitField(expr)) checker.error(expr.position, "'typeof' cannot be applied to a bit-field");
    if (isVariablyModified(expr.type)) checker.sizeEffects.push(evaluatedForSize(checker, expr));
    type = bitFieldWidth(expr) > 32 ? promotedType(checker.types, expr) : expr.type;
  }
  parser.close(TokenKind.RightParen, opening);
  return dropsQualifiers ? unqualified(type) : type;
}

// bit-precise-specifier = "_BitInt" "(" constant-expression ")"
function parseBitInt(parser: Parser): Type {
  const { checker } = parser;
  const position = parser.advance();
  const opening = parser.expect(TokenKind.LeftParen);
  const bits = requireInteger(checker, parseConditional(parser));
  parser.close(TokenKind.RightParen, opening);
  if (bits === null) return checker.types.error;
  if (bits >= 1 && bits <= WIDEST_BIT_INT) return checker.types.bitInt(Number(bits), true);
  return checker.typeError(position, `a _BitInt must have from 1 to ${WIDEST_BIT_INT} bits`);
}

// alignment-specifier = "_Alignas" "(" (type-name | constant-expression) ")"
function parseAlignas(parser: Parser): number {
  const { checker } = parser;
  const position = parser.advance();
  const opening = parser.expect(TokenKind.LeftParen);
  const value = startsSpecifiers(parser)
    ? checkAlignOf(checker, parseTypeName(parser), null, position)
    : parseConditional(parser);
  parser.close(TokenKind.RightParen, opening);
  return checkAlignment(checker, value);
}

function integerOfWords(types: TypeTable, words: number): Type | null {
  switch (words & ~Word.Int) {
    case 0:
      return types.int;
    case Word.Short:
      return types.short;
    case Word.Long:
      return types.long;
    case Word.Long | Word.LongLong:
      return types.longLong;
    default:
      return null;
  }
}

/** The type that `words` make, alone or with the keyword type `core`; null if they make none. */
function combine(types: TypeTable, core: Type | null, words: number): Type | null {
  if (words === 0) return core ?? types.int;
  if ((words & Word.Complex) !== 0) {
    const rest = words & ~Word.Complex;
    const part = rest === 0 ? (core ?? types.double) : combine(types, core, rest);
    const isNumber = part?.kind === TypeKind.Float || part?.kind === TypeKind.Integer;
    return isNumber && part !== types.float16 ? types.complexOf(part) : null;
  }
  if (core === types.double) return words === Word.Long ? types.longDouble : null;
  const sign = words & SIGNS;
  if (sign === SIGNS || (core !== null && (core.kind !== TypeKind.Integer || words !== sign)))
    return null;
  const integer = core ?? integerOfWords(types, words & ~SIGNS);
  return integer === null || sign === 0 ? integer : types.withSign(integer, sign === Word.Signed);
}

class SpecifierReader {
  private core: Type | null = null;
  /** The core is a keyword, which words such as `unsigned` may modify. */
  private isKeyword = false;
  private words = 0;
  private qualifiers = 0;
  private origin: Specifiers["origin"] = "omitted";
  private storage = Storage.None;
  private isAuto = false;
  private isThreadLocal = false;
  private readonly checker: Checker;

  constructor(
    private readonly parser: Parser,
    private attributes: Attributes,
  ) {
    this.checker = parser.checker;
  }

  read(): Specifiers {
    const { parser, checker } = this;
    const position = parser.position();
    while (this.readSpecifier());
    if (this.isAuto && this.origin === "omitted" && checker.isC23) this.origin = "inferred";
    else if (this.isAuto) this.setStorage(Storage.Auto, position);
    const { core, words, origin, storage, isThreadLocal, attributes } = this;
    let type =
      core !== null && !this.isKeyword && words !== 0 ? null : combine(checker.types, core, words);
    if (core?.kind === TypeKind.Error) type = core;
    type ??= checker.typeError(position, "invalid combination of type specifiers");
    if (type.kind === TypeKind.Integer && type.isSigned && type.bits === 1) {
      type = checker.typeError(position, "a signed _BitInt must have at least 2 bits");
    }
    type = checkQualifiers(checker, type, this.qualifiers, position);
    return { position, type, origin, storage, isThreadLocal, attributes };
  }

  private setStorage(storage: Storage, position: number): void {
    if (this.storage === Storage.None) this.storage = storage;
    else this.checker.error(position, "a declaration can have only one storage class");
  }

  private setCore(type: Type, position: number, origin: Specifiers["origin"] = "written"): true {
    if (this.origin === "tag") {
      this.checker.error(position, `expected ';' after the ${this.core?.tag?.keyword} before this`);
    } else if (this.core !== null && this.core.kind !== TypeKind.Error) {
      this.checker.error(position, "cannot combine with the previous type specifier");
    }
    this.core = type;
    this.origin = origin;
    return true;
  }

  private addFlags(flags: number): true {
    this.parser.advance();
    this.attributes = withFlags(this.attributes, flags);
    return true;
  }

  private readIdentifier(position: number): boolean {
    const { parser, checker } = this;
    const name = parser.spelling();
    if (name === parser.bitIntName) {
      this.isKeyword = true;
      return this.setCore(parseBitInt(parser), position);
    }
    if (this.origin !== "omitted") return false;
    const declaration = checker.ordinary.find(name);
    if (declaration?.kind !== DeclarationKind.Typedef) {
      return isUnknownTypeName(parser) && this.setCore(parseUnknownTypeName(parser), position);
    }
    checker.refer(parser.advance(), declaration);
    return this.setCore(declaration.type, position);
  }

  /** Reads one specifier; returns false if there is none. */
  private readSpecifier(): boolean {
    const { parser, checker } = this;
    const kind = parser.kind();
    const position = parser.position();
    if (kind === TokenKind.Identifier) return this.readIdentifier(position);
    if (startsAttributes(parser)) {
      this.attributes = parseAttributes(parser, this.attributes);
      return true;
    }
    if (kind < TokenKind.Auto) return false;
    const word = wordOf(kind, this.words);
    const keyword = word === 0 ? keywordType(checker.types, kind) : null;
    if (word !== 0) {
      if (this.origin === "tag") {
        this.setCore(checker.types.error, position);
      } else if ((this.words & word) !== 0) {
        checker.error(position, `too many '${parser.text()}' specifiers`);
      }
      this.words |= word;
      this.origin = "written";
    } else if (keyword !== null) {
      this.isKeyword = true;
      this.setCore(keyword, position);
    } else if (storageOf(kind) !== Storage.None) {
      this.setStorage(storageOf(kind), position);
    } else if (kind === TokenKind.Atomic && parser.peek(1) === TokenKind.LeftParen) {
      parser.advance();
      const opening = parser.advance();
      this.setCore(
        checkQualifiers(checker, parseTypeName(parser), Qualifier.Atomic, position),
        position,
      );
      parser.close(TokenKind.RightParen, opening);
      return true;
    } else if (qualifierOf(kind) !== Qualifier.None) {
      this.qualifiers |= qualifierOf(kind);
    } else {
      return this.readOther(kind, position);
    }
    parser.advance();
    return true;
  }

  private readOther(kind: TokenKind, position: number): boolean {
    const { parser, checker } = this;
    switch (kind) {
      case TokenKind.Struct:
      case TokenKind.Union:
      case TokenKind.Enum: {
        const isAlone = this.qualifiers === 0 && this.storage === Storage.None;
        return this.setCore(parseTagSpecifier(parser, isAlone), position, "tag");
      }
      case TokenKind.Typeof:
      case TokenKind.TypeofUnqual:
        return this.setCore(parseTypeof(parser), position);
      case TokenKind.Alignas: {
        const align = Math.max(this.attributes.align, parseAlignas(parser));
        this.attributes = { ...this.attributes, align };
        return true;
      }
      case TokenKind.Inline:
        return this.addFlags(Attribute.Inline);
      case TokenKind.Noreturn:
        return this.addFlags(Attribute.NoReturn);
      case TokenKind.Constexpr:
        return this.addFlags(Attribute.Constexpr);
      case TokenKind.AutoType:
        this.setCore(checker.types.int, position, "inferred");
        break;
      case TokenKind.Auto:
        this.isAuto = true;
        break;
      case TokenKind.ThreadLocal:
        this.isThreadLocal = true;
        break;
      default:
        return false;
    }
    parser.advance();
    return true;
  }
}

// declaration-specifiers = (storage-class | type-specifier | qualifier | function-specifier
//                          | alignment-specifier | attributes)*
export function parseSpecifiers(parser: Parser, attributes: Attributes): Specifiers {
  parser.enter();
  const specifiers = new SpecifierReader(parser, attributes).read();
  parser.leave();
  return specifiers;
}

/** Reports a type that defaults to `int`, as C89 allowed. */
export function checkOmittedType(checker: Checker, position: number): void {
  const message = "type specifier missing, defaults to 'int'";
  const group = checker.options.dialect.year > 1989 ? "default" : "all";
  if (checker.isC23) checker.error(position, "a type specifier is required");
  else checker.diagnostics.warning("implicit-int", position, message, group);
}
