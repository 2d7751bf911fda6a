/** `node:net`. */
import { isIP } from "./internal/ip.ts";
import { readArguments } from "./internal/net/addresses.ts";
import { Server } from "./internal/net/server.ts";
import { Socket } from "./internal/net/socket.ts";

export { connect as createConnection, isIP, Server, Socket };

export function connect(...values: unknown[]): Socket {
  return new Socket({ allowHalfOpen: readArguments(values)[0].allowHalfOpen }).connect(...values);
}

export function createServer(...values: ConstructorParameters<typeof Server>): Server {
  return new Server(...values);
}

export function isIPv4(text: unknown): boolean {
  return isIP(text) === 4;
}

export function isIPv6(text: unknown): boolean {
  return isIP(text) === 6;
}
