/** A program's standard streams, as the page shows them. */
import { keptStreams } from "../../host/kept-streams.ts";
import type { OpenFile } from "../../host/system.ts";
import { encodeText } from "../../source/text.ts";
import { MOST_OUTPUT } from "./model.ts";
import type { Outbox } from "./outbox.ts";

export class Terminal {
  readonly streams: OpenFile[];
  printed = 0;
  private lineCount = 0;
  private lastStream = 0;
  private endsLine = true;
  private isFull = false;
  /** A character may come in two writes. */
  private readonly decoders = [new TextDecoder(), new TextDecoder()];

  constructor(
    input: string,
    private readonly outbox: Outbox,
  ) {
    const [source, ...sinks] = keptStreams(encodeText(input), (stream, bytes) =>
      this.write(stream, bytes),
    );
    // To a terminal, a program writes each line when it ends.
    const asTerminal = (sink: OpenFile): OpenFile => ({
      ...sink,
      status: () => ({ ...sink.status(), kind: "terminal" }),
    });
    this.streams = [source, ...sinks.map(asTerminal)];
  }

  private write(stream: number, bytes: Uint8Array): void {
    if (this.isFull) return;
    const whole = this.decoders[stream - 1].decode(bytes, { stream: true });
    // A change of stream costs the page as much as a line does.
    if (stream !== this.lastStream && !this.endsLine) this.lineCount++;
    [this.lastStream, this.endsLine] = [stream, whole.endsWith("\n")];
    const lines = whole.slice(0, MOST_OUTPUT.characters - this.printed).split("\n");
    const text = lines.slice(0, MOST_OUTPUT.lines - this.lineCount + 1).join("\n");
    this.printed += text.length;
    this.lineCount += lines.length - 1;
    this.outbox.add({ kind: "output", stream: stream === 1 ? "output" : "error", text });
    this.isFull = text.length < whole.length;
    if (!this.isFull) return;
    this.outbox.add({
      kind: "output",
      stream: "notice",
      text: "\nThe rest of the output is left out.\n",
    });
  }
}
