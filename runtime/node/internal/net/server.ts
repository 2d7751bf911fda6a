/** Listens for connections. */
import EventEmitter from "../../events.ts";
import { failure } from "../errors.ts";
import { Ready, Watcher } from "../poller.ts";
import { call, linux, toCString } from "../system.ts";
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
  SOCKET_FLAGS,
  setOption,
} from "./addresses.ts";
import { Socket } from "./socket.ts";

export interface ServerOptions {
  readonly allowHalfOpen?: boolean;
  readonly noDelay?: boolean;
}

const BACKLOG = 511;
/** How long to leave connections waiting when there is no descriptor to give them. */
const PAUSE_MILLISECONDS = 100;

/** Gives the socket, or an error's number. */
function openListener(place: Place, backlog: number): number {
  const socket = openSocket(place);
  if (socket < 0) return socket;
  setOption(socket, 1, 2, 1); // SO_REUSEADDR
  if (place.address === "::") setOption(socket, 41, 26, 0); // IPV6_V6ONLY
  const result = callWithPlace("bind", socket, place) || linux("listen", socket, backlog);
  if (result < 0) call("close", socket);
  return result < 0 ? result : socket;
}

export class Server extends EventEmitter {
  maxConnections: number | undefined = undefined;
  readonly #options: ServerOptions;
  #watcher: Watcher | undefined;
  #path: string | undefined;
  #connectionCount = 0;
  #isHeld = true;
  #isClosing = false;

  constructor(
    options?: ServerOptions | ((socket: Socket) => void),
    listener?: (socket: Socket) => void,
  ) {
    super();
    this.#options = typeof options === "object" ? { ...options } : {};
    const onConnection = typeof options === "function" ? options : listener;
    if (onConnection) this.on("connection", onConnection);
  }

  get listening(): boolean {
    return this.#watcher !== undefined;
  }

  listen(...values: unknown[]): this {
    if (this.listening)
      throw failure(
        "ERR_SERVER_ALREADY_LISTEN",
        "Listen method has been called more than once without closing.",
      );
    const [options, callback] = readArguments(values);
    const { path, host, backlog = BACKLOG } = options;
    const port = path ? undefined : portOf(options);
    if (callback) this.once("listening", callback);
    try {
      let place: Place = { address: path ?? (host ? lookUpHost(host)[0] : "::"), port };
      let socket = openListener(place, backlog);
      if (!host && !path && (socket === Errno.NoFamily || socket === Errno.NoAddress)) {
        place = { address: "0.0.0.0", port };
        socket = openListener(place, backlog);
      }
      if (socket < 0) throw placeError(socket, "listen", place);
      this.#path = path;
      this.#watcher = new Watcher(socket, () => this.#accept(socket));
      this.#watcher.hold(this.#isHeld);
      this.#watcher.want(Ready.ToRead);
      process.nextTick(() => this.listening && this.emit("listening"));
    } catch (error) {
      process.nextTick(() => this.emit("error", error));
    }
    return this;
  }

  address(): AddressInfo | string | null {
    return this.#watcher === undefined
      ? null
      : (this.#path ?? addressOf("getsockname", this.#watcher.file) ?? null);
  }

  close(callback?: (error?: Error) => void): this {
    const watcher = this.#watcher;
    if (callback)
      this.once("close", () =>
        watcher
          ? callback()
          : callback(failure("ERR_SERVER_NOT_RUNNING", "Server is not running.")),
      );
    this.#watcher = undefined;
    if (watcher !== undefined) {
      watcher.want(Ready.None);
      call("close", watcher.file);
      if (this.#path !== undefined) call("unlink", toCString(this.#path));
    }
    this.#isClosing = true;
    this.#closeIfDrained();
    return this;
  }

  getConnections(callback: (error: null, count: number) => void): this {
    process.nextTick(callback, null, this.#connectionCount);
    return this;
  }

  ref(): this {
    return this.#hold(true);
  }

  unref(): this {
    return this.#hold(false);
  }

  #hold(isHeld: boolean): this {
    this.#isHeld = isHeld;
    this.#watcher?.hold(isHeld);
    return this;
  }

  #closeIfDrained(): void {
    if (!this.#isClosing || this.#connectionCount > 0) return;
    this.#isClosing = false;
    process.nextTick(() => this.emit("close"));
  }

  #accept(listener: number): void {
    const fd = linux("accept4", listener, 0, 0, SOCKET_FLAGS);
    if (fd === Errno.Again) return;
    if (fd < 0) {
      this.#watcher?.want(Ready.None);
      setTimeout(() => this.#watcher?.want(Ready.ToRead), PAUSE_MILLISECONDS);
    } else if (this.#connectionCount >= (this.maxConnections ?? Number.POSITIVE_INFINITY)) {
      call("close", fd);
    } else {
      const socket = Object.assign(new Socket({ fd, allowHalfOpen: this.#options.allowHalfOpen }), {
        server: this,
      });
      if (this.#options.noDelay) socket.setNoDelay();
      this.#connectionCount++;
      socket.once("close", () => {
        this.#connectionCount--;
        this.#closeIfDrained();
      });
      this.emit("connection", socket);
    }
  }
}
