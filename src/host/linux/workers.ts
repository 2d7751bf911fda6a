/**
 * Workers that are copies of this process, made when there is work to share, so they need no task.
 * All claim items from a counter in shared memory. Each copy leaves its results in a file in memory.
 */
import { Reader, Writer } from "../../ir/binary/stream.ts";
import { attempt, type Workers } from "../host.ts";
import { readToEnd } from "./files.ts";
import { DataReader, DataWriter } from "./plain-data.ts";
import {
  await_process,
  claim_item,
  close_file,
  copy_process,
  end_at_once,
  open_scratch_file,
  rewind_file,
  start_claims,
  write_fully,
} from "./system.c";

interface Copy {
  readonly process: number;
  readonly file: number;
}

export class ForkedWorkers implements Workers {
  /** `noteSharing` is told when work starts to be shared, and when that is over. */
  constructor(
    private readonly count: number,
    private readonly noteSharing: (isSharing: boolean) => void,
  ) {}

  share<Result>(
    _describe: () => unknown,
    count: number,
    work: (index: number) => Result,
  ): (Result | undefined)[] {
    const results = new Array<Result | undefined>(count).fill(undefined);
    if (start_claims(1) < 0) return results;
    this.noteSharing(true);
    const copies: Copy[] = [];
    while (copies.length < Math.min(this.count, count - 1)) {
      const copy = startCopy(count, work);
      if (copy === undefined) break;
      copies.push(copy);
    }
    for (let index = 0; index < count; index = claim_item()) results[index] = attempt(work, index);
    for (const copy of copies) collect(copy, results);
    this.noteSharing(false);
    return results;
  }

  stop(): void {
    // Each copy ended with its work.
  }
}

function startCopy(count: number, work: (index: number) => unknown): Copy | undefined {
  const file = open_scratch_file();
  if (file < 0) return undefined;
  const process = copy_process();
  if (process === 0) serve(file, count, work);
  if (process > 0) return { process, file };
  close_file(file);
  return undefined;
}

/** Does not return. */
function serve(file: number, count: number, work: (index: number) => unknown): void {
  try {
    const out = new Writer();
    const data = new DataWriter(out);
    for (let index = claim_item(); index < count; index = claim_item()) {
      out.unsigned(index);
      data.write(attempt(work, index));
    }
    const bytes = out.take();
    write_fully(file, bytes, bytes.length);
  } finally {
    end_at_once(0);
  }
}

/** What a copy that failed has left undone or cut short stays without a result. */
function collect<Result>({ process, file }: Copy, results: (Result | undefined)[]): void {
  await_process(process);
  rewind_file(file);
  attempt(() => {
    const input = new Reader(readToEnd(file, "a worker's results"));
    const data = new DataReader(input);
    while (!input.isAtEnd) {
      const index = input.unsigned();
      results[index] = data.read() as Result;
    }
  }, 0);
  close_file(file);
}
