/**
 * `.macro`, `.rept` and `.irp`. A body is split once into plain text and parameters; an expansion
 * joins the pieces into new text, which the scanner reads next.
 */
import { ByteWriter } from "../../back/byte-writer.ts";
import { encodeText } from "../../source/text.ts";
import type { Assembly, DirectiveTable } from "../assembly.ts";
import type { Name } from "../names.ts";
import { Char, Input, isNameByte, type Scanner } from "../scanner.ts";
import { type Conditionals, nextFirstWord } from "./conditionals.ts";

/** The most text that all expansions together may make, and the least that one counts for. */
const MAX_EXPANDED_BYTES = 64 * 2 ** 20;
const EXPANSION_COST = 64;
const REPEATS = [".rept", ".irp", ".irpc"];
const NO_TEXT = new Uint8Array(0);
/** As a piece of a body: `\@`, the number of macros expanded so far. */
const COUNTER = -1;

interface Parameter {
  readonly name: Name;
  readonly fallback: Uint8Array;
  readonly isRequired: boolean;
  readonly takesRest: boolean;
}

/** Text, or the index of a parameter. */
type Piece = Uint8Array | number;

interface Macro {
  readonly parameters: readonly Parameter[];
  readonly body: readonly Piece[];
}

export class Macros {
  private readonly scanner: Scanner;
  private readonly macros = new Map<string, Macro>();
  /** For `.exitm`: how many conditionals were open when each expansion began. */
  private readonly conditionalDepths = new WeakMap<Input, number>();
  private expansionCount = 0;
  private expandedBytes = 0;

  constructor(
    private readonly assembly: Assembly,
    private readonly conditionals: Conditionals,
  ) {
    this.scanner = assembly.scanner;
  }

  directives(): DirectiveTable {
    return {
      ".macro": () => this.define(),
      ".purgem": () => this.purge(),
      ".exitm": () => this.exit(),
      ".rept": () => this.repeat(),
      ".irp": () => this.repeatForEach(false),
      ".irpc": () => this.repeatForEach(true),
      ".endm": () => this.scanner.fail("no .macro is open"),
      ".endr": () => this.scanner.fail("no .rept or .irp is open"),
    };
  }

  /** Counts text that is about to be read toward the limit. */
  charge(bytes: number): void {
    this.expandedBytes += bytes + EXPANSION_COST;
    if (this.expandedBytes > MAX_EXPANDED_BYTES) {
      this.scanner.abandon("macros, repeats and includes may expand to at most 64 MiB of text");
    }
  }

  /** Returns false if `name` is no macro. */
  tryExpand(name: Name): boolean {
    if (this.macros.size === 0) return false;
    const macro = this.macros.get(name.text.toLowerCase());
    if (macro === undefined) return false;
    const text = new ByteWriter();
    this.substitute(macro.body, this.parseArguments(name, macro.parameters), text);
    this.expansionCount++;
    this.conditionalDepths.set(this.read(text, true), this.conditionals.open.length);
    return true;
  }

  // .macro name [parameter [":" qualifier] ["=" default]]...
  private define(): void {
    const scanner = this.scanner;
    const name = scanner.name().text;
    const parameters: Parameter[] = [];
    for (scanner.accept(Char.Comma); !scanner.atEnd(); scanner.accept(Char.Comma)) {
      const parameter = scanner.name();
      const qualifier = scanner.accept(Char.Colon) ? scanner.name().text : "";
      if (!["", "req", "vararg"].includes(qualifier))
        scanner.fail(`unknown qualifier '${qualifier}'`);
      const fallback = scanner.accept(Char.Equals) ? this.argument() : NO_TEXT;
      parameters.push({
        name: parameter,
        fallback,
        isRequired: qualifier === "req",
        takesRest: qualifier === "vararg",
      });
    }
    const start = scanner.statementStart;
    const body = this.split(
      this.body([".macro"], ".endm"),
      parameters.map((parameter) => parameter.name),
    );
    if (this.macros.has(name.toLowerCase()))
      scanner.fail(`the macro '${name}' is already defined`, start);
    this.macros.set(name.toLowerCase(), { parameters, body });
  }

  private purge(): void {
    const name = this.scanner.name().text;
    if (!this.macros.delete(name.toLowerCase())) this.assembly.warn(`'${name}' is not a macro`);
  }

  private exit(): void {
    const scanner = this.scanner;
    if (!scanner.isInMacro) scanner.fail("no macro is being expanded");
    while (!scanner.input.isMacro) scanner.pop();
    const open = this.conditionals.open;
    open.length = Math.min(open.length, this.conditionalDepths.get(scanner.input) ?? 0);
    scanner.pop();
  }

  /** Reads up to and including the directive that closes the block, and returns what was between. */
  private body(openers: readonly string[], closer: string): Uint8Array {
    const scanner = this.scanner;
    scanner.expectEnd();
    const opening = scanner.statementStart;
    const start = scanner.at;
    for (let depth = 0; ; scanner.skipStatement()) {
      const word = nextFirstWord(scanner);
      if (word === undefined) this.scanner.abandon(`no ${closer} follows`, opening);
      if (openers.includes(word)) depth++;
      else if (word === closer && depth-- === 0) break;
    }
    const end = scanner.statementStart;
    scanner.expectEnd();
    scanner.statementStart = opening;
    return scanner.bytes.subarray(start, end);
  }

