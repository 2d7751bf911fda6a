// Serves notes over HTTP: GET, PUT and DELETE of /notes/NAME.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface Notes {
  get(name: string): Uint8Array | undefined;
  put(name: string, body: Uint8Array): void;
  delete(name: string): boolean;
}

const ROUTE = /^\/notes\/([\w.-]{1,200})$/;
const LARGEST_NOTE = 1 << 20;

function reply(response: ServerResponse, status: number, body?: Uint8Array): void {
  response.statusCode = status;
  if (body !== undefined) response.setHeader("Content-Type", "application/octet-stream");
  response.end(body);
}

/** A fault in the store fails one request, and not the service. */
function guarded(response: ServerResponse, answer: () => void): void {
  try {
    answer();
  } catch (error) {
    console.error(String(error));
    reply(response, 500);
  }
}

function receive(
  request: IncomingMessage,
  response: ServerResponse,
  save: (body: Buffer) => void,
): void {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= LARGEST_NOTE) chunks.push(chunk);
  });
  request.on("end", () =>
    guarded(response, () => {
      if (size <= LARGEST_NOTE) save(Buffer.concat(chunks));
      reply(response, size <= LARGEST_NOTE ? 204 : 413);
    }),
  );
}

function route(notes: Notes, request: IncomingMessage, response: ServerResponse): void {
  const name = ROUTE.exec(request.url ?? "")?.[1];
  if (name === undefined) {
    reply(response, 404);
  } else if (request.method === "GET") {
    const body = notes.get(name);
    reply(response, body === undefined ? 404 : 200, body);
  } else if (request.method === "PUT") {
    receive(request, response, (body) => notes.put(name, body));
  } else if (request.method === "DELETE") {
    reply(response, notes.delete(name) ? 204 : 404);
  } else {
    reply(response, 405);
  }
}

export function serve(notes: Notes, port: number): void {
  const server = createServer((request, response) =>
    guarded(response, () => route(notes, request, response)),
  );
  server.listen(port, "127.0.0.1", () => {
    console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  });
}
