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
  close_counter,
  close_file,
  copy_process,
  end_at_once,
  open_counter,
  open_scratch_file,
  rewind_file,
  write_fully,
} from "./system.c";

interface Copy {
  readonly process: number;
  readonly file: number;
}

/** What this process is doing, which outlasts any one set of workers. */
export class Sharing {
  /** How many tasks are being shared. The first item of one, which is the largest, may share its own. */
  depth = 0;
  isCopy = false;
}

/** The items of one task. */
interface Items {
  readonly count: number;
  readonly counter: number;
  work(index: number): unknown;
}

export class ForkedWorkers implements Workers {
  constructor(
    private readonly count: number,
    private readonly sharing: Sharing,
  ) {}

  share<Result>(
    _describe: () => unknown,
    count: number,
    work: (index: number) => Result,
  ): (Result | undefined)[] {
    const { sharing } = this;
    const results = new Array<Result | undefined>(count).fill(undefined);
    const counter = sharing.isCopy ? -1 : open_counter(1);
    if (counter < 0) return results;
    sharing.depth++;
    const copies: Copy[] = [];
    while (copies.length < Math.min(this.count, count - 1)) {
      const copy = this.startCopy({ count, counter, work });
      if (copy === undefined) break;
      copies.push(copy);
    }
    for (let index = 0; index < count; index = claim_item(counter))
      results[index] = attempt(work, index);
    for (const copy of copies) collect(copy, results);
    close_counter(counter);
    sharing.depth--;
    return results;
  }

  stop(): void {
    // Each copy ended with its work.
  }

  private startCopy(items: Items): Copy | undefined {
    const file = open_scratch_file();
    if (file < 0) return undefined;
    const process = copy_process();
    if (process === 0) {
      this.sharing.isCopy = true;
      serve(file, items);
    }
    if (process > 0) return { process, file };
    close_file(file);
    return undefined;
  }
}

/** Does not return. */
function serve(file: number, { count, counter, work }: Items): void {
  try {
    const out = new Writer();
    const data = new DataWriter(out);
    for (let index = claim_item(counter); index < count; index = claim_item(counter)) {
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
