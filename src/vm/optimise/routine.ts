/** One body of one function, with what has been seen of it and the code that it has. */
import type { Block } from "../../ir/ids.ts";
import type { CodeSpace, VmFunction } from "../program.ts";
import { Tier } from "./options.ts";
import { Profile } from "./profile.ts";
import { Template } from "./template.ts";

/** Compiled code that starts at the function's entry, or at the header of one of its loops. */
export class Version {
  isDropped = false;
  /** The calls that have moved into it at its loop, or that have left it since it was dropped. */
  transfers = 0;
  /** In rough machine instructions, with what was inlined. */
  size = 0;
  /** The versions that were compiled with it and call it directly, not by way of its slot. */
  readonly directCallers = new Set<Version>();

  constructor(
    readonly routine: Routine,
    readonly tier: Tier,
    readonly start: Block,
    readonly slot: number,
  ) {}
}

export class Routine {
  readonly template: Template;
  readonly profile: Profile;
  /** What new calls run; null while they are interpreted. */
  entry: Version | null = null;
  /** By header. */
  readonly loopVersions = new Map<Block, Version>();
  /** The optimised code that has inlined it, or that calls it directly. */
  readonly dependants = new Set<Version>();
  /** How often its optimised code has been dropped, and the size of all that code. */
  drops = 0;
  droppedSize = 0;
  /** It is to be optimised again when the call that lost its code returns. */
  awaitsReturn = false;
  /** The function has a new body, so this one only finishes the calls that it has begun. */
  isRetired = false;

  constructor(
    machine: CodeSpace,
    readonly id: number,
    readonly target: VmFunction,
  ) {
    this.template = new Template(target.unit.module, target.body());
    this.profile = new Profile(machine, this.template);
  }

  get name(): string {
    const { unit, global } = this.target;
    return unit.nameOf?.(global) ?? global.name;
  }

  get tier(): Tier {
    return this.entry?.tier ?? Tier.Interpreter;
  }
}
