// Imported C: the cost of a trivial call, and the notes service of examples/ beside Node.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { inScratchFolder, measure, mustExecute } from "../execute.ts";
import { bestTimes, formatFigure, type Options, printRatios, printTable } from "../section.ts";
import { QUERN } from "../targets.ts";

const EXAMPLE = join(import.meta.dirname, "../../examples/notes-service");
const CONNECTIONS = 16;
const NOTES = 1000;
/** Of every so many requests, one stores a note. */
const WRITE_PERIOD = 10;
const ROUND = 50_000;
const ROUNDS_FOR_MEMORY = 20;
const CALLS = 200_000_000;

const LOOP = `let state = 1;
for (let index = 0; index < ${CALLS}; index++) state = blend(state, index);
console.log(state);
`;
const CALL_FILES = {
  "blend.c": "int blend(int state, int index) { return (state >> 1) ^ index; }\n",
  "in-c.ts": `import { blend } from "./blend.c";\n${LOOP}`,
  "in-script.ts": `function blend(state: number, index: number) { return (state >> 1) ^ index; }\n${LOOP}`,
};

/** Not every Node has SQLite, so it runs the same server on a Map, which does less work. */
const PEER = `import { serve } from "./server.ts";
const notes = new Map();
const put = (name, body) => void notes.set(name, body);
serve({ get: (name) => notes.get(name), put, delete: (name) => notes.delete(name) }, 0);
`;

function requestAt(number: number): string {
  const target = `/notes/${Math.floor(number / WRITE_PERIOD) % NOTES} HTTP/1.1\r\nHost: localhost\r\n`;
  if (number % WRITE_PERIOD !== 0) return `GET ${target}\r\n`;
  const body = `note ${number}`.padEnd(100, ".");
  return `PUT ${target}Content-Length: ${body.length}\r\n\r\n${body}`;
}

/** Makes requests one after another on one connection. Every tenth, and the first, is a PUT. */
function converse(port: number, first: number, count: number): Promise<void> {
  return new Promise((resolve, reject) => {
    let done = 0;
    let received = "";
    const socket = connect({ port, host: "127.0.0.1", noDelay: true });
    socket.on("error", reject).on("close", () => reject(new Error("the server hung up")));
    socket.setEncoding("latin1").on("data", (chunk: string) => {
      received += chunk;
      const head = received.indexOf("\r\n\r\n");
      const length = Number(/content-length: (\d+)/i.exec(received)?.[1] ?? 0);
      if (head < 0 || received.length < head + 4 + length) return;
      if (!received.startsWith("HTTP/1.1 20")) reject(new Error(`the server said ${received}`));
      received = "";
      if (++done < count) socket.write(requestAt(first + done));
      else socket.end(resolve);
    });
    socket.write(requestAt(first));
  });
}

interface Round {
  perSecond: number;
  megabytes: number;
}

async function load([program, ...args]: string[], cwd: string, count: number): Promise<Round[]> {
  const server = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    const port = Number(/:(\d+)$/m.exec(String(line))?.[1]);
    const rounds: Round[] = [];
    const share = ROUND / CONNECTIONS;
    while (rounds.length < count) {
      const start = performance.now();
      await Promise.all(
        Array.from({ length: CONNECTIONS }, (_, index) =>
          converse(port, index * share * WRITE_PERIOD, share),
        ),
      );
      const perSecond = (ROUND * 1000) / (performance.now() - start);
      const status = readFileSync(`/proc/${server.pid}/status`, "utf8");
      rounds.push({ perSecond, megabytes: Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1024 });
    }
    return rounds;
  } finally {
    server.kill();
  }
}

async function timeCalls({ subject, runs }: Options, cwd: string): Promise<void> {
  for (const [name, text] of Object.entries(CALL_FILES)) writeFileSync(join(cwd, name), text);
  const names = ["in-script", "in-c"];
  for (const name of names)
    await mustExecute([QUERN, "build", ...subject.flags, `${name}.ts`, "-o", name], { cwd });
  const nanoseconds = (name: string) => async () =>
    ((await measure([join(cwd, name)], { cwd })).cpuSeconds * 1e9) / CALLS;
  const figures = await bestTimes(Math.max(runs, 1), names.map(nanoseconds));
  printRatios("A trivial call, ns", ["TypeScript", "C"], [{ name: "call", figures }]);
}

async function timeService({ subject, wants }: Options, cwd: string): Promise<void> {
  cpSync(EXAMPLE, cwd, { recursive: true });
  for (const name of ["sqlite3.c", "sqlite3.h"])
    cpSync(join(requireInput("sqlite"), name), join(cwd, name));
  await mustExecute([QUERN, "build", ...subject.flags, "main.ts", "-o", "notes"], { cwd });
  const stdin = { contents: PEER, resolveDir: cwd };
  buildSync({ stdin, bundle: true, platform: "node", outfile: join(cwd, "peer.cjs") });
  const peer = await load([process.execPath, "peer.cjs"], cwd, 2);
  const count = wants("memory") ? ROUNDS_FOR_MEMORY : 2;
  const own = await load([join(cwd, "notes"), "notes.db", "0"], cwd, count);
  const figures = [peer[1].perSecond, own[1].perSecond];
  const columns = ["node, on a Map", "quern, on SQLite"];
  printRatios("Requests a second", columns, [{ name: "requests", figures }]);
  const shown = own.flatMap(({ megabytes }, index) =>
    index === 1 || index % 5 === 4 ? [[`${(index + 1) * ROUND}`, formatFigure(megabytes)]] : [],
  );
  printTable([["Requests served", "resident MB"], ...shown]);
}

export async function service(options: Options): Promise<void> {
  if (!options.subject.isQuern) return;
  if (options.wants("call")) await inScratchFolder((cwd) => timeCalls(options, cwd));
  if (options.wants("requests") || options.wants("memory"))
    await inScratchFolder((cwd) => timeService(options, cwd));
}
