/**
 * Spares a build whose inputs are all as they were. What a build reads is known only once it has run,
 * so the cache holds two entries: under the job, the questions that its last build put to the file
 * system; and under the job with those questions and their answers, the result.
 */
import type { Cache } from "../../../host/cache.ts";
import type { FileStatus, FolderEntry, Host } from "../../../host/host.ts";
import { MemoryHost } from "../../../host/memory.ts";
import { Reader, Writer } from "../../../ir/binary/stream.ts";
import { decodeText, encodeText } from "../../../source/text.ts";
import type { Job } from "../../job.ts";
import type { CompiledUnit } from "../../unit.ts";

type Question = readonly [method: "readFile" | "status" | "listFolder" | "realPath", path: string];

/** `compile` must learn of files through the host that it is given, and in no other way. */
export function recallOrCompile(
  cache: Cache,
  job: Job,
  host: Host,
  compile: (host: Host) => CompiledUnit,
): CompiledUnit {
  const jobKey = cache.keyOf(["job", describeJob(cache, job), host.currentFolder]);
  const known = recall(cache, jobKey, host);
  if (known !== undefined) return known;
  const witness = new Witness(host, cache);
  const unit = compile(witness);
  const { output, imported = [], ...rest } = unit;
  // Imported C is read by another compiler, which writes declarations too.
  if (output === undefined || rest.report.hasErrors || imported.length > 0 || !witness.isSteady)
    return unit;
  const out = new Writer();
  out.bytes(encodeText(JSON.stringify(rest)));
  out.bytes(output);
  cache.write(witness.keyOf(jobKey), out.take());
  cache.write(jobKey, encodeText(JSON.stringify(witness.questions)));
  return unit;
}

function recall(cache: Cache, jobKey: string, host: Host): CompiledUnit | undefined {
  const listed = cache.read(jobKey);
  if (listed === undefined) return undefined;
  const witness = new Witness(host, cache);
  try {
    for (const [method, path] of JSON.parse(decodeText(listed)) as Question[]) {
      // A pipe or a device may have taken a file's place, and must not be read in passing.
      if (method === "readFile" && host.status(path)?.kind === "other") return undefined;
      witness[method](path);
    }
  } catch {
    // If this build needs the file that cannot be read, it will say so.
    return undefined;
  }
  const stored = cache.read(witness.keyOf(jobKey));
  if (stored === undefined) return undefined;
  const input = new Reader(stored);
  return { ...JSON.parse(decodeText(input.bytes())), output: input.bytes() };
}

/** All of a job but what cannot change its object, so that a new flag is counted unasked. */
function describeJob(cache: Cache, job: Job): string {
  const unheeded: Partial<Job> = {
    // It is only checked against the path of a profile.
    output: job.profileOutput === undefined ? undefined : job.output,
    threads: undefined,
    startTime: undefined,
    isRunAtOnce: false,
  };
  return JSON.stringify({ ...job, ...unheeded }, (_, value: unknown) => {
    if (value instanceof Uint8Array) return cache.keyOf([value]);
    return value instanceof Map || value instanceof Set ? [...value] : value;
  });
}

/** A host that notes what it is asked about files, and what it answers. */
class Witness extends MemoryHost {
  readonly questions: Question[] = [];
  /** No file changed between two looks at it. */
  isSteady = true;
  private readonly answers = new Map<string, string>();
  /** Saving a file may give it a new identity; all that matters is which paths share one. */
  private readonly identities = new Map<string, number>();

  constructor(
    host: Host,
    private readonly cache: Cache,
  ) {
    super(host);
  }

  keyOf(jobKey: string): string {
    return this.cache.keyOf([jobKey, JSON.stringify([...this.answers])]);
  }

  override readFile(path: string): Uint8Array | undefined {
    const bytes = super.readFile(path);
    this.note(["readFile", path], bytes === undefined ? "" : this.cache.keyOf([bytes]));
    return bytes;
  }

  override status(path: string): FileStatus | undefined {
    const status = super.status(path);
    this.note(["status", path], status === undefined ? "" : this.describe(status));
    return status;
  }

  override listFolder(path: string): FolderEntry[] {
    const entries = super.listFolder(path);
    this.note(["listFolder", path], JSON.stringify(entries));
    return entries;
  }

  override realPath(path: string): string {
    const real = super.realPath(path);
    this.note(["realPath", path], real);
    return real;
  }

  private describe({ kind, identity, size }: FileStatus): string {
    const { identities } = this;
    if (!identities.has(identity)) identities.set(identity, identities.size);
    return `${kind} ${identities.get(identity)} ${kind === "file" ? size : 0}`;
  }

  private note(question: Question, answer: string): void {
    const key = question.join(" ");
    const earlier = this.answers.get(key);
    if (earlier === undefined) this.questions.push(question);
    else this.isSteady &&= earlier === answer;
    this.answers.set(key, answer);
  }
}
