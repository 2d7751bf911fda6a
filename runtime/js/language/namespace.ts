/** The namespace objects of modules, ECMA-262 §10.4.6. */
import { Cell, type ValueList } from "../../heap/cell.ts";
import type { Compiled, int, Value } from "../../system.ts";
import { sameValue } from "../core/compare.ts";
import { defineShape } from "../core/declare.ts";
import { Attributes, type Descriptor, dataDescriptor, Fields } from "../core/descriptor.ts";
import { describeKey, type Key, keyOfString } from "../core/key.ts";
import { List } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import type { Shape } from "../core/shape.ts";
import { compareStrings } from "../core/string.ts";
import { JSSymbol } from "../core/symbol.ts";

/** The compiler makes one for each module whose namespace is used. */
export class ModuleExports extends Cell {
  namespace: ModuleNamespace | undefined = undefined;

  /** The names are in order, and `read` throws for a variable that is in its dead zone. */
  constructor(
    readonly names: ValueList<string>,
    readonly read: Compiled<(index: int) => Value>,
  ) {
    super();
  }
}

const EXPORT_ATTRIBUTES = Attributes.Writable | Attributes.Enumerable;

export class ModuleNamespace extends JSObject {
  constructor(
    shape: Shape,
    private readonly exports: ModuleExports,
  ) {
    super(shape);
  }

  override isOrdinary(key: Key): boolean {
    return key instanceof JSSymbol && key.isPrivate;
  }

  private indexOf(key: Key): int {
    const names = this.exports.names;
    const wanted = describeKey(key);
    let low = 0;
    for (let high = names.length; low < high; ) {
      const middle = (low + high) >> 1;
      const order = compareStrings(names[middle], wanted);
      if (order === 0) return middle;
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return -1;
  }

  override getOwn(key: Key): Descriptor | undefined {
    if (key instanceof JSSymbol) return super.getOwn(key);
    const index = this.indexOf(key);
    const read = this.exports.read;
    return index < 0 ? undefined : dataDescriptor(read(index), EXPORT_ATTRIBUTES);
  }

  override defineOwn(key: Key, descriptor: Descriptor): boolean {
    if (key instanceof JSSymbol) return super.defineOwn(key, descriptor);
    const current = this.getOwn(key);
    if (current === undefined || descriptor.isAccessor) return false;
    if (((descriptor.attributes ^ EXPORT_ATTRIBUTES) & descriptor.fields & Attributes.Plain) !== 0)
      return false;
    return !descriptor.has(Fields.Value) || sameValue(descriptor.value, current.value);
  }

  override has(key: Key): boolean {
    return key instanceof JSSymbol ? super.has(key) : this.indexOf(key) >= 0;
  }

  override set(_key: Key, _value: Value, _receiver: Value): boolean {
    return false;
  }

  override delete(key: Key): boolean {
    return key instanceof JSSymbol ? super.delete(key) : this.indexOf(key) < 0;
  }

  override ownKeys(): ValueList<Key> {
    const keys = new List<Key>();
    for (const name of this.exports.names) keys.push(keyOfString(name));
    for (const key of super.ownKeys()) keys.push(key);
    return keys.finish();
  }
}

const NAMESPACE_SHAPE = defineShape(ModuleNamespace, null);

export function namespaceOf(exports: ModuleExports): ModuleNamespace {
  const known = exports.namespace;
  if (known !== undefined) return known;
  const namespace = new ModuleNamespace(NAMESPACE_SHAPE, exports);
  namespace.addProperty(Symbol.toStringTag, "Module", Attributes.None);
  namespace.preventExtensions();
  exports.namespace = namespace;
  return namespace;
}
