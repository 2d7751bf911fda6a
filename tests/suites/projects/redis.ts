// Redis with its own jemalloc and Lua, and the units of its tests but for the long ones on
// replication and clusters.

import { words } from "../../../bench/execute.ts";
import { type Project, partsNamed } from "./project.ts";

const TYPES = "string incr list list-2 list-3 set zset hash stream stream-cgroups";

const UNITS = `
  acl acl-v2 aofrw auth bitfield bitops dump expire functions geo hyperloglog info info-command
  introspection introspection-2 keyspace latency-monitor lazyfree limits maxmemory memefficiency multi
  other pause protocol pubsub pubsubshard querybuf quit scan scripting shutdown slowlog sort tracking
  wait`;

const INTEGRATION = `
  aof-multi-part block-repl convert-ziplist-hash-on-load convert-ziplist-zset-on-load
  convert-zipmap-hash-on-load corrupt-dump dismiss-mem logging rdb redis-cli replication-2`;

/** These point the server at an address where the tests have started nothing. */
const LEFT_OUT = [
  "allow-stale shebang flag",
  "FUNCTION can processes create, delete and flush commands in AOF",
  "FUNCTION - allow stale",
  "MIGRATE with multiple keys must have empty key arg",
  "MULTI / EXEC with REPLICAOF",
  "exec with read commands and stale replica state change",
];

/** These take minutes, and on a busy machine some fail with gcc too, which spoils the next. */
const UNSTEADY = "Active defrag";

const inFolder = (folder: string, names: string): string[] =>
  words(names).map((name) => `${folder}/${name}`);

export const redis: Project = {
  input: "redis",
  // A Debian patch asks if `USE_SYSTEM_JEMALLOC == yes`, which holds while neither is defined.
  steps: ["make CC=cc REDIS_CFLAGS=-DUSE_SYSTEM_JEMALLOC=1"],
  parts: () =>
    partsNamed(
      [
        ...inFolder("unit/type", TYPES),
        ...inFolder("unit", UNITS),
        ...inFolder("integration", INTEGRATION),
      ],
      (unit) =>
        `TERM=dumb ./runtest --clients 1 --durable --no-latency --single ${unit} ` +
        [...LEFT_OUT, UNSTEADY].map((test) => `--skiptest '/^${test}'`).join(" "),
    ),
  passed: /^\[ok\]: /,
  failed: /^\[err\]: (.*) in tests/,
};
