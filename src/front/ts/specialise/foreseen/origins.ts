/**
 * Guesses with no profile. Objects are told apart by their *origin*, the constructor or literal that
 * made them, which a shape passes on to those that follow from it. What code claims of an origin is
 * checked against each layout at run time, so nothing here need be right.
 */
import type { PlainCell, ShapeCell, StaticKey } from "../../image/cells.ts";
import { isSameKey } from "../../image/image.ts";
import type { Analysis } from "../../infer/analysis.ts";
import { isClass } from "../../infer/calls.ts";
import { type ClassPlan, fieldKeyOf, fieldsGivenBy } from "../../infer/classes.ts";
import type { Flow } from "../../infer/flow.ts";
import { expectedThings, type FieldKey, Form, Group, type Thing } from "../../infer/things.ts";
import { isEmpty, NOTHING, type ValueType } from "../../infer/value-type.ts";
import { Guesses } from "../seen/guesses.ts";
import type { Statics } from "../statics.ts";

/** What an origin's objects are predicted to have under a key. */
export interface Member {
  /** One of the runtime's `Way`. */
  readonly way: "Field" | "Double" | "Constant" | "Accessor";
  /** Undefined if it is left for the runtime to find. */
  readonly place: number | undefined;
  readonly target?: Flow;
}

const LONGEST_CHAIN = 12;

export class Origins {
  readonly guesses: Guesses;
  private readonly analysis: Analysis;
  private readonly subclasses = new Map<ClassPlan | undefined, ClassPlan[]>();
  private readonly makers = new Map<Thing, Flow>();
  /** The fields that constructors are sure to give a thing, and their slots if those are known. */
  private readonly givenFields = new Map<Thing, Map<FieldKey, number | undefined>>();
  /** Prototypes that stand for those of several constructors, and so predict nothing. */
  private readonly blurred = new Set<Thing>();

  constructor(private readonly statics: Statics) {
    const { analysis } = statics;
    this.analysis = analysis;
    this.guesses = new Guesses(analysis.image);
    const prototypes = new Set<Thing>();
    for (const flow of analysis.flows.values()) {
      const { plan, offspring, closure } = flow;
      if (plan !== undefined && !this.subclasses.get(plan.parent)?.push(plan))
        this.subclasses.set(plan.parent, [plan]);
      if (offspring !== undefined) this.makers.set(offspring, flow);
      if (isConstructor(flow) && analysis.isReached(flow)) this.noteFields(flow);
      for (const thing of closure?.fields.get("prototype")?.type.things ?? [])
        (prototypes.has(thing) ? this.blurred : prototypes).add(thing);
    }
    // Numbered so that one test of a range serves a class and all its descendants.
    for (const root of this.subclasses.get(undefined) ?? []) {
      for (const instance of this.familyOf(root.instance)) this.guesses.numberOf(`${instance.id}`);
    }
  }

  /** The thing, and if it is a class's instance, those of the classes that extend that one. */
  familyOf(thing: Thing): Thing[] {
    if (thing.plan === undefined) return [thing];
    const family: Thing[] = [];
    const pending = [thing.plan];
    for (let plan = pending.pop(); plan !== undefined; plan = pending.pop()) {
      family.push(plan.instance);
      pending.push(...(this.subclasses.get(plan) ?? []));
    }
    return family;
  }

  hasOrigin(thing: Thing): boolean {
    return thing.layout !== undefined || this.makers.has(thing);
  }

  /** How many fields the constructors give the objects of a thing. */
  fieldCountOf(thing: Thing): number {
    return this.givenFields.get(thing)?.size ?? 0;
  }

  /** The name of the thing's guess, to which its shapes then lead the runtime. */
  enlist(thing: Thing): string {
    const { statics } = this;
    const maker = this.makers.get(thing);
    const holder = maker === undefined ? statics.shapeOf(thing) : statics.staticsOf(maker).info;
    // Literals share their shapes.
    const name =
      maker === undefined && thing.plan === undefined ? `shape ${holder.id}` : `${thing.id}`;
    const cell = this.analysis.image.findCell(holder.id) as PlainCell | ShapeCell;
    cell.fields.origin = this.guesses.cellOf(name);
    return name;
  }

