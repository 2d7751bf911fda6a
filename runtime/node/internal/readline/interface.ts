/** Reads lines from a stream, and lets the user edit them if it is a terminal. */
import EventEmitter, { on } from "../../events.ts";
import { failure } from "../errors.ts";
import { clearScreenDown, cursorTo, moveCursor } from "../terminal.ts";
import { stripVTControlCharacters } from "../util/styles.ts";
import { actionOf, edit } from "./editing.ts";
import { emitKeypressEvents, type Key } from "./keys.ts";

declare function nativeDisplayWidth(text: string): number;

type Input = NodeJS.ReadableStream & { setRawMode?(isRaw: boolean): void };
type Output = NodeJS.WritableStream & { isTTY?: boolean; columns?: number };
type Position = { rows: number; cols: number };

export interface Options {
  readonly input: Input;
  readonly output?: Output;
  readonly terminal?: boolean;
  readonly prompt?: string;
  readonly history?: string[];
  readonly historySize?: number;
  readonly signal?: AbortSignal;
}

export class Interface extends EventEmitter {
  readonly input: Input;
  readonly output: Output | undefined;
  readonly terminal: boolean;
  readonly history: string[];
  line = "";
  cursor = 0;
  paused = false;
  closed = false;
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  readonly #historySize: number;
  #historyIndex = -1;
  #prompt: string;
  #question: { readonly prompt: string; readonly answer: (line: string) => void } | undefined;
  #unfinished = "";
  #followsReturn = false;
  /** How far the cursor is below the prompt's start. */
  #rowsDown = 0;

  constructor(first: Options | Input, second?: Output) {
    super();
    const options = "input" in first ? first : { input: first, output: second };
    const { input, output } = options;
    this.input = input;
    this.output = output;
    this.terminal = options.terminal ?? Boolean(output?.isTTY);
    this.history = options.history ?? [];
    this.#historySize = options.historySize ?? 30;
    this.#prompt = options.prompt ?? "> ";
    const event = this.terminal ? "keypress" : "data";
    const take = (data: string, key: Key): void =>
      this.terminal ? this.#press(data, key) : this.#receive(data);
    const fail = (error: unknown): unknown => this.emit("error", error);
    const end = (): void => {
      const rest = this.terminal ? this.line : this.#unfinished;
      if (rest !== "") this.emit("line", rest);
      this.close();
    };
    if (this.terminal) {
      emitKeypressEvents(input);
      input.setRawMode?.(true);
    }
    input.on(event, take).on("end", end).on("error", fail).resume();
    this.once("close", () => input.off(event, take).off("end", end).off("error", fail));
    options.signal?.addEventListener("abort", () => this.close());
  }

  getPrompt(): string {
    return this.#question?.prompt ?? this.#prompt;
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  prompt(keepsCursor = false): void {
    this.resume();
    if (!keepsCursor) this.cursor = 0;
    if (this.terminal) this.#redraw();
    else this.output?.write(this.getPrompt());
  }

  question(prompt: string, ...rest: unknown[]): unknown {
    if (this.closed) throw failure("ERR_USE_AFTER_CLOSE", "readline was closed");
    const question = { prompt, answer: rest.pop() as (line: string) => void };
    (rest[0] as Partial<Options> | undefined)?.signal?.addEventListener("abort", () => {
      if (this.#question === question) this.#question = undefined;
    });
    this.#question ??= question;
    return this.prompt();
  }

  write(text: string | null, key?: Key): void {
    this.resume();
    if (!this.terminal) this.#receive(text ?? "");
    else if (key) this.#press(text ?? undefined, key);
    else
      for (const character of text ?? "")
        this.#press(character, character === "\n" ? { name: "enter" } : {});
  }

  pause(): this {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  }

  resume(): this {
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit("close");
  }

  getCursorPos(): Position {
    return this.#endOf(this.getPrompt() + this.line.slice(0, this.cursor));
  }

  clearLine(): void {
    this.cursor = this.line.length;
    this.output?.write("\r\n");
    [this.line, this.cursor, this.#rowsDown] = ["", 0, 0];
  }

  [Symbol.asyncIterator](): AsyncGenerator<string> {
    const events = on(this, "line", { close: ["close"] });
    return (async function* (): AsyncGenerator<string> {
      for await (const [line] of events) yield line as string;
    })();
  }

  #deliver(line: string): void {
    const question = this.#question;
    this.#question = undefined;
    if (question === undefined) this.emit("line", line);
    else question.answer(line);
  }

  #receive(chunk: string | Uint8Array): void {
    const text = typeof chunk === "string" ? chunk : this.#decoder.decode(chunk, { stream: true });
    const fresh = this.#followsReturn && text.startsWith("\n") ? text.slice(1) : text;
    const lines = fresh.includes("\r") ? fresh.split(/\r\n|\r|\n/) : fresh.split("\n");
    this.#followsReturn = text.endsWith("\r");
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() ?? "";
    for (const line of lines) this.#deliver(line);
  }

  #press(text: string | undefined, key: Key): void {
    const { line, history } = this;
    const action = actionOf(key);
    const followsReturn = this.#followsReturn;
    this.#followsReturn = action === "return";
    if (action === "^c") {
      if (!this.emit("SIGINT")) this.close();
    } else if (key.ctrl && key.name === "d" && line === "") this.close();
    else if (action === "return" || (action === "enter" && !followsReturn)) {
      if (line.trim() !== "" && line !== history[0] && history.unshift(line) > this.#historySize)
        history.pop();
      this.#historyIndex = -1;
      this.clearLine();
      this.#deliver(line);
    } else if (action === "up" || action === "down") {
      this.#historyIndex = Math.min(
        Math.max(this.#historyIndex + (action === "up" ? 1 : -1), -1),
        history.length - 1,
      );
      this.line = history[this.#historyIndex] ?? "";
      this.cursor = this.line.length;
      this.#redraw();
    } else if (action !== "enter") {
      edit(this, text, key);
      if (this.line === line + text && this.cursor === this.line.length) {
        this.output?.write(text ?? "");
        this.#rowsDown = this.getCursorPos().rows;
      } else this.#redraw();
    }
  }

  #endOf(text: string): Position {
    const columns = this.output?.columns || Number.POSITIVE_INFINITY;
    const widths = stripVTControlCharacters(text).split("\n").map(nativeDisplayWidth);
    const last = widths.pop() ?? 0;
    const rows = widths.reduce(
      (sum, width) => sum + (Math.ceil(width / columns) || 1),
      Math.floor(last / columns),
    );
    return { rows, cols: last % columns };
  }

  #redraw(): void {
    const { output } = this;
    const text = this.getPrompt() + this.line;
    const [end, cursor] = [this.#endOf(text), this.getCursorPos()];
    moveCursor(output, 0, -this.#rowsDown);
    cursorTo(output, 0);
    clearScreenDown(output);
    // A space makes the terminal start the row that a full one leads to.
    output?.write(end.cols === 0 ? `${text} ` : text);
    cursorTo(output, cursor.cols);
    moveCursor(output, 0, cursor.rows - end.rows);
    this.#rowsDown = cursor.rows;
  }
}
