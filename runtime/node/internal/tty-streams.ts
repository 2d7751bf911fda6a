/** The streams of a terminal. Standard input is one of these whatever it is joined to. */
import { Readable, Writable } from "../stream.ts";
import { writeAll } from "./fs/files.ts";
import { Channel } from "./net/channel.ts";
import { setRaw } from "./raw-mode.ts" with { when: "setRawMode readline" };
import * as terminal from "./terminal.ts";

type Done = () => void;

export class ReadStream extends Readable {
  declare isTTY?: true;
  declare isRaw?: boolean;
  declare setRawMode?: (isRaw: boolean) => this;
  readonly #channel: Channel;

  constructor(readonly fd: number) {
    super({ highWaterMark: 65536 });
    this.#channel = new Channel(fd, {
      receive: (bytes): void => {
        if (!this.push(bytes)) this.stopReading();
      },
      fail: (error) => this.destroy(error),
    });
    if (!terminal.isatty(fd)) return;
    this.isTTY = true;
    this.isRaw = false;
    this.setRawMode = (isRaw): this => {
      this.isRaw = Boolean(isRaw);
      setRaw(fd, this.isRaw);
      return this;
    };
  }

  override _read(): void {
    if (this.readableFlowing !== false || this.listenerCount("readable") > 0)
      this.#channel.setReading(true);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.stopReading();
    done(error);
  }

  stopReading(): void {
    this.#channel.setReading(false);
  }

  ref(): this {
    this.#channel.hold(true);
    return this;
  }

  unref(): this {
    this.#channel.hold(false);
    return this;
  }
}

export class WriteStream extends Writable {
  readonly isTTY = true;

  constructor(readonly fd: number) {
    super();
  }

  get columns(): number {
    return this.getWindowSize()[0];
  }

  get rows(): number {
    return this.getWindowSize()[1];
  }

  override _write(chunk: Uint8Array, _encoding: string, done: Done): void {
    writeAll(this.fd, chunk);
    done();
  }

  getWindowSize(): [number, number] {
    return terminal.windowSize(this.fd);
  }

  getColorDepth(env?: NodeJS.ProcessEnv): number {
    return terminal.getColorDepth(env);
  }

  hasColors(count?: number, env?: NodeJS.ProcessEnv): boolean {
    return terminal.hasColors(count, env);
  }

  cursorTo(column: number, row?: number, done?: Done): boolean {
    return terminal.cursorTo(this, column, row, done);
  }

  moveCursor(right: number, down: number, done?: Done): boolean {
    return terminal.moveCursor(this, right, down, done);
  }

  clearLine(direction: number, done?: Done): boolean {
    return terminal.clearLine(this, direction, done);
  }

  clearScreenDown(done?: Done): boolean {
    return terminal.clearScreenDown(this, done);
  }
}
