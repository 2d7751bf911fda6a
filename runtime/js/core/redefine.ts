/** The two halves of ValidateAndApplyPropertyDescriptor, ECMA-262 §10.1.6.3. */
import { sameValue } from "./compare.ts";
import {
  Attributes,
  accessorDescriptor,
  type Descriptor,
  dataDescriptor,
  Fields,
} from "./descriptor.ts";

export function isCompatibleDescriptor(
  isExtensible: boolean,
  wanted: Descriptor,
  current: Descriptor | undefined,
): boolean {
  if (current === undefined) return isExtensible;
  if (current.isConfigurable) return true;
  if (wanted.isConfigurable) return false;
  if (wanted.has(Fields.Enumerable) && wanted.isEnumerable !== current.isEnumerable) return false;
  if (current.isAccessor) {
    if (wanted.isData || (wanted.has(Fields.Getter) && wanted.getter !== current.getter))
      return false;
    return !wanted.has(Fields.Setter) || wanted.setter === current.setter;
  }
  if (wanted.isAccessor) return false;
  if (current.isWritable) return true;
  return (
    !wanted.isWritable && (!wanted.has(Fields.Value) || sameValue(wanted.value, current.value))
  );
}

/** The whole descriptor of a property after a change. */
export function mergeDescriptors(current: Descriptor, change: Descriptor): Descriptor {
  const given = change.fields & Attributes.Plain;
  const attributes = (current.attributes & ~given) | (change.attributes & given);
  if (change.isAccessor || (current.isAccessor && !change.isData)) {
    const getter = change.has(Fields.Getter) ? change.getter : current.getter;
    const setter = change.has(Fields.Setter) ? change.setter : current.setter;
    return accessorDescriptor(getter, setter, attributes);
  }
  return dataDescriptor(change.has(Fields.Value) ? change.value : current.value, attributes);
}
