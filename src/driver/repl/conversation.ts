/** Gathers the lines of a REPL session into entries, in any language, and obeys its dot commands. */
import type { OpenFile, System } from "../../host/system.ts";
import type { Prompter } from "../../host/terminal.ts";
import { decodeText, encodeText } from "../../source/text.ts";

/** Past this many lines, an entry can end only at one that is no further in than its first. */
const LONG_ENTRY = 50;
const LONGEST_PROMPT = 1000;
const NEWLINE = 10;

const HELP = `.break   Drop the lines of an unfinished entry (Ctrl-C does too)
.exit    End the session (Ctrl-D does too)
.help    Show this text
`;

export type Reading =
  { readonly kind: "entry"; readonly text: string } | { readonly kind: "end" | "exit" | "timeout" };

function indentationOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Ends running C code, from a call of the host's. */
export class Interruption extends Error {}

export class Conversation {
  /** For the session's own code, whose standard input is the lines that follow its entry. */
  readonly system: System;
  private lines: string[] = [];
  /** Output since the last newline. The line editor wipes the line that it prompts on. */
  private unfinishedLine = "";
  private isAsking = false;
  private isFirstLine = true;

  constructor(
    readonly prompter: Prompter,
    system: System,
  ) {
    const [input, ...outputs] = system.streams;
    const streams = [
      this.asInput(input),
      ...outputs.map((stream) => (prompter.isInteractive ? this.asOutput(stream) : stream)),
    ];
    this.system = Object.create(system, { streams: { value: streams } });
  }

  print(text: string, stream = 1): void {
    for (let rest = encodeText(text); rest.length > 0; )
      rest = rest.subarray(this.system.streams[stream].write(rest, null));
  }

  printError(text: string): void {
    this.print(text, 2);
  }

  /** Waits for Ctrl-C alone, and returns whether it came. */
  pause(milliseconds: number): boolean {
    return this.prompter.wait(milliseconds) !== undefined;
  }

  private asOutput(stream: OpenFile): OpenFile {
    const write = (bytes: Uint8Array, position: number | null): number => {
      const count = stream.write(bytes, position);
      const start = bytes.subarray(0, count).lastIndexOf(NEWLINE) + 1;
      const line = (start > 0 ? "" : this.unfinishedLine) + decodeText(bytes.slice(start, count));
      this.unfinishedLine = line.slice(-LONGEST_PROMPT);
      return count;
    };
    return Object.create(stream, { write: { value: write } });
  }

  private asInput(stream: OpenFile): OpenFile {
    let unread: Uint8Array = new Uint8Array(0);
    const read = (into: Uint8Array): number => {
      if (unread.length === 0) {
        this.prompter.ask(this.unfinishedLine);
        this.unfinishedLine = "";
        const event = this.prompter.wait(Number.POSITIVE_INFINITY);
        if (event?.kind === "interrupt") throw new Interruption();
        if (event?.kind === "line") unread = encodeText(`${event.text}\n`);
      }
      const taken = unread.subarray(0, into.length);
      into.set(taken);
      unread = unread.subarray(taken.length);
      return taken.length;
    };
    return Object.create(stream, { read: { value: read } });
  }

  read(isComplete: (text: string) => boolean, milliseconds = Number.POSITIVE_INFINITY): Reading {
    const { prompter } = this;
    // This one was meant for the entry that has just ended.
    if (!this.isAsking && prompter.isInterrupted()) prompter.wait(0);
    const end = performance.now() + milliseconds;
    for (;;) {
      if (!this.isAsking) {
        if (this.unfinishedLine !== "") this.print("\n");
        prompter.ask(this.lines.length === 0 ? "> " : "... ");
      }
      const event = prompter.wait(end - performance.now());
      this.isAsking = event === undefined;
      if (event === undefined) return { kind: "timeout" };
      this.unfinishedLine = "";
      if (event.kind === "interrupt") this.lines = [];
      else if (event.kind === "end") return this.lines.length > 0 ? this.take() : event;
      else {
        const reading = this.accept(
          this.isFirstLine ? event.text.replace(/^\ufeff/, "") : event.text,
          isComplete,
        );
        this.isFirstLine = false;
        if (reading !== undefined) return reading;
      }
    }
  }

  private accept(line: string, isComplete: (text: string) => boolean): Reading | undefined {
    const { lines } = this;
    const command = line.trim();
    if (command === ".exit") return { kind: "exit" };
    if (command === ".break") this.lines = [];
    else if (command === ".help") this.print(HELP);
    else if (lines.length > 0 || command !== "") {
      lines.push(line);
      const mayEnd =
        lines.length < LONG_ENTRY ||
        (command !== "" && indentationOf(line) <= indentationOf(lines[0]));
      if (mayEnd && isComplete(lines.join("\n"))) return this.take();
    }
    return undefined;
  }

  private take(): Reading {
    return { kind: "entry", text: this.lines.splice(0).join("\n") };
  }
}
