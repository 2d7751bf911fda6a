/** The static cells and entries that specialised code names, each made when it is first wanted. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { type Global, GlobalKind } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import type { Constant, Reference, StaticKey } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { WORD_SIZE } from "../image/storage.ts";
import type { Analysis } from "../infer/analysis.ts";
import { isClass } from "../infer/calls.ts";
import { type ClassPlan, fieldKeyOf, isTentative } from "../infer/classes.ts";
import { type Flow, forEachUse, isOperation } from "../infer/flow.ts";
import { isPrivate, type Thing } from "../infer/things.ts";
import { isEmpty, isOnly, Kind, onlyThing, type ValueType } from "../infer/value-type.ts";
import { DIRECT_ARGUMENTS } from "../managed.ts";
import { BodyParameter, FunctionKind, type ScriptFunction } from "../program.ts";
import type { Convention } from "./conventions.ts";
import type { Emitter } from "./emitter.ts";
import type { Origins } from "./foreseen/origins.ts";
import type { ScriptProfile } from "./seen/profile.ts";
import { SourceTexts } from "./source-texts.ts";
import { UnboxedFields } from "./unboxed-fields.ts";

const MOST_SPARE_SLOTS = 12;
/** Room for what code that inference does not follow may add to an empty object. */
const SLOTS_OF_EMPTY_OBJECT = 4;

/** For each kind that has its own: the prototype of its functions, and of their `prototype`s. */
const SPECIAL_PROTOTYPES = new Map<FunctionKind, readonly [string, string?]>([
  [FunctionKind.Generator, ["GeneratorFunctionPrototype", "GeneratorPrototype"]],
  [FunctionKind.Async, ["AsyncFunctionPrototype"]],
  [FunctionKind.AsyncGenerator, ["AsyncGeneratorFunctionPrototype", "AsyncGeneratorPrototype"]],
]);

export interface StaticShape extends Reference {
  readonly size: number;
  /** By slot: whether it holds a bare double. */
  readonly unboxed: readonly boolean[];
}

/** `unused` is never entered. `construct` makes an instance, and goes on to the callee's own entry. */
export type SharedEntry = "unused" | "construct";

/** What the closures of one function share. */
export interface FunctionStatics {
  readonly info: Reference;
  /** Their bodies are made last, when it is known whether anything goes through them. */
  readonly entry: Reference;
  /** Undefined unless it has one of its own. */
  readonly constructEntry: Global | undefined;
}

export class Statics {
  readonly functions = new Map<Flow, FunctionStatics>();
  readonly conventions = new Map<Flow, Convention>();
  /** Which bodies call which directly. */
  readonly directCalls = new Map<Flow, Set<Flow>>();
  /** The things with static shapes that have escaped, by their keys: what an unknown object may be. */
  readonly escapedByKey = new Map<string | number, Thing[]>();
  readonly unboxedFields: UnboxedFields;
  /** The entries that many functions have, made when first wanted. */
  readonly sharedEntries = new Map<SharedEntry, Global>();
  /** Undefined unless hot code bets on predictions. */
  origins: Origins | undefined;
  private readonly image: Image;
  private readonly sources: SourceTexts;
  private readonly shapesOfThings = new Map<Thing, StaticShape>();
  private readonly shapes = new Map<string | Thing, StaticShape>();
  private readonly closures = new Map<Flow, Reference>();
  private readonly caches = new Map<string, Reference>();

  constructor(
    readonly analysis: Analysis,
    readonly profile?: ScriptProfile,
  ) {
    this.image = analysis.image;
    this.unboxedFields = new UnboxedFields(analysis, profile?.layouts);
    const visible = [...analysis.flows.values()].filter((flow) => this.isVisible(flow));
    this.sources = new SourceTexts(
      this.image,
      visible.flatMap(({ script }) => script ?? []),
    );
    for (const thing of analysis.isSolved ? analysis.escaped : []) {
      for (const key of (thing.layout ?? []).map(fieldKeyOf)) {
        const things = this.escapedByKey.get(key) ?? [];
        this.escapedByKey.set(key, things);
        things.push(thing);
      }
    }
  }

  /** The constant that all values of a type are, if they are one. */
  constantOf(type: ValueType): { readonly value: Constant } | undefined {
    const thing = onlyThing(type);
    if (thing?.cell !== undefined) return { value: thing.cell };
    if (thing?.flow?.hasStaticClosure) return { value: this.closureOf(thing.flow) };
    if (isEmpty(type) || type.things.length > 0) return undefined;
    if (type.kinds === Kind.Undefined || type.kinds === Kind.Null)
      return { value: type.kinds === Kind.Null ? null : undefined };
    if (type.kinds === Kind.True || type.kinds === Kind.False)
      return { value: type.kinds === Kind.True };
    if (type.kinds === Kind.Integer && type.low === type.high) return { value: type.low };
    if (type.name === undefined) return undefined;
    if (typeof type.name === "string")
      return isOnly(type, Kind.String) ? { value: type.name } : undefined;
    return isOnly(type, Kind.Symbol) ? { value: { id: type.name } } : undefined;
  }

  // Shapes

