/** A connection, as a stream. */
import { Duplex } from "../../stream.ts";
import { failure } from "../errors.ts";
import { Ready, Watcher } from "../poller.ts";
import { call, linux } from "../system.ts";
import { Errno } from "../system-errors.ts";
import {
  type AddressInfo,
  addressOf,
  callWithPlace,
  lookUpHost,
  openSocket,
  type Place,
  placeError,
  portOf,
  readArguments,
  setOption,
} from "./addresses.ts";
import { Channel, type Receiver, type Written } from "./channel.ts";

export interface SocketOptions {
  readonly fd?: number;
  readonly allowHalfOpen?: boolean;
  readonly readable?: boolean;
  readonly writable?: boolean;
}

const SOCKET_LEVEL = 1;
const TCP_LEVEL = 6;
const PENDING_ERROR = 4;
const KEEP_ALIVE = 9;
const NO_DELAY = 1;
const SHUT_WRITING = 1;

export class Socket extends Duplex {
  connecting = false;
  timeout: number | undefined = undefined;
  /** HTTP reads and writes it directly. Undefined until it is connected. */
  channel: Channel | undefined = undefined;
  /** Hands what is read to the stream. */
  readonly receiver: Receiver = {
    receive: (bytes): void => {
      if (!this.push(bytes)) this.channel?.setReading(false);
      if (bytes === null) this.read(0);
    },
    fail: (error) => this.destroy(error),
  };
  #attempt: Watcher | undefined;
  #timer: NodeJS.Timeout | undefined;
  #peer: AddressInfo | undefined;
  #isHeld = true;

  constructor({ fd, allowHalfOpen = false, ...rest }: SocketOptions = {}) {
    super({ ...rest, allowHalfOpen, emitClose: false });
    if (fd !== undefined) this.#adopt(fd);
  }

  get pending(): boolean {
    return this.channel === undefined || this.destroyed;
  }

  get readyState(): string {
    if (this.connecting) return "opening";
    return this.readable
      ? this.writable
        ? "open"
        : "readOnly"
      : this.writable
        ? "writeOnly"
        : "closed";
  }

  get bytesRead(): number {
    return this.channel?.bytesRead ?? 0;
  }
  get bytesWritten(): number {
    return this.channel?.bytesWritten ?? 0;
  }
  get remoteAddress(): string | undefined {
    return this.#remote()?.address;
  }
  get remotePort(): number | undefined {
    return this.#remote()?.port;
  }
  get remoteFamily(): string | undefined {
    return this.#remote()?.family;
  }
  get localAddress(): string | undefined {
    return this.address().address;
  }
  get localPort(): number | undefined {
    return this.address().port;
  }

  address(): Partial<AddressInfo> {
    return addressOf("getsockname", this.#file) ?? {};
  }

  connect(...values: unknown[]): this {
    const [options, callback] = readArguments(values);
    const port = options.path ? undefined : portOf(options);
    if (callback) this.once("connect", callback);
    if (options.timeout) this.setTimeout(options.timeout);
    this.connecting = true;
    process.nextTick(() => {
      try {
        const addresses = options.path ? [options.path] : lookUpHost(options.host || "localhost");
        this.#tryEach(addresses.map((address) => ({ address, port })));
      } catch (error) {
        this.destroy(error as Error);
      }
    });
    return this;
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    clearTimeout(this.#timer);
    this.timeout = milliseconds;
    this.#timer =
      milliseconds > 0 && !this.destroyed
        ? setTimeout(() => this.emit("timeout"), milliseconds).unref()
        : undefined;
    if (callback) this.once("timeout", callback);
    return this;
  }

  setNoDelay(isOn = true): this {
    this.#whenConnected(() => setOption(this.#file, TCP_LEVEL, NO_DELAY, Number(isOn)));
    return this;
  }

  setKeepAlive(isOn = false): this {
    this.#whenConnected(() => setOption(this.#file, SOCKET_LEVEL, KEEP_ALIVE, Number(isOn)));
    return this;
  }

  ref(): this {
    return this.#hold(true);
  }

  unref(): this {
    return this.#hold(false);
  }

  destroySoon(): void {
    this.end(() => this.destroy());
  }

  override _read(): void {
    if (this.channel?.receiver === this.receiver) this.channel.setReading(true);
  }

  override _write(chunk: Uint8Array, _encoding: string, done: Written): void {
    if (this.channel === undefined && !this.connecting)
      done(failure("ERR_SOCKET_CLOSED", "Socket is closed"));
    else this.#whenConnected(() => this.channel?.write(chunk, done));
  }

  override _final(done: Written): void {
    this.#whenConnected(() =>
      this.channel?.write(new Uint8Array(0), () => {
        linux("shutdown", this.#file, SHUT_WRITING);
        done();
      }),
    );
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.connecting = false;
    clearTimeout(this.#timer);
    this.channel?.close();
    this.#abandon();
    done(error);
    setImmediate(() => this.emit("close", error !== null));
  }

  get #file(): number {
    return this.destroyed ? -1 : (this.channel?.file ?? -1);
  }

  #remote(): AddressInfo | undefined {
    this.#peer ??= addressOf("getpeername", this.#file);
    return this.#peer;
  }

  #hold(isHeld: boolean): this {
    this.#isHeld = isHeld;
    this.channel?.hold(isHeld);
    return this;
  }

  #whenConnected(work: () => void): void {
    if (this.channel === undefined) this.once("connect", work);
    else work();
  }

  #adopt(file: number): void {
    this.channel = new Channel(file, this.receiver);
    this.channel.onActivity = (): unknown => this.#timer?.refresh();
    this.channel.hold(this.#isHeld);
    this.channel.setReading(this.readable);
  }

  #abandon(): void {
    this.#attempt?.want(Ready.None);
    if (this.#attempt !== undefined) call("close", this.#attempt.file);
    this.#attempt = undefined;
  }

  #tryEach([place, ...others]: Place[]): void {
    if (this.destroyed) return;
    const file = openSocket(place);
    const finish = (result: number): void => {
      if (result < 0) {
        this.#abandon();
        if (others.length > 0) this.#tryEach(others);
        else this.destroy(placeError(result, "connect", place));
        return;
      }
      this.#attempt?.want(Ready.None);
      this.#attempt = undefined;
      this.connecting = false;
      this.#adopt(file);
      this.emit("connect");
      this.emit("ready");
    };
    this.#attempt = new Watcher(file, () => {
      const error = new Int32Array(1);
      linux("getsockopt", file, SOCKET_LEVEL, PENDING_ERROR, error, Int32Array.of(4));
      finish(-error[0]);
    });
    const result = file < 0 ? file : callWithPlace("connect", file, place);
    if (result === 0 || result === Errno.InProgress) this.#attempt.want(Ready.ToWrite);
    else finish(result);
  }
}
