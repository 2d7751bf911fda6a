/** `Request` and `Response`. */
import { buffer } from "../../stream/consumers.ts";
import { Blob } from "./blob.ts";
import { type Chunks, chunksOf, streamOf } from "./chunks.ts";
import { decodeForm, encodeForm, FormData } from "./form-data.ts" with { when: "[fF]ormData" };
import { Headers } from "./headers.ts";

export interface RequestOptions {
  readonly method?: string;
  readonly headers?: object;
  readonly body?: unknown;
  readonly signal?: AbortSignal | null;
  readonly redirect?: string;
}

interface ResponseOptions {
  readonly status?: number;
  readonly statusText?: string;
  readonly headers?: object;
}

class Message {
  readonly headers: Headers;
  #chunks: Chunks | null = null;
  bodyUsed = false;

  constructor(given: unknown, headers: object | undefined) {
    this.headers = new Headers(headers);
    const body = given instanceof FormData ? encodeForm(given) : given;
    if (body === undefined || body === null) return;
    if (typeof body === "object" && Symbol.asyncIterator in body) {
      this.#chunks = body as Chunks;
      return;
    }
    const blob = new Blob([body]);
    this.#chunks = chunksOf(() => blob.bytes());
    let type = "text/plain;charset=UTF-8";
    if (body instanceof Blob) type = body.type;
    else if (body instanceof URLSearchParams)
      type = "application/x-www-form-urlencoded;charset=UTF-8";
    else if (body instanceof ArrayBuffer || ArrayBuffer.isView(body)) type = "";
    if (type !== "" && !this.headers.has("content-type")) this.headers.set("content-type", type);
  }

  get body(): Chunks | null {
    this.#chunks &&= streamOf(this.#chunks);
    return this.#chunks;
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    if (this.bodyUsed) throw new TypeError("Body is unusable: Body has already been read");
    this.bodyUsed = this.#chunks !== null;
    return new Uint8Array(this.#chunks === null ? [] : await buffer(this.#chunks));
  }

  async formData(): Promise<FormData> {
    return decodeForm(await this.bytes(), this.headers.get("content-type") ?? "");
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  async blob(): Promise<Blob> {
    return new Blob([await this.bytes()], { type: this.headers.get("content-type") ?? "" });
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(await this.bytes());
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  /** Gives a second body with the same bytes. */
  protected shareBody(): Chunks | null {
    const body = this.#chunks;
    if (this.bodyUsed) throw new TypeError("Response.clone: Body has already been consumed.");
    if (body === null) return null;
    let whole: Promise<Uint8Array> | undefined;
    const read = (): Promise<Uint8Array> => {
      whole ??= buffer(body);
      return whole;
    };
    this.#chunks = chunksOf(read);
    return chunksOf(read);
  }
}

export class Request extends Message {
  readonly url: string;
  readonly method: string;
  readonly signal: AbortSignal;
  readonly redirect: string;

  constructor(input: unknown, options: RequestOptions = {}) {
    const old = input instanceof Request ? input : undefined;
    super(options.body ?? old?.body, options.headers ?? old?.headers);
    const url = old?.url ?? `${input}`;
    if (!URL.canParse(url)) throw new TypeError(`Failed to parse URL from ${url}`);
    this.url = new URL(url).href;
    this.method = (options.method ?? old?.method ?? "GET").replace(
      /^(get|head|post|put|delete|options)$/i,
      (name) => name.toUpperCase(),
    );
    this.signal = options.signal ?? old?.signal ?? new AbortController().signal;
    this.redirect = options.redirect ?? old?.redirect ?? "follow";
    if (this.body !== null && /^(GET|HEAD)$/.test(this.method))
      throw new TypeError("Request with GET/HEAD method cannot have body.");
  }

  clone(): Request {
    return new Request(this, { body: this.shareBody() });
  }
}

export class Response extends Message {
  readonly status: number;
  readonly statusText: string;
  readonly ok: boolean;
  url = "";
  type = "default";
  redirected = false;

  constructor(body?: unknown, { status = 200, statusText = "", headers }: ResponseOptions = {}) {
    super(body, headers);
    this.status = status;
    this.statusText = statusText;
    this.ok = status >= 200 && status < 300;
  }

  static json(value: unknown, options?: ResponseOptions): Response {
    return new Response(new Blob([JSON.stringify(value)], { type: "application/json" }), options);
  }

  static error(): Response {
    return Object.assign(new Response(null, { status: 0 }), { type: "error" });
  }

  static redirect(url: unknown, status = 302): Response {
    return new Response(null, { status, headers: { location: new URL(`${url}`).href } });
  }

  clone(): Response {
    const { url, type, redirected } = this;
    return Object.assign(new Response(this.shareBody(), this), { url, type, redirected });
  }
}