  memberOf(thing: Thing, key: StaticKey, isWrite: boolean): Member | undefined {
    const slot = thing.layout?.findIndex((other) => isSameKey(other, key)) ?? -1;
    if (slot >= 0) {
      if (fieldOf(thing, fieldKeyOf(key)).things.some(isAccessor)) return undefined;
      return { way: this.statics.shapeOf(thing).unboxed[slot] ? "Double" : "Field", place: slot };
    }
    const inherited = typeof key === "string" ? this.inheritedBy(thing, key) : undefined;
    if (inherited !== undefined && isAccessor(inherited)) {
      const [half, ...others] = fieldOf(inherited, isWrite ? Group.Setter : Group.Getter).things;
      return others.length === 0 ? this.calling("Accessor", half?.flow) : undefined;
    }
    const given = this.givenFields.get(thing);
    if (given?.has(fieldKeyOf(key))) return { way: "Field", place: given.get(fieldKeyOf(key)) };
    const isOwn = !isEmpty(fieldOf(thing, fieldKeyOf(key)));
    return isWrite || isOwn ? undefined : this.calling("Constant", inherited?.flow);
  }

  /** Whether a class's instance or any of its prototypes is given the key. */
  mayHave(instance: Thing, key: StaticKey): boolean {
    const holders = [instance];
    for (let plan = instance.plan; plan !== undefined; plan = plan.parent)
      holders.push(plan.prototype);
    return holders.some((holder) => !isEmpty(fieldOf(holder, fieldKeyOf(key))));
  }

  private calling(way: Member["way"], flow: Flow | undefined): Member | undefined {
    if (flow === undefined || !this.analysis.isReached(flow)) return undefined;
    if (flow.hasStaticClosure) return { way, place: 0, target: flow };
    return flow.hasOneClosure || way === "Constant" ? { way, place: 0 } : undefined;
  }

  /** The one function or accessor that the nearest prototype with the key has. */
  private inheritedBy(thing: Thing, key: string): Thing | undefined {
    let level = thing.prototype.type.things;
    for (let depth = 0; depth < LONGEST_CHAIN && level.length > 0; depth++) {
      const clear = level.filter((link) => !this.blurred.has(link));
      const holder = clear.find((link) => !isEmpty(fieldOf(link, key)));
      if (holder !== undefined) {
        const found = expectedThings(fieldOf(holder, key));
        return found.length === 1 ? found[0] : undefined;
      }
      if (clear.length < level.length) return undefined;
      level = [...new Set(level.flatMap((link) => link.prototype.type.things))];
    }
    return undefined;
  }

  private noteFields(maker: Flow): void {
    const { fn } = maker;
    for (const { key, store, slot } of fieldsGivenBy(this.analysis, maker)) {
      const { things } = this.analysis.unnarrowedType(maker, fn.argument(store, 0));
      for (const thing of things) {
        if (thing.plan === undefined && thing.layout !== undefined) continue;
        const fields = this.givenFields.get(thing) ?? new Map();
        this.givenFields.set(thing, fields);
        const isPlaced = thing === maker.offspring && slot >= 0;
        if (isPlaced || !fields.has(fieldKeyOf(key)))
          fields.set(fieldKeyOf(key), isPlaced ? slot : undefined);
      }
    }
  }
}

/** Whether the `this` that it works on is likely to be unfinished. */
export function isConstructor({ script, firstPrototype }: Flow): boolean {
  return firstPrototype !== undefined || (script !== undefined && isClass(script));
}

function fieldOf(thing: Thing, key: FieldKey): ValueType {
  return thing.fields.get(key)?.type ?? NOTHING;
}

function isAccessor({ form }: Thing): boolean {
  return form === Form.Accessor;
}
