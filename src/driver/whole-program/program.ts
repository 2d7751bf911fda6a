/** The second half of whole-program optimisation: compiles as one what the linker has gathered. */
import { createBackEnd } from "../../back/back-end.ts";
import { Placement } from "../../back/options.ts";
import { Module } from "../../ir/module.ts";
import type { Recompiler, Resolution } from "../../link/options.ts";
import type { ObjectFile } from "../../object/model.ts";
import { declareMemoryFunctions } from "../../opt/late/expand-memory.ts";
import { mergeModules, type Verdict } from "../../opt/module/merge.ts";
import { optimizeProgram } from "../../opt/optimize.ts";
import { QuernError } from "../../source/error.ts";
import { compileFunctions } from "../generate.ts";
import { Job } from "../job.ts";
import type { Session } from "../session.ts";
import { readUnit, type Settings, type StoredUnit } from "./stored.ts";

export class WholeProgram implements Recompiler {
  private readonly units = new Map<ObjectFile, StoredUnit>();

  constructor(private readonly session: Session) {}

  /** Whether the link has met any IR. */
  get isInUse(): boolean {
    return this.units.size > 0;
  }

  groupOf(object: ObjectFile): string | undefined {
    const unit = readUnit(object);
    if (unit === undefined) return undefined;
    this.units.set(object, unit);
    return JSON.stringify([this.settingsFor(unit), this.allowsInterposition(unit)]);
  }

  compile(objects: readonly ObjectFile[], resolve: (name: string) => Resolution): ObjectFile {
    try {
      return this.compileMerged(objects, resolve);
    } catch (error) {
      // Its position is one of some unit's, and means nothing to the link.
      throw error instanceof QuernError ? new QuernError(error.message) : error;
    }
  }

  private compileMerged(
    objects: readonly ObjectFile[],
    resolve: (name: string) => Resolution,
  ): ObjectFile {
    const members = new Map(
      objects.map((object) => [object, this.units.get(object) as StoredUnit]),
    );
    const units = [...members.values()];
    const [first] = units;
    const session = this.sessionFor(this.settingsFor(first));
    const verdictOn = (name: string): Verdict => {
      const { definer, isSeenOutside, visibility, common } = resolve(name);
      const module = definer === undefined ? undefined : members.get(definer)?.module;
      return { definer: module, isSeenOutside, visibility: visibility as number, common };
    };

    const whole = new Module(first.module.target);
    whole.sourceName = first.module.sourceName;
    whole.allowsInterposition = this.allowsInterposition(first);
    declareMemoryFunctions(whole);
    createBackEnd(whole, session.job.codeOptions).prepare();
    session.timed("merge", () => mergeModules(whole, units, verdictOn));
    session.timed("optimise program", () => optimizeProgram(whole, session.optimizeOptions));
    // No module with assembly is merged, so the result is no text.
    return compileFunctions(session, whole) as ObjectFile;
  }

  private get isLibrary(): boolean {
    return this.session.job.linkKind === "shared";
  }

  private allowsInterposition({ module }: StoredUnit): boolean {
    return this.isLibrary && module.allowsInterposition;
  }

  /** Code for a library that has ended up in a program need not be position-independent so far. */
  private settingsFor({ settings }: StoredUnit): Settings {
    const { job } = this.session;
    const own = job.linksAsPie ? Placement.IndependentExecutable : Placement.FixedAddress;
    const placement = this.isLibrary ? Placement.SharedLibrary : own;
    return { ...settings, code: { ...settings.code, placement, verify: job.code.verify } };
  }

  private sessionFor(settings: Settings): Session {
    const job = Job.copyOf(this.session.job);
    Object.assign(job, {
      optimization: settings.optimization,
      recognisesLoopIdioms: settings.mayCallMemoryFunctions,
      disabledPasses: settings.disabledPasses,
      code: settings.code,
      stackGuard: settings.code.stackGuard,
      debugLevel: 0,
    });
    return this.session.forJob(job);
  }
}
