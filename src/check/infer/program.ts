/**
 * Infers, for unannotated C, who owns each pointer. Functions are explored callees first, across
 * all the units, so that each call can be run by a summary. A recursive call has none yet, and is
 * treated as a call of an unknown function.
 */
import { Attribute, type Global } from "../../front/c/tree/declarations.ts";
import { TypeKind } from "../../front/c/types/type.ts";
import type { SourceMap } from "../../source/source-map.ts";
import { type Library, libraryName } from "../library.ts";
import type { Finding, Note } from "../report/finding.ts";
import { explore } from "./explore.ts";
import type { Fault } from "./faults.ts";
import { lowerRoutine } from "./lower.ts";
import { Entity, type Routine } from "./routine.ts";
import type { Step } from "./steps.ts";

/** A report shows no more of the assumptions on its path than these, the latest. */
const MOST_ASSUMPTIONS = 12;
/** Of those, these may come before the event that set the fault up. */
const MOST_EARLIER_ASSUMPTIONS = 2;

export class Program {
  private readonly externals = new Map<string, Entity>();
  private readonly defined: Entity[] = [];
  /** Those whose faults are not to be reported, since another analysis judges them. */
  private readonly silent = new Set<Routine>();
  private entityCount = 0;

  constructor(private readonly library: Library) {}

  /** `functions` are the unit's definitions. */
  add(functions: readonly Global[], silent: ReadonlySet<Global>, sources: SourceMap): void {
    const entities = new Map<Global, Entity>();
    const statics = new Map(functions.filter(isInternal).map((global) => [global.name, global]));
    const entityOf = (global: Global): Entity => {
      let entity = entities.get(global);
      if (entity === undefined) {
        entity = isInternal(global) ? this.newEntity(global.name) : this.external(global.name);
        entities.set(global, entity);
        entity.isFunction = global.type.kind === TypeKind.Function;
        entity.isPure ||= (global.attributes & (Attribute.Pure | Attribute.Const)) !== 0;
        const { deallocators, returnsNonNull } = global.contract;
        entity.mayFail &&= !returnsNonNull;
        if (deallocators.length > 0)
          entity.releasers = [...new Set(deallocators.map(({ name }) => name))];
        for (const { name, argument } of deallocators) {
          const own = statics.get(name);
          (own === undefined ? this.external(name) : entityOf(own)).releasedArgument = argument;
        }
      }
      return entity;
    };
    for (const global of functions) {
      if (global.definition === null) continue;
      const entity = entityOf(global);
      const routine = lowerRoutine(global, global.definition, { sources, entityOf });
      if (entity.routines.push(routine) === 1) this.defined.push(entity);
      if (silent.has(global) || sources.isInSystemHeader(global.position)) this.silent.add(routine);
    }
  }

  analyse(): Finding[] {
    const findings: Finding[] = [];
    for (const entity of this.calleesFirst()) {
      for (const routine of entity.routines) {
        const { faults, summary } = explore(routine);
        if (entity.routines.length === 1) entity.summary = summary;
        if (this.silent.has(routine)) continue;
        for (const fault of distinct(faults)) findings.push(findingOf(fault, routine.sources));
      }
    }
    return findings;
  }

  private newEntity(name: string): Entity {
    return new Entity(++this.entityCount, name);
  }

  private external(written: string): Entity {
    const name = libraryName(written);
    let entity = this.externals.get(name);
    if (entity === undefined) {
      entity = this.newEntity(name);
      entity.library = this.library.get(name) ?? null;
      this.externals.set(name, entity);
    }
    return entity;
  }

  private calleesFirst(): Entity[] {
    const order: Entity[] = [];
    const seen = new Set<Entity>();
    const pending = this.defined.toReversed().map((entity) => ({ entity, isExpanded: false }));
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const { entity, isExpanded } = next;
      if (isExpanded) order.push(entity);
      if (seen.has(entity)) continue;
      seen.add(entity);
      pending.push({ entity, isExpanded: true });
      for (const callee of entity.routines.flatMap(({ callees }) => callees)) {
        if (!seen.has(callee)) pending.push({ entity: callee, isExpanded: false });
      }
    }
    return order;
  }
}

/** A body that is only for inlining may differ from unit to unit, but one of the library's does not. */
function isInternal({ isExternal, isInlineOnly, attributes }: Global): boolean {
  return !isExternal || (isInlineOnly && (attributes & Attribute.GnuInline) === 0);
}

/** The first fault of each kind for each cause. */
function distinct(faults: readonly Fault[]): Fault[] {
  const seen = new Set<string>();
  return faults.filter(({ rule, events, position }) => {
    const key = `${rule} ${events.at(-1)?.position ?? position}`;
    return !seen.has(key) && seen.add(key);
  });
}

function notesOf(first: Step | null): Note[] {
  const notes: Note[] = [];
  for (let step = first; step !== null; step = step.inner)
    notes.push({ location: step.sources.locate(step.position), message: step.message });
  return notes;
}

function findingOf(
  { rule, message, position, events, trail, inner }: Fault,
  sources: SourceMap,
): Finding {
  const steps = [...events];
  let count = 0;
  let earlierCount = 0;
  for (let link = trail; link !== null && count++ < MOST_ASSUMPTIONS; link = link.previous) {
    const { time, position: place } = link;
    if (time < (events.at(0)?.time ?? 0) && earlierCount++ >= MOST_EARLIER_ASSUMPTIONS) break;
    if (events.some((event) => event.time === time)) continue;
    steps.push({
      sources,
      position: place,
      message: link.message,
      time,
      inner: null,
      isFailure: false,
    });
  }
  const path = steps.sort((first, second) => first.time - second.time).flatMap(notesOf);
  const location = sources.locate(position);
  return { rule, severity: "warning", message, location, path, notes: notesOf(inner) };
}
