/**
 * The REPL's line editor. It runs on the main thread while the program has a thread of its own, so
 * that it can notice Ctrl-C whatever the program is doing. The two share a channel, and a few words
 * that let the program's thread sleep until there is news.
 */
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface, type Interface } from "node:readline";
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";

const HISTORY_SIZE = 1000;
const CHANNEL = "quern repl";
/** If a program has not heeded Ctrl-C after this long, another one ends the session. */
const PATIENCE_MILLISECONDS = 1000;

enum Word {
  /** Counts the messages to the program's thread. */
  News,
  IsInterrupted,
  Count,
}

export type TerminalEvent =
  | { readonly kind: "line"; readonly text: string }
  | { readonly kind: "interrupt" }
  | { readonly kind: "end" };

/** The terminal, as the program's thread sees it. */
export interface Prompter {
  readonly isInteractive: boolean;
  /** Asks for one line. Ctrl-C withdraws the question. */
  ask(prompt: string): void;
  /** Undefined if the time runs out first. */
  wait(milliseconds: number): TerminalEvent | undefined;
  /** From Ctrl-C until `wait` has given it. */
  isInterrupted(): boolean;
}

/** It can pass between threads. */
export interface TerminalLink {
  readonly words: Int32Array;
  readonly isInteractive: boolean;
}

/** For the program's thread. */
export function prompterOf({ words, isInteractive }: TerminalLink): Prompter {
  const port = new BroadcastChannel(CHANNEL);
  return {
    isInteractive,
    ask: (prompt) => port.postMessage(prompt),
    isInterrupted: () => Atomics.load(words, Word.IsInterrupted) !== 0,
    wait(milliseconds): TerminalEvent | undefined {
      const end = performance.now() + milliseconds;
      for (;;) {
        const news = Atomics.load(words, Word.News);
        if (Atomics.exchange(words, Word.IsInterrupted, 0) !== 0) return { kind: "interrupt" };
        // Node takes a channel here too, though its declarations do not say so.
        const received = receiveMessageOnPort(port as unknown as MessagePort);
        if (received !== undefined) return received.message;
        if (Atomics.wait(words, Word.News, news, end - performance.now()) === "timed-out")
          return undefined;
      }
    },
  };
}

export class Terminal {
  readonly link: TerminalLink;
  private readonly port = new BroadcastChannel(CHANNEL);
  private readonly editor: Interface;
  private readonly historyFile: string;
  /** Lines that were typed, pasted or piped before they were asked for. */
  private readonly lines: string[] = [];
  private linesTaken = 0;
  private isAsked = false;
  private hasEnded = false;
  private interruptedAt = 0;

  /** `name` tells one language's history from another's. */
  constructor(name: string) {
    const isInteractive = process.stdin.isTTY === true && process.stdout.isTTY === true;
    const words = new Int32Array(new SharedArrayBuffer(Word.Count * 4));
    this.link = { words, isInteractive };
    this.historyFile = process.env.QUERN_HISTORY ?? join(homedir(), `.quern_history_${name}`);
    this.editor = createInterface({
      input: process.stdin,
      output: isInteractive ? process.stdout : undefined,
      terminal: isInteractive,
      crlfDelay: Number.POSITIVE_INFINITY,
      prompt: "",
      historySize: HISTORY_SIZE,
      history: isInteractive ? this.readHistory() : [],
    });
    this.editor.on("line", (line) => this.onLine(line));
    this.editor.on("close", () => this.onEnd());
    this.editor.on("SIGINT", this.interrupt);
    process.on("SIGINT", this.interrupt);
    this.port.onmessage = (event) => this.onQuestion((event as { data: string }).data);
  }

  close(): void {
    process.off("SIGINT", this.interrupt);
    this.editor.removeAllListeners("close").close();
    this.port.close();
  }

  /** The latest first, as the editor wants them. */
  private readHistory(): string[] {
    try {
      const lines = readFileSync(this.historyFile, "utf8").split("\n").filter(Boolean);
      const kept = lines.slice(-HISTORY_SIZE);
      if (lines.length > 2 * HISTORY_SIZE) writeFileSync(this.historyFile, `${kept.join("\n")}\n`);
      return kept.reverse();
    } catch {
      return [];
    }
  }

  private onLine(line: string): void {
    this.lines.push(line);
    try {
      if (this.link.isInteractive && line.trim() !== "")
        appendFileSync(this.historyFile, `${line}\n`, { mode: 0o600 });
    } catch {
      // A session works as well without a history.
    }
    if (this.link.isInteractive) this.editor.setPrompt("");
    this.answer();
  }

  private onEnd(): void {
    if (this.link.isInteractive) process.stdout.write("\n");
    this.hasEnded = true;
    this.answer();
  }

  private onQuestion(prompt: string): void {
    this.isAsked = true;
    if (this.answer() || !this.link.isInteractive) return;
    this.editor.setPrompt(prompt);
    this.editor.prompt(true);
  }

  /** Returns whether there was a question, and an answer to it. */
  private answer(): boolean {
    const hasLine = this.linesTaken < this.lines.length;
    if (!this.isAsked || !(hasLine || this.hasEnded)) return false;
    const event: TerminalEvent = hasLine
      ? { kind: "line", text: this.lines[this.linesTaken++] }
      : { kind: "end" };
    this.isAsked = false;
    this.port.postMessage(event);
    this.notify();
    return true;
  }

  private notify(): void {
    Atomics.add(this.link.words, Word.News, 1);
    Atomics.notify(this.link.words, Word.News);
  }

  private readonly interrupt = (): void => {
    const { words, isInteractive } = this.link;
    const isUnheeded = Atomics.exchange(words, Word.IsInterrupted, 1) !== 0;
    if (!isUnheeded) this.interruptedAt = performance.now();
    const isStuck = performance.now() - this.interruptedAt > PATIENCE_MILLISECONDS;
    if (isStuck || (this.isAsked && !isInteractive)) {
      this.close();
      // Exiting would wait for the program's thread, which may be inside a system call.
      process.kill(process.pid, "SIGINT");
      return;
    }
    if (isInteractive) {
      this.lines.length = this.linesTaken;
      this.editor.write("", { ctrl: true, name: "e" });
      process.stdout.write("^C\n");
      Object.assign(this.editor, { line: "", cursor: 0, prevRows: 0 });
      this.editor.setPrompt("");
    }
    this.isAsked = false;
    this.notify();
  };
}
