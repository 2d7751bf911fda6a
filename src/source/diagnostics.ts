/**
 * The sink that every stage reports to. It decides which warnings count, from the `-W` flags and
 * `#pragma GCC diagnostic`, and keeps the rest for the command line or the API to show.
 */
import { QuernError } from "./error.ts";
import { NO_POSITION, type Position, type SourceMap } from "./source-map.ts";

export type Severity = "error" | "warning" | "note";

export interface Diagnostic {
  readonly severity: Severity;
  readonly position: Position;
  readonly message: string;
  /** The warning's name as in `-Wname`, or "" for a plain error or a note. */
  readonly name: string;
}

export type WarningLevel = "ignored" | "warning" | "error";

/** When a warning is on without being named: always, under a group flag, or never. */
export type WarningGroup = "default" | "all" | "extra" | "pedantic" | "named";

/** What the command line said about warnings. */
export class WarningOptions {
  /** `-w` */
  silent = false;
  /** `-Werror` */
  areErrors = false;
  /** `-Wname` and `-Wno-name`; group names such as `all` are here too. */
  readonly enabled = new Map<string, boolean>();
  /** `-Werror=name` and `-Wno-error=name` */
  readonly promoted = new Map<string, boolean>();
  /** `-fmax-errors`; 0 means no limit. */
  errorLimit = 20;
}

/** The levels that pragmas have set, in force from `position` on. */
interface PragmaState {
  readonly position: Position;
  readonly levels: ReadonlyMap<string, WarningLevel>;
}

/** `-Wunused` stands for `-Wunused-variable` and its kin. Other warnings are their own family. */
function familyOf(name: string): string {
  if (name === "implicit-int" || name === "implicit-function-declaration") return "implicit";
  if (name === "maybe-uninitialized") return "uninitialized";
  if (name === "return-mismatch") return "return-type";
  return name.startsWith("unused-") ? "unused" : name.startsWith("format-") ? "format" : name;
}

export class Diagnostics {
  readonly reported: Diagnostic[] = [];
  errorCount = 0;
  /** While it is above zero, nothing is reported. */
  muting = 0;
  private lastWasDropped = false;
  private readonly pragmaStates: PragmaState[] = [{ position: NO_POSITION, levels: new Map() }];
  private readonly namedByPragmas = new Set<string>();
  private readonly pushedStates: PragmaState[] = [];

  constructor(
    readonly sources: SourceMap,
    private readonly options = new WarningOptions(),
  ) {}

  get hasErrors(): boolean {
    return this.errorCount > 0;
  }

  /** Records an error. Past the error limit it throws a `QuernError`, which ends the unit. */
  error(position: Position, message: string): void {
    this.report("error", position, message, "");
  }

  /** Records the warning `-Wname`, unless it is switched off or lies in a system header. */
  warning(
    name: string,
    position: Position,
    message: string,
    group: WarningGroup = "default",
  ): void {
    const level = this.levelOf(name, group, position);
    if (level === "ignored") this.lastWasDropped = true;
    else this.report(level, position, message, name);
  }

  /** False only if the warning is off everywhere, so that the search for it can be left out. */
  mayWarn(name: string, group: WarningGroup = "default"): boolean {
    if (this.options.silent) return false;
    return (
      this.isEnabled(name, group) ||
      this.namedByPragmas.has(name) ||
      this.namedByPragmas.has(familyOf(name))
    );
  }

  /** Adds to the error or warning before it, and is dropped with it. */
  note(position: Position, message: string): void {
    if (!this.lastWasDropped) this.reported.push({ severity: "note", position, message, name: "" });
  }

  /** Records the error that ended a stage. The error limit does not apply. */
  fatal(error: QuernError): void {
    this.errorCount++;
    this.lastWasDropped = false;
    const { position, message } = error;
    this.reported.push({ severity: "error", position, message, name: "" });
  }

  setLevelFrom(position: Position, name: string, level: WarningLevel): void {
    const levels = new Map(this.pragmaStates[this.pragmaStates.length - 1].levels);
    this.pragmaStates.push({ position, levels: levels.set(name, level) });
    if (level !== "ignored") this.namedByPragmas.add(name);
  }

  pushLevels(): void {
    this.pushedStates.push(this.pragmaStates[this.pragmaStates.length - 1]);
  }

  popLevelsFrom(position: Position): void {
    const { levels } = this.pushedStates.pop() ?? this.pragmaStates[0];
    this.pragmaStates.push({ position, levels });
  }

  private report(severity: Severity, position: Position, message: string, name: string): void {
    this.lastWasDropped = this.muting > 0;
    if (this.lastWasDropped) return;
    if (severity === "error") {
      if (this.errorCount >= this.options.errorLimit && this.options.errorLimit > 0) {
        throw new QuernError("too many errors; stopping now");
      }
      this.errorCount++;
    }
    this.reported.push({ severity, position, message, name });
  }

  private levelOf(name: string, group: WarningGroup, position: Position): WarningLevel {
    const { silent, areErrors, promoted } = this.options;
    if (silent) return "ignored";
    const family = familyOf(name);
    const isError = promoted.get(name) ?? promoted.get(family) ?? promoted.get(group) ?? areErrors;
    const levels = this.pragmaLevels(position);
    const level = levels.get(name) ?? levels.get(family);
    if (level === undefined && !this.isEnabled(name, group)) return "ignored";
    // `#warning` is the one way for a system header to speak to its user.
    if (position !== NO_POSITION && name !== "cpp" && this.sources.isInSystemHeader(position)) {
      return "ignored";
    }
    return level ?? (isError ? "error" : "warning");
  }

  private isEnabled(name: string, group: WarningGroup): boolean {
    const enabled = this.options.enabled;
    const isInGroup = group === "default" || enabled.get(group) === true;
    const family = familyOf(name);
    // As in GCC, -Wextra adds to the warnings about what is unused only if those are on.
    const isOffUnlessNamed =
      family === "unused" && group === "extra" && enabled.get("all") !== true;
    const byFamily = enabled.get(family) ?? (isOffUnlessNamed ? false : undefined);
    // A family's flag does not turn on its stricter members: -Wunused leaves parameters to -Wextra.
    const isBasic = group === "default" || group === "all";
    return (
      enabled.get(name) ?? (byFamily !== false && (isInGroup || (byFamily === true && isBasic)))
    );
  }

  private pragmaLevels(position: Position): ReadonlyMap<string, WarningLevel> {
    const states = this.pragmaStates;
    let low = 1;
    let high = position === NO_POSITION ? 1 : states.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.sources.isAtOrBefore(states[middle].position, position)) low = middle + 1;
      else high = middle;
    }
    return states[low - 1].levels;
  }
}
