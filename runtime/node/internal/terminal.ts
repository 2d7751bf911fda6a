/** What is known of a terminal, and the sequences that move its cursor. */
import { call, linux } from "./system.ts";

const GET_WINDOW_SIZE = 0x5413;

export function isatty(file: number): boolean {
  return Number.isInteger(file) && call("isatty", file) === 1;
}

export function windowSize(file: number): [columns: number, rows: number] {
  const size = new Uint16Array(4);
  linux("ioctl", file, GET_WINDOW_SIZE, size);
  return [size[1], size[0]];
}

/** In bits. */
export function getColorDepth(env = process.env): number {
  if (env.FORCE_COLOR !== undefined)
    return { "": 4, 1: 4, true: 4, 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 1;
  if (env.NO_COLOR !== undefined || env.NODE_DISABLE_COLORS !== undefined || env.TERM === "dumb")
    return 1;
  if (env.COLORTERM === "truecolor" || env.COLORTERM === "24bit") return 24;
  if (env.TMUX || env.TERM?.startsWith("xterm-256")) return 8;
  return env.COLORTERM || /ansi|color|linux|^(rxvt|screen|xterm|vt100)/.test(env.TERM ?? "")
    ? 4
    : 1;
}

export function hasColors(count?: number | NodeJS.ProcessEnv, env?: NodeJS.ProcessEnv): boolean {
  return typeof count === "number" ? count <= 2 ** getColorDepth(env) : getColorDepth(count) >= 4;
}

type Output = { write(text: string, done?: Done): boolean } | null | undefined;
type Done = () => void;

function send(stream: Output, sequence: string, done: Done | undefined): boolean {
  if (stream) return stream.write(sequence, done);
  if (done) process.nextTick(done);
  return true;
}

export function cursorTo(
  stream: Output,
  column: number,
  row?: number | Done,
  done?: Done,
): boolean {
  if (typeof row === "number") return send(stream, `\x1b[${row + 1};${column + 1}H`, done);
  return send(stream, `\x1b[${column + 1}G`, row ?? done);
}

export function moveCursor(stream: Output, right: number, down: number, done?: Done): boolean {
  const move = (count: number, back: string, on: string): string =>
    count ? `\x1b[${Math.abs(count)}${count < 0 ? back : on}` : "";
  return send(stream, move(right, "D", "C") + move(down, "A", "B"), done);
}

export function clearLine(stream: Output, direction: number, done?: Done): boolean {
  return send(stream, `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, done);
}

export function clearScreenDown(stream: Output, done?: Done): boolean {
  return send(stream, "\x1b[0J", done);
}
