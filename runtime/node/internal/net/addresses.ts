/** Socket addresses as Linux lays them out, and the names of hosts. */
import { coded } from "../errors.ts";
import { CLOSE_ON_EXEC, constants } from "../fs/constants.ts";
import { formatIPv6, isIP, parseIPv4, parseIPv6 } from "../ip.ts";
import { linux, toCString } from "../system.ts";
import { type SystemError, systemError } from "../system-errors.ts";

declare function nativeLookUpHost(
  host: Uint8Array,
  hints: Int32Array,
  addresses: Uint8Array,
  most: number,
): number;

export enum Family {
  Local = 1,
  IPv4 = 2,
  IPv6 = 10,
}

/** `address` is a path if there is no port. */
export interface Place {
  readonly address: string;
  readonly port?: number;
}

export interface AddressInfo extends Place {
  readonly family: string;
  readonly port: number;
}

const STREAM = 1;
export const SOCKET_FLAGS = CLOSE_ON_EXEC | constants.O_NONBLOCK;
const ADDRESS_ROOM = 32;
const MOST_ADDRESSES = 16;
const TRY_AGAIN = -3;

function familyOf({ address, port }: Place): Family {
  return port === undefined ? Family.Local : address.includes(":") ? Family.IPv6 : Family.IPv4;
}

export function openSocket(place: Place): number {
  return linux("socket", familyOf(place), STREAM | SOCKET_FLAGS, 0);
}

export function setOption(socket: number, level: number, option: number, value: number): void {
  linux("setsockopt", socket, level, option, Int32Array.of(value), 4);
}

export function callWithPlace(name: "bind" | "connect", socket: number, place: Place): number {
  const family = familyOf(place);
  const bytes = Buffer.alloc(family === Family.Local ? 2 + Buffer.byteLength(place.address) : 28);
  bytes[0] = family;
  if (family === Family.Local) bytes.write(place.address, 2);
  else bytes.writeUInt16BE(place.port ?? 0, 2);
  if (family === Family.IPv4) bytes.set(parseIPv4(place.address) ?? [], 4);
  if (family === Family.IPv6)
    for (const [index, group] of (parseIPv6(place.address) ?? []).entries())
      bytes.writeUInt16BE(group, 8 + 2 * index);
  return linux(name, socket, bytes, bytes.length);
}

function decode(bytes: Buffer): AddressInfo | undefined {
  const port = bytes.readUInt16BE(2);
  if (bytes[0] === Family.IPv4)
    return { address: bytes.subarray(4, 8).join("."), family: "IPv4", port };
  if (bytes[0] !== Family.IPv6) return undefined;
  const text = formatIPv6(
    Array.from({ length: 8 }, (_, index) => bytes.readUInt16BE(8 + 2 * index)),
  );
  const isMapped = /^::ffff:\w+:\w+$/.test(text);
  return {
    address: isMapped ? `::ffff:${bytes.subarray(20, 24).join(".")}` : text,
    family: "IPv6",
    port,
  };
}

export function addressOf(
  end: "getsockname" | "getpeername",
  socket: number,
): AddressInfo | undefined {
  const bytes = Buffer.alloc(ADDRESS_ROOM);
  return linux(end, socket, bytes, Int32Array.of(ADDRESS_ROOM)) < 0 ? undefined : decode(bytes);
}

/** The program waits for the answer. */
export function lookUpHost(hostname: string): string[] {
  if (isIP(hostname) !== 0) return [hostname];
  const found = Buffer.alloc(ADDRESS_ROOM * MOST_ADDRESSES);
  const hints = new Int32Array(12);
  hints[2] = STREAM;
  const count = nativeLookUpHost(toCString(hostname), hints, found, MOST_ADDRESSES);
  if (count > 0)
    return Array.from(
      { length: count },
      (_, index) => decode(found.subarray(index * ADDRESS_ROOM))?.address ?? "",
    );
  throw hostError(count === TRY_AGAIN ? "EAI_AGAIN" : "ENOTFOUND", hostname);
}

export function hostError(code: string, hostname: string): Error {
  return Object.assign(coded(new Error(`getaddrinfo ${code} ${hostname}`), code), {
    syscall: "getaddrinfo",
    hostname,
  });
}

export function placeError(
  errno: number,
  syscall: "connect" | "listen",
  { address, port }: Place,
): SystemError {
  const place = port ? `${address}:${port}` : address;
  const error = systemError(
    errno,
    syscall,
    (code, text) => `${syscall} ${code}${syscall === "listen" ? `: ${text}` : ""} ${place}`,
  );
  error.address = address;
  if (port) error.port = port;
  return error;
}

export interface PlaceOptions {
  readonly port?: number | string | null;
  readonly host?: string | null;
  readonly path?: string;
  readonly backlog?: number;
  readonly timeout?: number;
  readonly allowHalfOpen?: boolean;
}

/** From `(options)`, `(path)` or `(port, host)`, with any callback last. */
export function readArguments(
  values: readonly unknown[],
): [PlaceOptions, (() => void) | undefined] {
  const [first, host] = values;
  const last = values.at(-1);
  const callback = typeof last === "function" ? (last as () => void) : undefined;
  if (typeof first === "object" && first !== null) return [first, callback];
  if (typeof first === "string" && Number.isNaN(Number(first))) return [{ path: first }, callback];
  return [
    {
      port: first === callback ? 0 : (first as number),
      host: typeof host === "string" ? host : undefined,
    },
    callback,
  ];
}

export function portOf({ port }: PlaceOptions): number {
  const number = Number(port ?? 0);
  if (number === (number & 0xffff)) return number;
  throw coded(
    new RangeError(`options.port should be >= 0 and < 65536. Received ${port}.`),
    "ERR_SOCKET_BAD_PORT",
  );
}
