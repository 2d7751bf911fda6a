/** `Blob` and `File`. */
import { bytesOfAny } from "../buffer/buffer.ts";
import { type Chunks, chunksOf, streamOf } from "./chunks.ts";

export class Blob {
  readonly #bytes: Buffer;
  readonly size: number;
  readonly type: string;

  constructor(parts: Iterable<unknown> = [], { type = "" }: { type?: string } = {}) {
    const bytesOfPart = (part: unknown): Uint8Array => {
      if (part instanceof Blob) return part.#bytes;
      return bytesOfAny(part instanceof ArrayBuffer || ArrayBuffer.isView(part) ? part : `${part}`);
    };
    this.#bytes = Buffer.concat(Array.from(parts, bytesOfPart));
    this.size = this.#bytes.length;
    this.type = /[^ -~]/.test(type) ? "" : type.toLowerCase();
  }

  get [Symbol.toStringTag](): string {
    return "Blob";
  }

  slice(start?: number, end?: number, type?: string): Blob {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  stream(): Chunks {
    return streamOf(chunksOf(() => this.bytes()));
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return new Uint8Array(this.#bytes);
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  async text(): Promise<string> {
    return this.#bytes.toString().replace(/^\uFEFF/, "");
  }
}

export class File extends Blob {
  readonly name: string;
  readonly lastModified: number;

  constructor(
    parts: Iterable<unknown>,
    name: string,
    options: { type?: string; lastModified?: number } = {},
  ) {
    super(parts, options);
    this.name = `${name}`;
    this.lastModified = options.lastModified ?? Date.now();
  }

  override get [Symbol.toStringTag](): string {
    return "File";
  }
}
