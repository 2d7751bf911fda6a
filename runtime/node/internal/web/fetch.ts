/** `fetch`, over plain HTTP. */
import { unsupported } from "../errors.ts";
import { ClientRequest } from "../http/client.ts";
import type { IncomingMessage } from "../http/incoming.ts";
import type { Headers } from "./headers.ts";
import { Request, type RequestOptions, Response } from "./messages.ts";

const MOST_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];

function failed(cause: unknown): TypeError {
  return new TypeError("fetch failed", { cause });
}

function send(
  url: URL,
  method: string,
  headers: Headers,
  body: Uint8Array | undefined,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    if (url.protocol !== "http:")
      throw failed(url.protocol === "https:" ? unsupported("TLS") : new Error("unknown scheme"));
    const fields = { accept: "*/*", "user-agent": "node", ...Object.fromEntries(headers) };
    const request = new ClientRequest(url, { method, headers: fields, signal }, resolve);
    request
      .on("error", (error) => reject(signal.aborted ? signal.reason : failed(error)))
      .end(body);
  });
}

async function* bodyOf(message: IncomingMessage, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* message;
  } catch (cause) {
    throw signal.aborted ? signal.reason : new TypeError("terminated", { cause });
  }
}

export async function fetch(input: unknown, options?: RequestOptions): Promise<Response> {
  const request = new Request(input, options);
  const { headers, signal, redirect } = request;
  let { method } = request;
  let url = new URL(request.url);
  let body = request.body === null ? undefined : await request.bytes();
  for (let count = 0; count <= MOST_REDIRECTS; count++) {
    const message = await send(url, method, headers, body, signal);
    const status = message.statusCode ?? 0;
    const { location } = message.headers;
    if (!REDIRECTS.includes(status) || location === undefined || redirect === "manual") {
      const fields = message.rawHeaders.flatMap((name, index, all) =>
        index % 2 === 0 ? [[name, all[index + 1]]] : [],
      );
      const isEmpty = method === "HEAD" || status === 204 || status === 304;
      const response = new Response(isEmpty ? null : bodyOf(message, signal), {
        status,
        statusText: message.statusMessage ?? "",
        headers: fields,
      });
      return Object.assign(response, {
        url: url.href.replace(/#.*/, ""),
        type: "basic",
        redirected: count > 0,
      });
    }
    message.resume();
    if (redirect === "error") throw failed(new Error("unexpected redirect"));
    const next = new URL(`${location}`, url);
    if (next.origin !== url.origin)
      for (const name of ["authorization", "proxy-authorization", "cookie", "host"])
        headers.delete(name);
    if (status === 303 ? method !== "HEAD" : status < 303 && method === "POST") {
      [method, body] = ["GET", undefined];
      for (const name of ["content-type", "content-length"]) headers.delete(name);
    }
    url = next;
  }
  throw failed(new Error("redirect count exceeded"));
}
