/**
 * Spares work whose inputs are all as they were. What a compiler reads is known only once it has run,
 * so the cache holds two entries: under the job, the questions that its last run put to the host; and
 * under the job with those questions and their answers, the result.
 */
import type { Cache } from "../../../host/cache.ts";
import type { Host } from "../../../host/host.ts";
import { Reader, Writer } from "../../../ir/binary/stream.ts";
import { decodeText, encodeText } from "../../../source/text.ts";
import type { Job } from "../../job.ts";
import type { Report } from "../../report.ts";
import { type Question, Witness } from "./witness.ts";

export interface Request {
  readonly job: Job;
  readonly host: Host;
  /** What is wanted of the job, if not all of it. */
  readonly subject?: readonly string[];
}

/**
 * `work` must learn of the machine through the host that it is given, and in no other way. Its result
 * is plain data and bytes.
 */
export function recallOrDo<Result extends { readonly report: Report }>(
  cache: Cache,
  { job, host, subject = [] }: Request,
  work: (host: Host) => Result,
): Result {
  const key = cache.keyOf(["job", describeJob(cache, job), host.currentFolder, ...subject]);
  const known = recall(cache, key, host);
  if (known !== undefined) return unpack(known);
  const witness = new Witness(host, cache);
  const result = work(witness);
  if (result.report.hasErrors || !witness.isRepeatable) return result;
  cache.write(witness.keyOf(key), pack(result));
  cache.write(key, encodeText(JSON.stringify(witness.questions)));
  return result;
}

function recall(cache: Cache, key: string, host: Host): Uint8Array | undefined {
  const listed = cache.read(key);
  if (listed === undefined) return undefined;
  const witness = new Witness(host, cache);
  try {
    for (const [method, name] of JSON.parse(decodeText(listed)) as Question[]) {
      // A pipe or a device may have taken a file's place, and must not be read in passing.
      if (method === "readFile" && host.status(name)?.kind === "other") return undefined;
      witness[method](name);
    }
  } catch {
    // If the work needs the file that cannot be read, it will say so.
    return undefined;
  }
  return cache.read(witness.keyOf(key));
}

/** All of a job but what cannot change its code, so that a new flag is counted unasked. */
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

/** JSON, after the arrays of bytes that it stands in for by their numbers. */
function pack(result: unknown): Uint8Array {
  const arrays: Uint8Array[] = [];
  const text = JSON.stringify(result, (_, value: unknown) =>
    value instanceof Uint8Array ? { $bytes: arrays.push(value) - 1 } : value,
  );
  const out = new Writer();
  out.list(arrays, (bytes) => out.bytes(bytes));
  out.bytes(encodeText(text));
  return out.take();
}

function unpack<Result>(bytes: Uint8Array): Result {
  const input = new Reader(bytes);
  const arrays = input.list(() => input.bytes());
  return JSON.parse(decodeText(input.bytes()), (_, value) =>
    value?.$bytes === undefined ? value : arrays[value.$bytes],
  );
}
