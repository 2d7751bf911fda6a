/** A descriptor that is read as bytes come, and written without waiting. */
import { Ready, Watcher } from "../poller.ts";
import { call, linux } from "../system.ts";
import { Errno, systemError } from "../system-errors.ts";

export interface Receiver {
  /** Null at the end. */
  receive(bytes: Buffer | null): void;
  fail(error: Error): void;
}

export type Written = (error?: Error) => void;

const NO_SIGNAL = 0x4000;
const READ_SIZE = 65536;

let scratch: Buffer | undefined;

export class Channel {
  bytesRead = 0;
  bytesWritten = 0;
  /** The bytes that wait to be sent. */
  backlog = 0;
  /** Called whenever bytes move. */
  onActivity: (() => void) | undefined = undefined;
  private isReading = false;
  private isAtEnd = false;
  private isClosed = false;
  private readonly waiting: { bytes: Uint8Array; done: Written | undefined }[] = [];
  private readonly watcher: Watcher;

  constructor(
    readonly file: number,
    public receiver: Receiver,
  ) {
    this.watcher = new Watcher(file, (ready) => {
      if ((ready & Ready.ToWrite) !== 0) this.flush();
      if ((ready & Ready.ToRead) !== 0 && this.isReading && !this.isClosed) this.read();
    });
  }

  setReading(isReading: boolean): void {
    this.isReading = isReading && !this.isAtEnd;
    this.rewatch();
  }

  hold(isHeld: boolean): void {
    this.watcher.hold(isHeld);
  }

  /** Only for sockets. `done` is called at once if all can be sent at once. */
  write(bytes: Uint8Array, done?: Written): void {
    if (this.isClosed) return;
    this.bytesWritten += bytes.length;
    this.backlog += bytes.length;
    if (this.waiting.push({ bytes, done }) === 1) this.flush();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.rewatch();
    call("close", this.file);
  }

  private rewatch(): void {
    const wanted =
      (this.isReading ? Ready.ToRead : 0) | (this.waiting.length > 0 ? Ready.ToWrite : 0);
    this.watcher.want(this.isClosed ? Ready.None : wanted);
  }

  private read(): void {
    scratch ??= Buffer.allocUnsafeSlow(READ_SIZE);
    const count = call("read", this.file, scratch, READ_SIZE, -1);
    if (count === Errno.Again || count === Errno.Interrupted) return;
    this.onActivity?.();
    if (count > 0) {
      this.bytesRead += count;
      this.receiver.receive(Buffer.from(scratch.subarray(0, count)));
      return;
    }
    this.isAtEnd = true;
    this.setReading(false);
    if (count === 0) this.receiver.receive(null);
    else this.receiver.fail(systemError(count, "read"));
  }

  private flush(): void {
    while (this.waiting.length > 0 && !this.isClosed) {
      const first = this.waiting[0];
      const { bytes, done } = first;
      const count =
        bytes.length === 0 ? 0 : linux("sendto", this.file, bytes, bytes.length, NO_SIGNAL, 0, 0);
      if (count === Errno.Again) break;
      this.onActivity?.();
      if (count < 0) {
        this.waiting.length = 0;
        this.rewatch();
        const error = systemError(count, "write");
        done?.(error);
        this.receiver.fail(error);
        return;
      }
      this.backlog -= count;
      if (count < bytes.length) first.bytes = bytes.subarray(count);
      else {
        this.waiting.shift();
        done?.();
      }
    }
    this.rewatch();
  }
}
