/** `node:http`. */
import { ClientRequest } from "./internal/http/client.ts" with {
  when: "request get ClientRequest",
};
import { Server } from "./internal/http/server.ts" with { when: "createServer Server" };

export { Agent, globalAgent } from "./internal/http/agent.ts";
export { IncomingMessage } from "./internal/http/incoming.ts";
export {
  METHODS,
  STATUS_CODES,
  validateHeaderName,
  validateHeaderValue,
} from "./internal/http/names.ts";
export { OutgoingMessage } from "./internal/http/outgoing.ts";
export { maxHeaderSize } from "./internal/http/parser.ts";
export { ServerResponse } from "./internal/http/response.ts";
export { ClientRequest, Server };

export function createServer(...values: ConstructorParameters<typeof Server>): Server {
  return new Server(...values);
}

export function request(...values: unknown[]): ClientRequest {
  return new ClientRequest(...values);
}

export function get(...values: unknown[]): ClientRequest {
  return request(...values).end();
}