  /** The body is read where it stands, so errors point into it. */
  private repeat(): void {
    const scanner = this.scanner;
    const count = Math.max(Number(this.assembly.expressions.constant()), 0);
    scanner.expectEnd();
    const start = scanner.at;
    const length = this.body(REPEATS, ".endr").length;
    if (count === 0) return;
    this.charge(count * length);
    const { bytes, file, origin } = scanner.input;
    const input = new Input(bytes, start, start + length, file, origin);
    input.repeats = count - 1;
    scanner.push(input);
  }

  // .irp parameter, value...
  private repeatForEach(isByCharacter: boolean): void {
    const scanner = this.scanner;
    const parameter = scanner.name();
    let values: Uint8Array[] = [];
    for (scanner.accept(Char.Comma); !scanner.atEnd(); scanner.accept(Char.Comma)) {
      values.push(this.argument());
    }
    if (isByCharacter)
      values = values.flatMap((value) => Array.from(value, (byte) => Uint8Array.of(byte)));
    const body = this.split(this.body(REPEATS, ".endr"), [parameter]);
    const text = new ByteWriter();
    for (const value of values.length > 0 ? values : [NO_TEXT])
      this.substitute(body, [value], text);
    this.read(text, false);
  }

  private read(text: ByteWriter, isMacro: boolean): Input {
    const input = new Input(
      text.bytes.subarray(0, text.length),
      0,
      text.length,
      undefined,
      this.scanner.position(),
      isMacro,
    );
    this.scanner.push(input);
    return input;
  }

  /** Finds `\parameter`, `\@`, and `\()`, which only ends a parameter's name. */
  private split(body: Uint8Array, parameters: readonly Name[]): Piece[] {
    const pieces: Piece[] = [];
    let copied = 0;
    for (
      let at = body.indexOf(Char.Backslash);
      at >= 0;
      at = body.indexOf(Char.Backslash, at + 1)
    ) {
      let end = at + 1;
      let piece: Piece;
      if (body[end] === Char.At) {
        piece = COUNTER;
        end++;
      } else if (body[end] === Char.Open && body[end + 1] === Char.Close) {
        piece = NO_TEXT;
        end += 2;
      } else {
        while (isNameByte(body[end])) end++;
        piece = parameters.indexOf(this.scanner.names.intern(body, at + 1, end));
        if (piece < 0) continue;
      }
      pieces.push(body.subarray(copied, at), piece);
      copied = end;
    }
    pieces.push(body.subarray(copied));
    return pieces;
  }

  private substitute(body: readonly Piece[], values: readonly Uint8Array[], out: ByteWriter): void {
    const texts = body.map((piece) => {
      if (typeof piece !== "number") return piece;
      return piece === COUNTER ? encodeText(String(this.expansionCount)) : values[piece];
    });
    const size = texts.reduce((total, text) => total + text.length, 1);
    this.charge(size + body.length);
    out.reserve(size);
    for (const text of texts) out.append(text);
    out.byte(Char.Newline);
  }

  private parseArguments(macro: Name, parameters: readonly Parameter[]): Uint8Array[] {
    const scanner = this.scanner;
    const values = parameters.map((): Uint8Array => NO_TEXT);
    for (let next = 0; !scanner.atEnd(); scanner.accept(Char.Comma)) {
      const named = this.keyword(parameters);
      const index = named >= 0 ? named : next++;
      if (index >= parameters.length)
        scanner.fail(`too many arguments for '${macro.text}'`, scanner.at);
      values[index] = parameters[index].takesRest
        ? scanner.bytes.subarray(scanner.at, scanner.skipStatement())
        : this.argument();
    }
    return parameters.map(({ name, fallback, isRequired }, index) => {
      if (values[index].length > 0) return values[index];
      if (isRequired) scanner.fail(`'${macro.text}' needs a value for '${name.text}'`);
      return fallback;
    });
  }

  /** Takes `parameter=` if that comes next, and returns the parameter's index; else -1. */
  private keyword(parameters: readonly Parameter[]): number {
    const scanner = this.scanner;
    const start = scanner.at;
    const name = scanner.word();
    const index = parameters.findIndex((parameter) => parameter.name === name);
    if (index >= 0 && scanner.accept(Char.Equals) && scanner.peek() !== Char.Equals) return index;
    scanner.at = start;
    return -1;
  }

  /** An argument ends at a comma, or at a blank between two operands, outside any brackets. */
  private argument(): Uint8Array {
    const scanner = this.scanner;
    const bytes = scanner.bytes;
    const isQuoted = scanner.peek() === Char.Quote;
    const start = scanner.at;
    if (isQuoted) {
      scanner.string();
      return bytes.subarray(start + 1, scanner.at - 1);
    }
    let end = start;
    for (let depth = 0, next = scanner.peek(); next !== Char.End; next = scanner.peek()) {
      if (depth <= 0 && next === Char.Comma) break;
      if (depth <= 0 && scanner.at > end && endsOperand(bytes[end - 1]) && startsOperand(next))
        break;
      if (next === Char.Open || next === Char.OpenBracket) depth++;
      if (next === Char.Close || next === Char.CloseBracket) depth--;
      if (next === Char.Quote) scanner.string();
      else if (bytes[scanner.at++] === Char.Apostrophe) scanner.character();
      end = scanner.at;
    }
    return bytes.subarray(start, end);
  }
}

function endsOperand(byte: number): boolean {
  return (
    isNameByte(byte) || byte === Char.Close || byte === Char.CloseBracket || byte === Char.Quote
  );
}

function startsOperand(byte: number): boolean {
  return (
    isNameByte(byte) ||
    [Char.Percent, Char.Quote, Char.Open, Char.Minus, Char.Apostrophe].includes(byte)
  );
}
