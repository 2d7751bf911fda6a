/**
 * The standard streams. Standard output is buffered unless it is a terminal, and is flushed before
 * anything goes to standard error, so that the two stay in order where they share a file.
 */
import {
  advance,
  type int,
  type int32,
  isLinked,
  linkedWith,
  load,
  max,
  min,
  nullPointer,
  type Pointer,
  stackBytes,
  staticBytes,
  store,
  type uint8,
  unlikely,
  type word,
} from "../../system.ts";
import { memcpy, write } from "../core/libc.ts";
import { baseOf, Latin1String, startOf } from "../core/string.ts";
import { scalarAt, utf8Of } from "../core/utf8.ts";
import { Ascii } from "../unicode/ascii.ts";

declare function fflush(file: Pointer): int32;
declare function isatty(file: int32): int32;
declare function poll(requests: Pointer, count: word, milliseconds: int32): int32;
declare function __errno_location(): Pointer;

export enum Stream {
  Output = 1,
  Error = 2,
}

const BUFFER_SIZE = 1 << 14;
const buffer = staticBytes(BUFFER_SIZE);
let buffered: int = 0;

/** Bit `n` says whether file `n` is a terminal, once this is no longer negative. */
let terminals: int = -1;
/** How far `console.group` has indented. */
let indentation: int = 0;

const INTERRUPTED = 4;
const WOULD_BLOCK = 11;
const READY_TO_WRITE = 4;

export function isTerminal(stream: Stream): boolean {
  if (terminals < 0) {
    terminals = (isatty(Stream.Output) << Stream.Output) | (isatty(Stream.Error) << Stream.Error);
  }
  return ((terminals >> stream) & 1) !== 0;
}

export function indentConsole(columns: int): void {
  indentation = max(indentation + columns, 0);
}

/** What `console.log` does with one string. It needs no inspector. */
export function printLine(text: string): void {
  printLineTo(Stream.Output, text);
}

export function printErrorLine(text: string): void {
  printLineTo(Stream.Error, text);
}

export function printLineTo(stream: Stream, text: string): void {
  if (stream === Stream.Error) flushOutput();
  putIndentation(stream);
  if (indentation > 0 || !putAscii(text)) putUnicode(stream, text, true);
  putByte(stream, Ascii.LineFeed);
  if (stream === Stream.Error || isTerminal(stream)) drain(stream);
}

/** The text as it is, with no indentation and no line break. */
export function printTextTo(stream: Stream, text: string): void {
  if (stream === Stream.Error) flushOutput();
  if (!putAscii(text)) putUnicode(stream, text, false);
  if (stream === Stream.Error || isTerminal(stream)) drain(stream);
}

export function printBytesTo(stream: Stream, bytes: Pointer, size: int): void {
  if (stream === Stream.Error) flushOutput();
  for (let done = 0; done < size; ) {
    if (buffered === BUFFER_SIZE) drain(stream);
    const count = min(size - done, BUFFER_SIZE - buffered);
    memcpy(advance(buffer, buffered), advance(bytes, done), count);
    buffered += count;
    done += count;
  }
  if (stream === Stream.Error || isTerminal(stream)) drain(stream);
}

/** Buffers the text if it is all ASCII and there is room. */
function putAscii(text: string): boolean {
  const base = baseOf(text);
  const count = text.length;
  if (!(base instanceof Latin1String) || buffered + count > BUFFER_SIZE) return false;
  const start = startOf(text);
  const end = advance(buffer, buffered);
  let allUnits = 0;
  for (let index = 0; index < count; index++) {
    const unit = base[start + index];
    store<uint8>(end, index, unit);
    allUnits |= unit;
  }
  if (allUnits >= 0x80) return false;
  buffered += count;
  return true;
}

function putUnicode(stream: Stream, text: string, indents: boolean): void {
  const base = baseOf(text);
  const end = startOf(text) + text.length;
  for (let index = startOf(text); index < end; index++) {
    const point = scalarAt(base, index, end);
    if (point > 0xffff) index++;
    for (let rest = utf8Of(point); ; rest >>= 8) {
      putByte(stream, rest);
      if (rest < 0x100) break;
    }
    if (indents && point === Ascii.LineFeed) putIndentation(stream);
  }
}

function putIndentation(stream: Stream): void {
  for (let column = 0; column < indentation; column++) putByte(stream, Ascii.Space);
}

function putByte(stream: Stream, byte: int): void {
  if (buffered === BUFFER_SIZE) drain(stream);
  store<uint8>(buffer, buffered++, byte);
}

/** Call it before waiting and before ending. It neither allocates nor throws. */
export function flushOutput(): void {
  drain(Stream.Output);
}

/**
 * Imported C has a buffer of its own. Ours is emptied before C runs, so whatever is in C's is older
 * than what is in ours. @inline
 */
export function prepareForC(): void {
  if (unlikely(buffered !== 0)) flushBeforeC();
}

/** @noinline */
function flushBeforeC(): void {
  flushOutput();
}

function flushStreamsOfC(): void {
  fflush(nullPointer);
}

/** As in Node's console, what cannot be written is dropped without complaint. @noinline */
function drain(stream: Stream): void {
  if (isLinked(flushBeforeC)) linkedWith(flushBeforeC, flushStreamsOfC)();
  for (let done = 0; done < buffered; ) {
    const written = write(stream, advance(buffer, done), buffered - done);
    const problem = written < 0 ? load<int32>(__errno_location(), 0) : 0;
    if (written >= 0) done += written;
    else if (problem === WOULD_BLOCK) waitUntilWritable(stream);
    else if (problem !== INTERRUPTED) break;
  }
  buffered = 0;
}

/** A pipe may have been made non-blocking by another process that shares it. */
function waitUntilWritable(stream: Stream): void {
  const request = stackBytes(8);
  store<int32>(request, 0, stream);
  store<int32>(request, 4, READY_TO_WRITE);
  poll(request, 1, -1);
}
