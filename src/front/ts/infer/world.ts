/**
 * The things of a program, and what code that inference cannot follow may do to them.
 *
 * Such code, the runtime included, is *foreign*. It can list and read the enumerable fields of a
 * thing that has escaped to it, but reads the others, and assigns to any, only under the names that
 * some access to an unknown object spells. Reflection on an unknown object is *chaos*: from then
 * on, anything may have been done to whatever has escaped and to the built-in prototypes.
 */
import { NO_POSITION } from "../../../source/source-map.ts";
import { CellForm, type Constant, HOLE, isReference, type StaticCell } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { isTaggableInteger } from "../image/tags.ts";
import type { Flow } from "./flow.ts";
import { Solver } from "./solver.ts";
import { type FieldKey, Form, Group, isInternal, isPrivate, Thing, Variable } from "./things.ts";
import {
  FOREIGN,
  FRACTION,
  Kind,
  NOTHING,
  ofKinds,
  ofName,
  ofRange,
  ofThing,
  restrict,
  UNDEFINED,
  UNKNOWN,
  type ValueType,
} from "./value-type.ts";

/** What the built-ins look up on objects that a program hands them. */
const READ_BY_RUNTIME = `toString valueOf toJSON toLocaleString toISOString join then resolve next
  return throw done value length name message cause stack get set add has keys size enumerable
  configurable writable exec flags source index groups lastIndex global unicode unicodeSets sticky
  dotAll multiline ignoreCase hasIndices raw maxByteLength apply construct defineProperty
  deleteProperty getOwnPropertyDescriptor getPrototypeOf setPrototypeOf isExtensible ownKeys
  preventExtensions errors prototype`;
const WRITTEN_BY_RUNTIME = ["length", "lastIndex", "stack"];
/** Globals that no other object leads to. */
const NAMESPACES = ["Math", "JSON", "Reflect", "Atomics", "console", "performance", "process"];

export abstract class World extends Solver {
  isChaotic = false;
  chaosAt = NO_POSITION;
  /** The source that is to blame for what happens now. */
  protected cause = NO_POSITION;
  readonly reflection: Thing;
  /** The part of that which a plain object inherits: Object.prototype and what that holds. */
  readonly inherited: Thing;
  readonly global: Thing;
  /** Not empty once an unknown object may be a built-in constructor, or an heir of one. */
  readonly looseConstructors = new Variable();
  private thingCount = 0;
  private readonly staticThings = new Map<number, Thing>();
  private readonly namedThings = new Map<string, Thing>();
  readonly escaped: Thing[] = [];
  private readonly unsettled: Thing[] = [];
  private readonly foreignReads = new Set<FieldKey>(READ_BY_RUNTIME.split(/\s+/));
  private readsEveryKey = false;
  /** Fields of escaped things that nothing foreign has named yet. */
  private readonly unnamed = new Map<FieldKey, Variable[]>();
  private readonly foreignWrites = new Map<FieldKey, Variable>();
  /** By key: all that escaped things hold, and what is assigned to objects that nothing is known of. */
  private readonly predictions = new Map<FieldKey, Variable>();
  private readonly blindWrites = new Map<FieldKey, Variable>();
  /** Empty until all that follows from the flow of values is known, so that keys only fill the gaps. */
  private readonly guessesByName = new Variable();
  private readonly visitedCells = new Set<number>();
  private readonly unreachedByReflection = new Set<number>();

  constructor(readonly image: Image) {
    super();
    this.reflection = this.makeThing(Form.Reflection, NOTHING);
    this.inherited = this.makeThing(Form.Reflection, NOTHING);
    const globalCell = image.runtimeCell("GlobalObject");
    this.unreachedByReflection.add(globalCell.id);
    for (const name of NAMESPACES) {
      const value = this.declaredValue(globalCell, name);
      if (isReference(value)) this.unreachedByReflection.add(value.id);
    }
    this.global = this.runtimeThing("GlobalObject");
    this.foreignReads.add(Group.Elements).add(Group.Symbols);
    for (const key of [...WRITTEN_BY_RUNTIME, Group.Elements])
      this.writeForeign(key, UNKNOWN, false);
  }

  /** What a built-in object is likely to have under a key. */
  protected abstract predictedMember(key: FieldKey): ValueType;
  /** Lets foreign code call a function. */
  protected abstract release(flow: Flow): void;
  /** Whether foreign code could do more with this built-in function than with any other. */
  protected abstract isReflective(thing: Thing): boolean;

  makeThing(form: Form, prototype: ValueType): Thing {
    const thing = new Thing(this.thingCount++, form);
    thing.prototype.type = prototype;
    thing.prototype.isFinal = prototype !== NOTHING;
    return thing;
  }

  // Constants

  typeOfConstant(constant: Constant): ValueType {
    switch (typeof constant) {
      case "undefined":
        return UNDEFINED;
      case "boolean":
        return ofKinds(constant ? Kind.True : Kind.False);
      case "number":
        if (isTaggableInteger(constant)) return ofRange(constant, constant);
        return Number.isFinite(constant) && constant !== 0 ? FRACTION : ofKinds(Kind.Inexact);
      case "string":
        return ofName(/^\d/.test(constant) ? Kind.Text : Kind.Atom, constant);
      case "bigint":
        return UNKNOWN;
      default:
        if (constant === null) return ofKinds(Kind.Null);
        return constant.id === HOLE.id ? ofKinds(Kind.Hole) : this.typeOfCell(constant.id);
    }
  }

