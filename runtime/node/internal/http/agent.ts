/** Gives requests their connections, and keeps those that can be used again. */
import EventEmitter from "../../events.ts";
import type { PlaceOptions } from "../net/addresses.ts";
import { Socket } from "../net/socket.ts";

interface Waiting {
  readonly place: PlaceOptions;
  readonly take: (socket: Socket) => void;
}

interface Pool {
  readonly free: Set<Socket>;
  readonly busy: Set<Socket>;
  readonly waiting: Waiting[];
}

/** Less than servers commonly wait, so that one seldom closes a connection as it is taken. */
const IDLE_MILLISECONDS = 4000;

export class Agent extends EventEmitter {
  readonly protocol = "http:";
  readonly defaultPort = 80;
  keepAlive: boolean;
  maxSockets: number;
  readonly #pools = new Map<string, Pool>();

  constructor(readonly options: { keepAlive?: boolean; maxSockets?: number } = {}) {
    super();
    this.keepAlive = options.keepAlive ?? false;
    this.maxSockets = options.maxSockets || Number.POSITIVE_INFINITY;
  }

  createConnection(place: PlaceOptions): Socket {
    return new Socket().connect(place).setNoDelay();
  }

  acquire(place: PlaceOptions, take: (socket: Socket) => void): void {
    const pool = this.#poolOf(place);
    pool.waiting.push({ place, take });
    process.nextTick(() => this.#serve(pool));
  }

  release(place: PlaceOptions, socket: Socket): void {
    const pool = this.#poolOf(place);
    const drop = (): unknown => socket.destroy();
    pool.busy.delete(socket);
    pool.free.add(socket);
    if (socket.channel) socket.channel.receiver = { receive: drop, fail: drop };
    socket.unref().setTimeout(IDLE_MILLISECONDS, drop);
    this.#serve(pool);
  }

  destroy(): void {
    for (const { free, busy } of this.#pools.values())
      for (const socket of [...free, ...busy]) socket.destroy();
  }

  #poolOf({ host, port, path }: PlaceOptions): Pool {
    const name = path ?? `${host}:${port}`;
    const pool = this.#pools.get(name) ?? { free: new Set(), busy: new Set(), waiting: [] };
    this.#pools.set(name, pool);
    return pool;
  }

  #serve(pool: Pool): void {
    const next = pool.busy.size < this.maxSockets ? pool.waiting.shift() : undefined;
    if (next === undefined) return;
    const kept = [...pool.free].findLast((socket) => !socket.destroyed);
    const socket =
      kept?.ref().setTimeout(0).removeAllListeners("timeout") ?? this.createConnection(next.place);
    if (kept === undefined) {
      socket.once("close", () => {
        pool.free.delete(socket);
        pool.busy.delete(socket);
        this.#serve(pool);
      });
    }
    pool.free.delete(socket);
    pool.busy.add(socket);
    next.take(socket);
  }
}

export const globalAgent = new Agent({ keepAlive: true });
