/** A host that notes what it is asked about files and the environment, and what it answers. */
import type { Cache } from "../../../host/cache.ts";
import type { FileStatus, FolderEntry, Host } from "../../../host/host.ts";
import { MemoryHost } from "../../../host/memory.ts";

export type Question = readonly [
  method: "readFile" | "status" | "listFolder" | "realPath" | "environment",
  name: string,
];

export class Witness extends MemoryHost {
  readonly questions: Question[] = [];
  /** The same answers would lead to the same result, and to nothing else. */
  isRepeatable = true;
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
    const bytes = this.ask(() => super.readFile(path));
    this.note(["readFile", path], bytes === undefined ? "" : this.cache.keyOf([bytes]));
    return bytes;
  }

  override status(path: string): FileStatus | undefined {
    const status = this.ask(() => super.status(path));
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

  override environment(name: string): string | undefined {
    const value = super.environment(name);
    // The preprocessor asks for this one just before it looks at the clock.
    if (name === "SOURCE_DATE_EPOCH" && !value) this.isRepeatable = false;
    this.note(["environment", name], JSON.stringify(value ?? null));
    return value;
  }

  override writeFile(path: string, bytes: Uint8Array, isExecutable?: boolean): void {
    this.isRepeatable = false;
    super.writeFile(path, bytes, isExecutable);
  }

  /** A failure, such as for want of permission, may pass with no change to any file. */
  private ask<Answer>(question: () => Answer): Answer {
    const { isRepeatable } = this;
    this.isRepeatable = false;
    const answer = question();
    this.isRepeatable = isRepeatable;
    return answer;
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
    else this.isRepeatable &&= earlier === answer;
    this.answers.set(key, answer);
  }
}