  runtimeThing(name: string): Thing {
    const thing =
      this.namedThings.get(name) ?? this.typeOfCell(this.image.runtimeCell(name).id).things[0];
    this.namedThings.set(name, thing);
    return thing;
  }

  /** What a built-in's data property starts as. */
  declaredValue(cell: StaticCell | undefined, name: string): Constant {
    return cell?.form === CellForm.Object ? this.image.ownProperty(cell, name)?.value : undefined;
  }

  private typeOfCell(id: number): ValueType {
    const known = this.staticThings.get(id);
    if (known !== undefined) return ofThing(known);
    const cell = this.image.findCell(id);
    if (cell === undefined || cell.form === CellForm.Shape) return UNKNOWN;
    if (cell.form === CellForm.Atom) return this.typeOfConstant(cell.text);
    if (cell.kind === "JSSymbol") return ofName(Kind.Symbol, id);
    const isBuiltIn = cell.form === CellForm.Object && !this.image.cells.has(id);
    if (!isBuiltIn && cell.kind !== "Box") {
      this.escapeContents(cell);
      return cell.form === CellForm.Object ? FOREIGN : UNKNOWN;
    }
    const thing = this.makeThing(isBuiltIn ? Form.BuiltIn : Form.Box, NOTHING);
    this.staticThings.set(id, thing);
    if (cell.form === CellForm.Plain) {
      const initial = "value" in cell.fields ? cell.fields.value : 0;
      this.write(this.fieldOf(thing, Group.Elements), this.typeOfConstant(initial));
      return ofThing(thing);
    }
    thing.cell = cell;
    thing.prototype.type = this.typeOfConstant(cell.prototype);
    thing.prototype.isFinal = true;
    // Any object's `constructor` may lead to a built-in one.
    if (this.isBuiltInConstructor(thing)) this.markEscaped(thing);
    if (this.isChaotic) this.exposeToChaos(thing);
    return ofThing(thing);
  }

  /** The runtime reads a static cell that it is given, such as a namespace's table of boxes. */
  private escapeContents(cell: StaticCell): void {
    if (this.visitedCells.has(cell.id) || cell.form === CellForm.Atom) return;
    this.visitedCells.add(cell.id);
    const contents = Object.values(cell.fields);
    const more = cell.form === CellForm.Plain ? cell.items : [];
    const values = cell.form === CellForm.Object ? cell.properties.map(({ value }) => value) : [];
    for (const constant of [...contents, ...more, ...values]) {
      if (isReference(constant)) this.escape(this.typeOfCell(constant.id));
    }
  }

  // Fields

  fieldOf(thing: Thing, key: FieldKey): Variable {
    let field = thing.fields.get(key);
    if (field !== undefined) return field;
    field = new Variable();
    thing.fields.set(key, field);
    if (thing.isEscaped) this.exposeField(thing, key, field);
    return field;
  }

  /** What has been put under a key of the thing itself. */
  readField(thing: Thing, key: FieldKey): ValueType {
    const own = this.read(this.fieldOf(thing, key));
    this.read(thing.state);
    if (!thing.isEscaped || thing.form === Form.Accessor) return own;
    if (isInternal(key)) return this.join(own, UNKNOWN);
    if (thing.isWild && !isPrivate(key))
      return this.join(this.join(own, UNKNOWN), this.read(variableIn(this.blindWrites, key)));
    return this.join(own, this.read(variableIn(this.foreignWrites, key)));
  }

  writeField(thing: Thing, key: FieldKey, type: ValueType): void {
    this.write(this.fieldOf(thing, key), type);
  }

  /** What reading a key of an unknown object gives. It is blind if nothing else predicts that. */
  readForeign(key: FieldKey, isBlind: boolean): ValueType {
    this.nameForeign(key);
    if (!isBlind || !this.isGuessingByName()) return UNKNOWN;
    const predicted = this.read(variableIn(this.predictions, key));
    // All arrays share this key, so it only says whether to reckon with doubles.
    if (key === Group.Elements) return this.join(UNKNOWN, restrict(predicted, Kind.Double, []));
    return this.joinAll([UNKNOWN, predicted, this.predictedMember(key)]);
  }

  writeForeign(key: FieldKey, type: ValueType, isBlind: boolean): void {
    this.nameForeign(key);
    this.escape(type);
    this.write(variableIn(this.foreignWrites, key), type);
    if (!isBlind || !this.isGuessingByName()) return;
    this.write(variableIn(this.predictions, key), type);
    if (typeof key === "string") this.write(variableIn(this.blindWrites, key), type);
  }

  protected startGuessingByName(): void {
    this.write(this.guessesByName, FOREIGN);
    this.guessesByName.isFinal = true;
  }

