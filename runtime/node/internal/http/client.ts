/** A request that this program makes. */
import { currentContext, inContext } from "../async-context.ts";
import { abortError, failure, typeFailure } from "../errors.ts";
import { isUrl } from "../file-url.ts";
import type { PlaceOptions } from "../net/addresses.ts";
import type { Written } from "../net/channel.ts";
import type { Socket } from "../net/socket.ts";
import { urlToHttpOptions } from "../url-options.ts";
import { Agent, globalAgent } from "./agent.ts";
import { IncomingMessage } from "./incoming.ts";
import { validateHeaderName } from "./names.ts";
import { type GivenFields, OutgoingMessage } from "./outgoing.ts";
import { Body, bodyLength, Parser, parseError } from "./parser.ts";

interface Options extends Omit<PlaceOptions, "path"> {
  readonly protocol?: string;
  readonly hostname?: string;
  readonly socketPath?: string;
  readonly method?: string;
  readonly path?: string;
  readonly headers?: GivenFields;
  readonly auth?: string;
  readonly agent?: Agent | false;
  readonly signal?: AbortSignal;
  readonly createConnection?: (place: PlaceOptions) => Socket;
}

function readOptions(values: readonly unknown[]): Options {
  const parts = values.map((value) => (typeof value === "string" ? new URL(value) : value));
  return Object.assign(
    {},
    ...parts.map((part) =>
      isUrl(part) && "searchParams" in part
        ? urlToHttpOptions(part)
        : typeof part === "object"
          ? part
          : {},
    ),
  );
}

