/** `TextEncoderStream` and `TextDecoderStream`. */
import { TransformStream } from "web-streams-polyfill/index.js";
import { TextDecoder, TextEncoder } from "./text.ts";

export class TextEncoderStream extends TransformStream<unknown, Uint8Array> {
  readonly encoding = "utf-8";

  constructor() {
    const encoder = new TextEncoder();
    // The first half of a pair waits for the second.
    let held = "";
    super({
      transform(chunk, output): void {
        const text = `${held}${chunk}`;
        held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
        if (text !== held) output.enqueue(encoder.encode(text.slice(0, text.length - held.length)));
      },
      flush(output): void {
        if (held !== "") output.enqueue(encoder.encode(held));
      },
    });
  }
}

export class TextDecoderStream extends TransformStream<unknown, string> {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;

  constructor(...settings: ConstructorParameters<typeof TextDecoder>) {
    const decoder = new TextDecoder(...settings);
    const send = (text: string, output: { enqueue(text: string): void }): void => {
      if (text !== "") output.enqueue(text);
    };
    super({
      transform: (chunk, output) => send(decoder.decode(chunk, { stream: true }), output),
      flush: (output) => send(decoder.decode(), output),
    });
    this.encoding = decoder.encoding;
    this.fatal = decoder.fatal;
    this.ignoreBOM = decoder.ignoreBOM;
  }
}