  slotOffset(slot: number): number {
    return this.image.runtimeClass("JSObject").size + slot * WORD_SIZE;
  }

  /** The thing must have a layout. */
  shapeOf(thing: Thing): StaticShape {
    const shape = this.shapesOfThings.get(thing) ?? this.chooseShape(thing);
    this.shapesOfThings.set(thing, shape);
    return shape;
  }

  private chooseShape(thing: Thing): StaticShape {
    const keys = thing.layout ?? [];
    const added = [...thing.fields].filter(
      ([key, field]) =>
        (typeof key === "string" || isPrivate(key)) &&
        !thing.definite.has(key) &&
        !isEmpty(field.type),
    );
    const isOpen = thing.isEscaped && keys.length === 0;
    const className = thing.plan?.maker.script?.name;
    const layouts = this.profile?.layouts;
    // An instance's shape never grows, and its fields may all be ones that its constructor assigns.
    const mostSpare =
      className === undefined
        ? MOST_SPARE_SLOTS
        : Math.max(this.image.runtimeNumber("MOST_INLINE_SLOTS") - keys.length, 0);
    const seen = className === undefined ? 0 : (layouts?.slotsOf(className) ?? 0) - keys.length;
    const spare = Math.min(
      Math.max(added.length, seen, isOpen ? SLOTS_OF_EMPTY_OBJECT : 0),
      mostSpare,
    );
    const unboxed = keys.map((_, slot) => this.unboxedFields.isUnboxed(thing, slot));
    if (thing.plan === undefined)
      return this.literalShape(keys as readonly string[], spare, unboxed);
    // The class fills in the prototype when it is made.
    return this.shape(thing, null, keys, spare, unboxed);
  }

  literalShape(
    keys: readonly string[],
    spare = keys.length === 0 ? SLOTS_OF_EMPTY_OBJECT : 0,
    unboxed = keys.map(() => false),
  ): StaticShape {
    return this.shape(
      JSON.stringify([keys, spare, unboxed]),
      this.image.runtimeCell("ObjectPrototype"),
      keys,
      spare,
      unboxed,
    );
  }

  hasShapeOf(emitter: Emitter, cell: Value, thing: Thing): Value {
    return emitter.binary(Op.Eq, emitter.layoutOf(cell), emitter.tagged(this.shapeOf(thing)));
  }

  private shape(
    identity: string | Thing,
    prototype: Reference | null,
    keys: readonly StaticKey[],
    spare: number,
    unboxed: readonly boolean[],
  ): StaticShape {
    let shape = this.shapes.get(identity);
    if (shape === undefined) {
      const attributes = this.image.runtimeNumber("Attributes.Plain");
      const { id, fields } = this.image.shape(
        "JSObject",
        prototype,
        keys.map((key) => ({ key, attributes })),
        spare,
      );
      if (typeof identity !== "string")
        fields.flags = this.image.runtimeNumber(
          isTentative(identity.plan as ClassPlan) ? "ShapeFlag.Tentative" : "ShapeFlag.Planned",
        );
      const bitOf = (slot: number): bigint => 1n << BigInt(this.slotOffset(slot) / WORD_SIZE);
      fields.rawWords = unboxed.reduce(
        (mask, isUnboxed, slot) => (isUnboxed ? mask | bitOf(slot) : mask),
        0n,
      );
      shape = { id, size: this.slotOffset(keys.length + spare), unboxed };
      this.shapes.set(identity, shape);
    }
    return shape;
  }

  // Functions

  captureOffset(index: number): number {
    return this.image.runtimeClass("JSFunction").size + index * WORD_SIZE;
  }

  closureShape({ kind }: ScriptFunction, captureCount: number): StaticShape {
    const [prototypeName] = SPECIAL_PROTOTYPES.get(kind) ?? ["FunctionPrototype"];
    const identity = `${prototypeName} ${captureCount}`;
    let shape = this.shapes.get(identity);
    if (shape === undefined) {
      const cell = this.image.shape(
        "JSFunction",
        this.image.runtimeCell(prototypeName),
        [],
        captureCount,
      );
      // The room after the function's fields is for what it captures, and not for properties.
      cell.fields.inlineCount = 0;
      shape = { id: cell.id, size: this.captureOffset(captureCount), unboxed: [] };
      this.shapes.set(identity, shape);
    }
    return shape;
  }

  closureOf(flow: Flow): Reference {
    let closure = this.closures.get(flow);
    if (closure === undefined) {
      const { entry, info } = this.staticsOf(flow);
      const layout = this.closureShape(flow.script as ScriptFunction, 0);
      closure = this.image.cell(
        "JSFunction",
        { layout: { id: layout.id }, entry, info },
        [],
        "closure",
      );
      this.closures.set(flow, closure);
    }
    return closure;
  }

