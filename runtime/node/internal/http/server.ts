/** An HTTP server. The requests of one connection are answered one at a time. */
import type { Receiver } from "../net/channel.ts";
import { Server as NetServer } from "../net/server.ts";
import type { Socket } from "../net/socket.ts";
import { IncomingMessage } from "./incoming.ts";
import { listsWord, METHODS, STATUS_CODES } from "./names.ts";
import { bodyLength, type Listener, maxHeaderSize, Parser, parseError } from "./parser.ts";
import { type Exchange, ServerResponse } from "./response.ts";

type Handler = (request: IncomingMessage, response: ServerResponse) => void;

interface Options {
  readonly headersTimeout?: number;
  readonly requestTimeout?: number;
  readonly keepAliveTimeout?: number;
  readonly connectionsCheckingInterval?: number;
}

const CHECKING_INTERVAL = 1000;

export class Server extends NetServer {
  headersTimeout: number;
  requestTimeout: number;
  keepAliveTimeout: number;
  timeout = 0;
  readonly #connections = new Set<Connection>();
  #checker: NodeJS.Timeout | undefined;

  constructor(first?: Options | Handler, second?: Handler) {
    super({ allowHalfOpen: true, noDelay: true });
    const [options, handler] = typeof first === "function" ? [{}, first] : [first ?? {}, second];
    this.requestTimeout = options.requestTimeout ?? 300_000;
    this.headersTimeout = options.headersTimeout ?? Math.min(60_000, this.requestTimeout);
    this.keepAliveTimeout = options.keepAliveTimeout ?? 5000;
    if (handler) this.on("request", handler);
    this.on("connection", (socket) => new Connection(this, socket, this.#connections));
    this.on("listening", () => {
      const check = (): void => {
        for (const connection of this.#connections) connection.checkTime();
      };
      this.#checker = setInterval(
        check,
        options.connectionsCheckingInterval ?? CHECKING_INTERVAL,
      ).unref();
    });
    this.on("close", () => clearInterval(this.#checker));
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    this.timeout = milliseconds;
    return callback ? this.on("timeout", callback) : this;
  }

  override close(callback?: (error?: Error) => void): this {
    this.closeIdleConnections();
    return super.close(callback);
  }

  closeIdleConnections(): void {
    for (const { parser, socket } of this.#connections) if (parser.isIdle) socket.destroy();
  }

  closeAllConnections(): void {
    for (const { socket } of this.#connections) socket.destroy();
  }
}

class Connection implements Receiver, Listener, Exchange {
  readonly parser = new Parser(this);
  private request: IncomingMessage | undefined = undefined;
  /** Undefined once it has been sent. */
  private response: ServerResponse | undefined = undefined;
  private hasServed = false;
  private isUpgrade = false;
  /** When the present request began, or the last one ended. */
  private since = performance.now();

  constructor(
    private readonly server: Server,
    readonly socket: Socket,
    private readonly all: Set<Connection>,
  ) {
    all.add(this);
    if (socket.channel) socket.channel.receiver = this;
    if (server.timeout > 0) socket.setTimeout(server.timeout);
    socket.on("timeout", () => {
      const told = [this.request, this.response, server].map((emitter) =>
        emitter?.emit("timeout", socket),
      );
      if (!told.includes(true) && !this.isUpgrade) socket.destroy();
    });
    socket.on("error", (error) => this.isUpgrade || server.emit("clientError", error, socket));
    socket.on("close", () => {
      all.delete(this);
      this.request?.abort();
      this.closeResponse();
    });
  }

  get keepAliveSeconds(): number {
    return Math.floor(this.server.keepAliveTimeout / 1000);
  }

  receive(bytes: Buffer | null): void {
    const { parser, socket } = this;
    if (bytes === null) {
      if (parser.isIdle || parser.isWaiting) socket.destroySoon();
      else this.refuse(parseError("INVALID_EOF_STATE", "Invalid EOF state"), 400);
      return;
    }
    if (parser.isIdle) this.since = performance.now();
    this.parse(bytes);
    // Requests that are sent ahead wait in the kernel.
    if (parser.isWaiting && parser.backlog > maxHeaderSize && !this.isUpgrade)
      socket.channel?.setReading(false);
  }

  fail(error: Error): void {
    this.socket.destroy(error);
  }

  takeHead(line: string, fields: string[]): number {
    const [, method, url, version] =
      /^([A-Z-]+) ([!-~\x80-\xff]+) HTTP\/(1\.[01])$/.exec(line) ?? [];
    if (!METHODS.includes(method)) throw parseError("INVALID_METHOD", "Invalid method encountered");
    const { server } = this;
    const request = new IncomingMessage(this.socket).begin(version, fields);
    const { headers } = request;
    request.method = method;
    request.url = url;
    const length = bodyLength(headers, 0);
    this.request = request;
    const asksUpgrade = headers.upgrade !== undefined && listsWord(headers.connection, "upgrade");
    this.isUpgrade = method === "CONNECT" || (asksUpgrade && server.listenerCount("upgrade") > 0);
    if (this.isUpgrade) return 0;
    const response = new ServerResponse(request, this);
    response.shouldKeepAlive = request.keepsAlive;
    this.response = response;
    const expectsLeave = listsWord(headers.expect, "100-continue");
    if (headers.host === undefined && version === "1.1")
      response.writeHead(400, { Connection: "close" }).end();
    else if (!expectsLeave || !server.emit("checkContinue", request, response)) {
      if (expectsLeave) response.writeContinue();
      server.emit("request", request, response);
    }
    return length;
  }

  takeBody(bytes: Buffer): void {
    this.request?.receive(bytes);
  }

  takeEnd(trailers: string[]): void {
    const { request, socket } = this;
    request?.finish(trailers);
    if (!this.isUpgrade) {
      if (this.response === undefined) this.goOn();
      return;
    }
    this.all.delete(this);
    if (socket.channel) socket.channel.receiver = socket.receiver;
    if (
      !this.server.emit(
        request?.method === "CONNECT" ? "connect" : "upgrade",
        request,
        socket,
        this.parser.takeRest(),
      )
    )
      socket.destroy();
  }

  finishResponse(response: ServerResponse): void {
    const { req } = response;
    if (!req.isConsumed && req.readableFlowing === null) req.resume();
    this.closeResponse();
    if (!response.shouldKeepAlive) this.socket.destroySoon();
    else if (req.complete) this.goOn();
  }

  checkTime(): void {
    const { server, parser } = this;
    const elapsed = performance.now() - this.since;
    const isPast = (limit: number): boolean => limit > 0 && elapsed > limit;
    if (parser.isWaiting) return;
    if (parser.isIdle && this.hasServed) {
      if (isPast(server.keepAliveTimeout)) this.socket.destroy();
    } else if (
      isPast(server.requestTimeout) ||
      (this.request === undefined && isPast(server.headersTimeout))
    ) {
      this.refuse(
        Object.assign(new Error("Request timeout"), { code: "ERR_HTTP_REQUEST_TIMEOUT" }),
        408,
      );
    }
  }

  private closeResponse(): void {
    const { response } = this;
    if (response === undefined) return;
    this.response = undefined;
    response.destroyed = true;
    response.emit("close");
  }

  private goOn(): void {
    if (!this.socket.writable) return;
    this.request = undefined;
    this.hasServed = true;
    this.since = performance.now();
    this.socket.channel?.setReading(true);
    this.parse(undefined);
    if (!this.server.listening && this.parser.isIdle) this.socket.destroySoon();
  }

  private parse(bytes: Buffer | undefined): void {
    try {
      if (bytes === undefined) this.parser.resume();
      else this.parser.push(bytes);
    } catch (error) {
      const code = (error as { code?: unknown } | null)?.code;
      if (typeof code !== "string" || !code.startsWith("HPE_")) throw error;
      this.refuse(error as Error, code === "HPE_HEADER_OVERFLOW" ? 431 : 400);
    }
  }

  private refuse(error: Error, status: number): void {
    const { socket } = this;
    socket.channel?.setReading(false);
    this.all.delete(this);
    if (this.server.emit("clientError", error, socket)) return;
    if (!this.response?.headersSent)
      socket.channel?.write(
        Buffer.from(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`),
      );
    socket.destroy();
  }
}