export class ClientRequest extends OutgoingMessage {
  readonly protocol = "http:";
  readonly method: string;
  readonly host: string;
  path: string;
  aborted = false;
  res: IncomingMessage | null = null;
  /** A connection that is used again has the context of an earlier request. */
  readonly #context = currentContext();
  readonly #agent: Agent;
  readonly #place: PlaceOptions;
  readonly #parser = new Parser({
    takeHead: (line, fields) => this.#takeHead(line, fields),
    takeBody: (bytes) => this.res?.receive(bytes),
    takeEnd: (trailers) => this.#takeEnd(trailers),
  });
  /** What was written before there was a connection. */
  #unsent: [Uint8Array, Written][] | undefined = [];
  #unsentSize = 0;
  #timeout: number | undefined;
  #error: Error | undefined;
  #detach: (() => void) | undefined;
  #isClosed = false;

  constructor(...values: unknown[]) {
    super();
    const options = readOptions(values);
    const { protocol, agent, auth, signal, createConnection } = options;
    if (protocol && protocol !== "http:")
      throw typeFailure(
        "ERR_INVALID_PROTOCOL",
        `Protocol "${protocol}" not supported. Expected "http:"`,
      );
    this.path = options.path || "/";
    if (/[^\x21-\xff]/.test(this.path))
      throw typeFailure("ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
    this.method = (options.method || "GET").toUpperCase();
    validateHeaderName(this.method, "Method");
    this.host = options.hostname || options.host || "localhost";
    const port = Number(options.port || 80);
    this.#place = { host: this.host, port, path: options.socketPath };
    this.#agent =
      agent === false || (createConnection && !agent) ? new Agent() : (agent ?? globalAgent);
    if (createConnection && !agent)
      this.#agent.createConnection = (place): Socket => createConnection({ ...options, ...place });
    this.#timeout = options.timeout;
    this.shouldKeepAlive = this.#agent.keepAlive;
    this.setFields(options.headers);
    const host = this.host.includes(":") ? `[${this.host}]` : this.host;
    if (!this.hasHeader("host")) this.setHeader("Host", port === 80 ? host : `${host}:${port}`);
    if (auth && !this.hasHeader("authorization"))
      this.setHeader("Authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
    const callback = values.at(-1);
    if (typeof callback === "function") this.once("response", callback as Written);
    const abort = (): unknown => this.destroy(abortError(signal));
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    this.once("close", () => signal?.removeEventListener("abort", abort));
    this.#agent.acquire(this.#place, (socket) =>
      inContext(this.#context, () => this.#attach(socket)),
    );
    if (this.hasHeader("expect")) this.flushHeaders();
  }

  _implicitHeader(): void {
    const isBare = /^(GET|HEAD|DELETE|OPTIONS|TRACE|CONNECT)$/.test(this.method);
    this.hasBody = !(isBare && (this.knownLength === 0 || this.method === "CONNECT"));
    this.composeHead(`${this.method} ${this.path} HTTP/1.1`, "", "", true);
  }

  override setTimeout(milliseconds: number, callback?: () => void): this {
    this.#timeout = milliseconds;
    return super.setTimeout(milliseconds, callback);
  }

  setNoDelay(isOn?: boolean): void {
    this.socket?.setNoDelay(isOn);
  }

  setSocketKeepAlive(isOn?: boolean): void {
    this.socket?.setKeepAlive(isOn);
  }

  override destroy(error?: Error): this {
    this.#error ??= error;
    return this.#isClosed ? this : super.destroy(error);
  }

  abort(): void {
    if (!this.aborted) process.nextTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }

  protected transmit(bytes: Uint8Array, done: Written): number {
    if (this.#unsent === undefined) {
      if (!this.#isClosed) this.socket?.channel?.write(bytes, done);
      return this.socket?.channel?.backlog ?? 0;
    }
    this.#unsent.push([bytes, done]);
    this.#unsentSize += bytes.length;
    return this.#unsentSize;
  }

  protected afterFinish(): void {
    if (this.res?.complete) this.#letGo();
  }

  #attach(socket: Socket): void {
    const fail = (error: Error): void => {
      this.#error = error;
    };
    const close = (): void => inContext(this.#context, () => this.#close());
    const timeOut = (): unknown => [this.emit("timeout"), this.res?.emit("timeout")];
    socket.on("error", fail).on("close", close).on("timeout", timeOut);
    this.#detach = (): unknown =>
      socket.off("error", fail).off("close", close).off("timeout", timeOut);
    this.socket = socket;
    if (this.destroyed) socket.destroy();
    if (this.#timeout) socket.setTimeout(this.#timeout);
    this.emit("socket", socket);
    if (socket.channel === undefined) socket.once("connect", () => this.#start(socket));
    else this.#start(socket);
  }

  #start(socket: Socket): void {
    const unsent = this.#unsent ?? [];
    this.#unsent = undefined;
    if (socket.channel)
      socket.channel.receiver = {
        receive: (bytes) => inContext(this.#context, () => this.#receive(bytes)),
        fail: socket.receiver.fail,
      };
    for (const [bytes, done] of unsent) this.transmit(bytes, done);
  }

  #receive(bytes: Buffer | null): void {
    try {
      if (bytes !== null) this.#parser.push(bytes);
      else if (!this.#parser.close()) this.socket?.destroy();
    } catch (error) {
      if (!`${(error as { code?: unknown } | null)?.code}`.startsWith("HPE_")) throw error;
      this.socket?.destroy(error as Error);
    }
  }

  #takeHead(line: string, fields: string[]): number {
    const [, version, status, message = ""] =
      /^HTTP\/(1\.[01]) (\d{3})(?: (.*))?$/.exec(line) ?? [];
    if (status === undefined) throw parseError("INVALID_CONSTANT", "Expected HTTP/");
    const response = new IncomingMessage(this.socket as Socket).begin(version, fields);
    const code = Number(status);
    response.statusCode = code;
    response.statusMessage = message;
    if (code === 100) this.emit("continue");
    if (code < 200 && code !== 101) return 0;
    this.res = Object.assign(response, { req: this });
    if (code === 101 || this.method === "CONNECT") return 0;
    const length =
      this.method === "HEAD" || code === 204 || code === 304
        ? 0
        : bodyLength(response.headers, Body.UntilClose);
    this.shouldKeepAlive &&= response.keepsAlive && length !== Body.UntilClose;
    if (!this.emit("response", response)) response.resume();
    return length;
  }

  #takeEnd(trailers: string[]): void {
    const { res, socket } = this;
    if (res === null || socket === null) {
      this.#parser.resume();
      return;
    }
    res.finish(trailers);
    if (res.statusCode === 101 || this.method === "CONNECT") {
      this.#detach?.();
      if (socket.channel) socket.channel.receiver = socket.receiver;
      if (
        !this.emit(
          res.statusCode === 101 ? "upgrade" : "connect",
          res,
          socket,
          this.#parser.takeRest(),
        )
      )
        socket.destroy();
      this.#close();
    } else if (this.writableFinished || !this.shouldKeepAlive) this.#letGo();
  }

  #letGo(): void {
    const { socket } = this;
    if (socket === null || this.#isClosed) return;
    if (!this.shouldKeepAlive || this.#parser.backlog > 0) {
      socket.destroy();
      return;
    }
    this.#detach?.();
    this.#isClosed = true;
    this.#agent.release(this.#place, socket);
    setImmediate(() => this.#close());
  }

  #close(): void {
    this.#isClosed = true;
    this.destroyed = true;
    const error =
      this.#error ?? (this.res === null ? failure("ECONNRESET", "socket hang up") : undefined);
    if (error !== undefined) this.emit("error", error);
    this.res?.abort();
    this.emit("close");
  }
}
