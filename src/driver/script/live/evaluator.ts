/** Compiles the strings that a running program hands to `eval` and `Function`, and the REPL's entries. */
import { lowerLoaded } from "../../../front/ts/lower/lower.ts";
import { loadLateText } from "../../../front/ts/modules/load.ts";
import type { LateText } from "../../../front/ts/scopes/late-code.ts";
import type { FolderReader } from "../../../host/host.ts";
import { Diagnostics } from "../../../source/diagnostics.ts";
import { isStackOverflow, QuernError } from "../../../source/error.ts";
import type { SourceMap } from "../../../source/source-map.ts";
import type { Additions } from "./additions.ts";

/** An `import()` in evaluated text finds nothing, since a second copy of a module would be wrong. */
const NO_FILES: FolderReader = {
  currentFolder: "/",
  readFile: () => undefined,
  status: () => undefined,
  listFolder: () => [],
  realPath: (path) => path,
};
const CLOSED_WORLD =
  "This program was not expected to compile strings; build or run it with --open-world";

export interface EvaluatorOptions {
  readonly level: number;
  readonly isOpenWorld: boolean;
  readonly isInterruptible: boolean;
}

export class Evaluator {
  /** The texts of the next request, the last of which may be unfinished. */
  private texts = [""];
  private readonly compiled = new Map<string, number>();

  /** `sources` must give out only positions that the program does not have. */
  constructor(
    private readonly additions: Additions,
    private readonly sources: SourceMap,
    private readonly options: EvaluatorOptions,
  ) {}

  receive(units: Uint16Array, isLast: boolean): void {
    this.texts[this.texts.length - 1] += String.fromCharCode(...units);
    if (isLast) this.texts.push("");
  }

  /** Gives the address of an `Addition` for the texts received. */
  compileReceived(): number {
    const texts = this.options.isOpenWorld ? this.texts.slice(0, -1) : [];
    this.texts = [""];
    const key = JSON.stringify(texts);
    const address = this.compiled.get(key) ?? this.compileOrRefuse(texts);
    // Each evaluation of a tagged template must have an object of its own.
    if (!key.includes("`")) this.compiled.set(key, address);
    return address;
  }

  /** Throws a `QuernError` for text that cannot be compiled. */
  compile(name: string, late: LateText, files: FolderReader, diagnostics: Diagnostics): number {
    const { level, isInterruptible } = this.options;
    const { start } = this.sources.addFile("", new Uint8Array(0));
    const loaded = loadLateText(name, late, files, diagnostics);
    const { image, mainName } = this.additions.open();
    const program = lowerLoaded(loaded, image, diagnostics, { mainName, isInterruptible });
    return this.additions.add({ ...program, isOpenWorld: true }, image, start, level);
  }

  private compileOrRefuse([kind, environment, ...parts]: readonly string[]): number {
    if (kind === undefined) return this.additions.refuse(CLOSED_WORLD, false);
    const late: LateText =
      kind === "direct" || kind === "indirect"
        ? { kind, environment, text: parts[0] }
        : { kind: "function", environment, keyword: kind, parts };
    try {
      return this.compile("<eval>", late, NO_FILES, new Diagnostics(this.sources));
    } catch (error) {
      if (isStackOverflow(error)) return this.additions.refuse("The text nests too deeply", true);
      if (error instanceof QuernError) return this.additions.refuse(error.message, true);
      throw error;
    }
  }
}
