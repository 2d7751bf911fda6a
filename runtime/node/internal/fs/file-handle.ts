/** An open file, as `fs/promises` gives it. */
import { createInterface } from "../../readline.ts" with { when: "readLines" };
import { promised } from "../later.ts";
import { createReadStream, createWriteStream } from "./streams.ts" with {
  when: "create(Read|Write)Stream readLines",
};
import {
  appendFileSync,
  closeSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  futimesSync,
  readFileSync,
  readSync,
  writeFileSync,
  writeSync,
} from "./synchronous.ts";

const USUAL_READ_SIZE = 16384;

export class FileHandle {
  constructor(public fd: number) {}

  async close(): Promise<void> {
    const { fd } = this;
    this.fd = -1;
    if (fd >= 0) await promised(closeSync, fd);
  }

  async read(first?: unknown, ...rest: unknown[]): Promise<unknown> {
    const isView = ArrayBuffer.isView(first);
    const buffer = isView
      ? first
      : ((first as { buffer?: unknown })?.buffer ?? Buffer.alloc(USUAL_READ_SIZE));
    return {
      bytesRead: await promised(readSync, this.fd, buffer, ...(isView ? rest : [first])),
      buffer,
    };
  }

  async write(buffer: unknown, ...rest: unknown[]): Promise<unknown> {
    return { bytesWritten: await promised(writeSync, this.fd, buffer, ...rest), buffer };
  }

  readFile(options?: unknown): Promise<unknown> {
    return promised(readFileSync, this.fd, options);
  }

  writeFile(data: unknown, options?: unknown): Promise<unknown> {
    return promised(writeFileSync, this.fd, data, options);
  }

  appendFile(data: unknown, options?: unknown): Promise<unknown> {
    return promised(appendFileSync, this.fd, data, options);
  }

  stat(options?: unknown): Promise<unknown> {
    return promised(fstatSync, this.fd, options);
  }

  truncate(length?: number): Promise<unknown> {
    return promised(ftruncateSync, this.fd, length);
  }

  chmod(mode: unknown): Promise<unknown> {
    return promised(fchmodSync, this.fd, mode);
  }

  utimes(accessed: unknown, modified: unknown): Promise<unknown> {
    return promised(futimesSync, this.fd, accessed, modified);
  }

  sync(): Promise<unknown> {
    return promised(fsyncSync, this.fd);
  }

  datasync(): Promise<unknown> {
    return this.sync();
  }

  createReadStream(options?: object): NodeJS.ReadableStream {
    return createReadStream(undefined, { ...options, fd: this });
  }

  createWriteStream(options?: object): unknown {
    return createWriteStream(undefined, { ...options, fd: this });
  }

  readLines(options?: object): unknown {
    return createInterface({ input: this.createReadStream(options) });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