  private isGuessingByName(): boolean {
    return this.read(this.guessesByName) !== NOTHING;
  }

  /** A thing that only ever comes beside `Foreign`, to carry predictions for some foreign objects. */
  makePredictedThing(): Thing {
    const thing = this.makeThing(Form.Object, NOTHING);
    this.makeThingWild(thing);
    return thing;
  }

  /** An unknown object is read under an unknown key. */
  readEveryKey(): void {
    if (this.readsEveryKey) return;
    this.readsEveryKey = true;
    for (const key of [...this.unnamed.keys()]) if (!isPrivate(key)) this.nameForeign(key);
  }

  private nameForeign(key: FieldKey): void {
    this.foreignReads.add(key);
    const fields = this.unnamed.get(key);
    if (fields === undefined) return;
    this.unnamed.delete(key);
    for (const field of fields) this.expose(field);
  }

  private exposeField(thing: Thing, key: FieldKey, field: Variable): void {
    if (typeof key === "string" || isPrivate(key)) {
      field.mirror = variableIn(this.predictions, key);
      this.write(field.mirror, field.type);
    }
    const needsName =
      isPrivate(key) || (thing.hidden.has(key) && !this.readsEveryKey && !thing.isWild);
    if (!needsName || this.foreignReads.has(key)) this.expose(field);
    else if (this.unnamed.has(key)) this.unnamed.get(key)?.push(field);
    else this.unnamed.set(key, [field]);
  }

  // Escaping

  isBuiltInConstructor({ cell }: Thing): boolean {
    return cell !== undefined && this.image.ownProperty(cell, "prototype") !== undefined;
  }

  escapeThing(thing: Thing): void {
    this.noteIfConstructor(thing);
    this.markEscaped(thing);
  }

  private noteIfConstructor(thing: Thing): void {
    if (this.isBuiltInConstructor(thing)) this.write(this.looseConstructors, FOREIGN);
  }

  private markEscaped(thing: Thing): void {
    if (thing.isEscaped) return;
    thing.isEscaped = true;
    thing.escapedAt = this.cause;
    this.escaped.push(thing);
    this.unsettled.push(thing);
  }

  /** For what is converted or shown, but not kept: its own code may run, yet a built-in's is harmless. */
  convert(type: ValueType): void {
    for (const thing of type.things) if (thing.form !== Form.Reflection) this.escapeThing(thing);
  }

  /** `prototype` is what may become theirs. */
  makeWild(type: ValueType, prototype: ValueType): void {
    if ((type.kinds & Kind.Foreign) !== 0) this.startChaos();
    for (const thing of type.things) {
      this.makeThingWild(thing);
      this.write(thing.adopted, prototype);
    }
  }

  makeThingWild(thing: Thing): void {
    if (thing.isWild) return;
    this.escapeThing(thing);
    thing.isWild = true;
    thing.wildAt = this.isChaotic ? this.chaosAt : this.cause;
    this.unsettled.push(thing);
  }

  startChaos(): void {
    if (this.isChaotic) return;
    this.isChaotic = true;
    this.chaosAt = this.cause;
    this.readEveryKey();
    this.exposeAllToChaos();
  }

  private exposeAllToChaos(): void {
    for (const thing of [...this.escaped, ...this.staticThings.values()]) this.exposeToChaos(thing);
  }

  private exposeToChaos(thing: Thing): void {
    const { cell } = thing;
    const isReached =
      cell !== undefined && (this.global.isEscaped || !this.unreachedByReflection.has(cell.id));
    if (isReached || thing.isEscaped) this.makeThingWild(thing);
  }

  /** Follows up the things that have escaped or turned wild; a list, since the chains are long. */
  protected settleEscapes(): void {
    for (let thing = this.unsettled.pop(); thing !== undefined; thing = this.unsettled.pop()) {
      this.cause = thing.escapedAt;
      if (this.isChaotic) {
        thing.isWild = true;
        thing.wildAt ||= this.chaosAt;
      }
      this.wakeReaders(thing.state);
      thing.state.isFinal = thing.isWild;
      for (const [key, field] of thing.fields) this.exposeField(thing, key, field);
      for (const parent of thing.prototype.type.things) this.escapeParent(parent);
      if (thing.flow !== undefined) this.release(thing.flow);
      if (thing.form === Form.Reflection || this.isReflective(thing)) this.startChaos();
      if (thing === this.global) {
        this.startChaos();
        this.exposeAllToChaos();
      }
    }
  }

  addPrototype(thing: Thing, prototype: ValueType): void {
    this.write(thing.prototype, prototype);
    if (thing.isEscaped) for (const parent of prototype.things) this.escapeParent(parent);
  }

  /** Foreign code reads a built-in prototype through its heirs, but needs reflection to hold it. */
  private escapeParent(parent: Thing): void {
    if (parent.form === Form.BuiltIn) this.noteIfConstructor(parent);
    else this.escapeThing(parent);
  }
}

function variableIn(variables: Map<FieldKey, Variable>, key: FieldKey): Variable {
  let variable = variables.get(key);
  if (variable === undefined) {
    variable = new Variable();
    variables.set(key, variable);
  }
  return variable;
}
