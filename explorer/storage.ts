/** Where a program can be, outside the page: in a link, in the browser's storage, or beside the page. */
import {
  checkProgram,
  MOST_CHARACTERS,
  PROGRAM_FILE,
  type Program,
} from "../src/inspect/program.ts";

const LINK_START = "#program=";
const DRAFT_KEY = "quern-draft";
/** Browsers refuse a longer address. */
const LONGEST_LINK = 2_000_000;
/** JSON and UTF-8 make the text longer. */
const MOST_LINKED_BYTES = 4 * MOST_CHARACTERS;

/** The program is in the fragment, which a browser sends to no server. */
export async function linkTo(program: Program): Promise<string> {
  const packed = new Blob([JSON.stringify(program)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  if (bytes.length * (4 / 3) > LONGEST_LINK) throw new Error("the program is too large for a link");
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(
    LINK_START + code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""),
    location.href,
  ).href;
}

/** Rejects if the address has a program that is damaged. */
export async function linkedProgram(): Promise<Program | undefined> {
  if (!location.hash.startsWith(LINK_START)) return undefined;
  let size = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, controller) => {
      size += chunk.length;
      if (size > MOST_LINKED_BYTES) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  let given: unknown;
  try {
    const code = atob(
      location.hash.slice(LINK_START.length).replaceAll("-", "+").replaceAll("_", "/"),
    );
    const packed = new Blob([
      Uint8Array.from(code, (character) => character.charCodeAt(0)),
    ]).stream();
    given = await new Response(
      packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limiter),
    ).json();
  } catch {
    throw new Error(
      size > MOST_LINKED_BYTES
        ? "the link's program is too large"
        : "the link is damaged or cut short",
    );
  }
  return checkProgram(given);
}

export function forgetLink(): void {
  if (location.hash !== "") history.replaceState(null, "", location.pathname + location.search);
}

/** The files that `quern explore` was given. */
export async function servedProgram(): Promise<Program | undefined> {
  const response = await fetch(PROGRAM_FILE);
  const given: unknown = response.ok ? await response.json() : null;
  return given === null ? undefined : checkProgram(given);
}

/** Storage may be forbidden or full, and the page works without it. */
export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

/** The last program that the user has edited. */
export class Draft {
  program: Program | undefined = undefined;
  private isSaved = true;

  constructor() {
    try {
      this.program = checkProgram(JSON.parse(recall(DRAFT_KEY) ?? ""));
    } catch {
      // There is none, or it is not ours.
    }
    document.addEventListener("visibilitychange", () => this.save());
    addEventListener("beforeunload", (event) => {
      if (!this.save()) event.preventDefault();
    });
  }

  keep(program: Program): void {
    [this.program, this.isSaved] = [program, false];
  }

  private save(): boolean {
    this.isSaved ||= remember(DRAFT_KEY, JSON.stringify(this.program));
    return this.isSaved;
  }
}