  staticsOf(flow: Flow): FunctionStatics {
    const known = this.functions.get(flow);
    if (known !== undefined) return known;
    const { image, analysis } = this;
    const script = flow.script as ScriptFunction;
    const { kind, body } = script;
    const declare = (role: string): Global =>
      image.module.declareUnique(`${body.name}.${role}`, GlobalKind.Function);
    const isReached = analysis.isReached(flow);
    const isVisible = this.isVisible(flow);
    let entry: Reference;
    if (isClass(script)) entry = image.runtimeFunction("refuseCallOfClass");
    else entry = isReached ? declare("entry") : this.sharedEntry("unused");
    const isOrdinary = kind === FunctionKind.Ordinary;
    let constructEntry: Global | undefined;
    let shared: Global | undefined;
    if (isOrdinary || isClass(script)) {
      if (!isReached || !isVisible) shared = this.sharedEntry("unused");
      else if (isOrdinary && this.ignoresInstance(flow)) shared = this.sharedEntry("construct");
      else constructEntry = declare("construct");
    }
    const flag = (name: string, isSet: boolean): number =>
      isSet ? image.runtimeNumber(`FunctionFlag.${name}`) : 0;
    const instanceParent = SPECIAL_PROTOTYPES.get(kind)?.[1];
    const fields = {
      name: script.name,
      length: script.length,
      flags:
        flag("MakesPrototype", isOrdinary) |
        flag("IsClass", isClass(script)) |
        flag("IsSloppy", isOrdinary && !script.isStrict),
      source: isVisible ? this.sources.of(script) : "",
      instanceParent: instanceParent === undefined ? undefined : image.runtimeCell(instanceParent),
      ...(shared === undefined ? {} : { constructEntry: shared }),
      ...(constructEntry === undefined
        ? {}
        : { constructEntry, fieldCount: this.countFields(flow) }),
    };
    const identity = this.profile?.recording && this.profile.sitesOf(flow).identity;
    const made = {
      info:
        identity === undefined
          ? image.cell(
              flow.offspring === undefined ? "FunctionInfo" : "OriginInfo",
              flow.offspring === undefined ? fields : { ...fields, origin: undefined },
              [],
              `${body.name}.info`,
            )
          : image.cell("RecordedInfo", { ...fields, identity }),
      entry: { id: entry.id },
      constructEntry,
    };
    image.setCold(made.info, true);
    this.functions.set(flow, made);
    return made;
  }

  /** Whether code that inference does not follow may hold its closures. */
  isVisible({ closure }: Flow): boolean {
    return !this.analysis.isSolved || closure?.isEscaped === true;
  }

  /** As most ordinary functions do, which are never meant for `new`. Its arguments fit in registers. */
  private ignoresInstance(flow: Flow): boolean {
    const { parameterCount } = flow.script as ScriptFunction;
    const end = BodyParameter.FirstNamed + Math.min(parameterCount, DIRECT_ARGUMENTS);
    return (this.conventions.get(flow) as Convention).kept.every(
      (index) => index < end && index !== BodyParameter.This && index !== BodyParameter.NewTarget,
    );
  }

  private sharedEntry(role: SharedEntry): Global {
    const global =
      this.sharedEntries.get(role) ?? this.image.module.declareUnique(role, GlobalKind.Function);
    this.sharedEntries.set(role, global);
    return global;
  }

  /** How many properties a constructor gives `this` by name. */
  private countFields(flow: Flow): number {
    const { fn } = flow;
    const self = fn.parameter(ENTRY, BodyParameter.This);
    const stores = [Dynamic.Set, Dynamic.SetSloppy, Dynamic.Define, Dynamic.DefinePrivate];
    const names = new Set<Constant>();
    forEachUse(flow, (value, user, index) => {
      const source = fn.op(value) === Op.Result ? fn.first(value) : value;
      const isSelf =
        value === self ||
        isOperation(fn, source, Dynamic.SloppyThis) ||
        (isOperation(fn, source, Dynamic.Construct) &&
          fn.argument(source, 0) !== fn.argument(source, 2));
      if (!isSelf || index !== 0 || !stores.some((operation) => isOperation(fn, user, operation)))
        return;
      names.add(this.image.constantOf(fn, fn.argument(user, 1))?.value);
    });
    const predicted = flow.offspring && this.origins?.fieldCountOf(flow.offspring);
    const count =
      flow.script?.kind === FunctionKind.Ordinary
        ? Math.max(names.size, predicted ?? 0)
        : names.size;
    return Math.min(count, this.image.runtimeNumber("MOST_INLINE_SLOTS"));
  }

  noteDirectCall(caller: Flow, callee: Flow): void {
    this.directCalls.set(caller, (this.directCalls.get(caller) ?? new Set()).add(callee));
  }

  // Caches

  /** Accesses under one `scope` share a cache. */
  cacheFor(emitter: Emitter, scope: string, key: StaticKey, mode: string): Value {
    const identity = `${scope} ${mode} ${typeof key === "string" ? `.${key}` : key.id}`;
    let cache = this.caches.get(identity);
    if (cache === undefined) {
      cache = this.image.cell(
        "PropertyCache",
        { key, mode: this.image.runtimeNumber(`AccessMode.${mode}`) },
        [],
        "cache",
      );
      this.image.setCold(cache, true);
      this.caches.set(identity, cache);
    }
    if (emitter.heat !== 0) this.image.setCold(cache, false);
    return emitter.tagged(cache);
  }
}
