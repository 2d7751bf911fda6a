/**
 * Reads profiles. A file is text, to which each run of a program adds itself, so that files can be
 * joined as well; docs/reference/profiles.md gives the format, and runtime/support/profile.c writes it.
 */
import { QuernError } from "../source/error.ts";
import { decodeText } from "../source/text.ts";

const MAGIC = "quern-profile";
const VERSION = 1;
const COUNT = /^\d{1,20}$/;

/** What a job asks for: one or the other. */
export interface Profiling {
  /** The file that the program is to add each run to. */
  readonly output?: string;
  readonly profile?: Profile;
}

export interface FunctionRecord {
  /** Its calls, and then how often each way of each decision was taken. Missing ones are zero. */
  readonly counts: number[];
  /** By site, and then by label: how often that was seen there. */
  readonly seen: Map<number, Map<string, number>>;
}

export class Profile {
  /** By identity; see sites.ts. */
  readonly functions = new Map<string, FunctionRecord>();
  /** The sum of all counts, which stands for the time that the runs took. */
  total = 0;

  /** Adds the runs in a file. */
  add(path: string, bytes: Uint8Array): void {
    const lines = decodeText(bytes).trim().split(/\r?\n/);
    if (!lines[0].startsWith(`${MAGIC} `)) throw new QuernError(`${path}: is not a profile`);
    let isInRun = false;
    let record: FunctionRecord | undefined;
    for (const [index, line] of lines.entries()) {
      const [keyword, first, ...rest] = line.split(" ");
      if (!isInRun && keyword === MAGIC && COUNT.test(first) && rest.length === 0) {
        checkVersion(path, Number(first));
        isInRun = true;
      } else if (isInRun && keyword === "function" && areCounts(rest)) {
        record = this.addCounts(first, rest.map(Number));
      } else if (record !== undefined && keyword === "seen" && areCounts([first, rest[0]])) {
        addSeen(record, Number(first), Number(rest[0]), rest.slice(1).join(" "));
      } else if (isInRun && line === "end") {
        isInRun = false;
        record = undefined;
      } else {
        throw new QuernError(`${path}:${index + 1}: the profile is damaged; record it again`);
      }
    }
    if (isInRun) throw new QuernError(`${path}: the profile is cut short; record it again`);
  }

  private addCounts(identity: string, counts: readonly number[]): FunctionRecord {
    const record: FunctionRecord = this.functions.get(identity) ?? { counts: [], seen: new Map() };
    this.functions.set(identity, record);
    for (const [index, count] of counts.entries()) {
      record.counts[index] = (record.counts[index] ?? 0) + count;
      this.total += count;
    }
    return record;
  }
}

/** Whether a run could be added to a file without spoiling something else. */
export function isProfileOrEmpty(bytes: Uint8Array): boolean {
  return bytes.length === 0 || decodeText(bytes.subarray(0, 32)).startsWith(`${MAGIC} `);
}

function areCounts(words: readonly string[]): boolean {
  return words.length > 0 && words.every((word) => COUNT.test(word));
}

function checkVersion(path: string, version: number): void {
  if (version === VERSION) return;
  throw new QuernError(
    `${path}: the profile has format ${version}, and this Quern reads format ${VERSION}`,
  );
}

function addSeen({ seen }: FunctionRecord, site: number, count: number, label: string): void {
  const labels = seen.get(site) ?? new Map<string, number>();
  seen.set(site, labels.set(label, (labels.get(label) ?? 0) + count));
}
