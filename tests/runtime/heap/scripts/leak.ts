// Holds objects in each way that a snapshot must see through, and writes one to the given path.
import v8, { writeHeapSnapshot } from "node:v8";
// biome-ignore lint/style/useNodejsImportProtocol: both names must work
import * as bare from "v8";

class Session {
  readonly buffer = new Uint8Array(100_000);
  readonly label: string;
  constructor(id: number) {
    this.label = `séance "${id}" ☃`;
  }
}
class Captured {}
class Attached {}
class Orphan {}
class Dropped {}

const registry = { sessions: new Map<number, Session>(), callbacks: [] as (() => unknown)[] };
const notes = new WeakMap<object, object>();

function fill(): void {
  for (let id = 0; id < 25; id++) {
    const session = new Session(id);
    const captured = new Captured();
    registry.sessions.set(id, session);
    registry.callbacks.push(() => captured);
    notes.set(session, new Attached());
    notes.set(new Dropped(), new Orphan());
  }
}

fill();
console.log(v8.writeHeapSnapshot(process.argv[2]) === process.argv[2]);
console.log(bare.writeHeapSnapshot === writeHeapSnapshot);
for (const path of [`${process.argv[2]}/below`, 7, "a\0b"]) {
  try {
    writeHeapSnapshot(path as string);
  } catch (error) {
    console.log((error as { code: string }).code);
  }
}
console.log(registry.callbacks[3](), notes.has(registry.sessions.get(3) ?? {}));
