/**
 * Lays out structs and unions as the System V ABIs and GCC do. Members are first placed at bit
 * offsets; each bit-field then gets the unit of memory through which it is accessed.
 */
import { type Member, type Tag, type Type, UNKNOWN } from "./type.ts";
import { alignAtomic, holdsConst, qualified } from "./variants.ts";

/** A member as it was declared. */
export interface Field {
  readonly name: string;
  readonly position: number;
  readonly type: Type;
  /** Null unless it is a bit-field. */
  readonly width: number | null;
  /** What `aligned` or `_Alignas` asked for, or 0. */
  readonly align: number;
  readonly isPacked: boolean;
}

export interface RecordOptions {
  readonly isPacked: boolean;
  readonly align: number;
  /** The cap that `#pragma pack` puts on the alignment of members, or 0. */
  readonly pragmaPack: number;
  readonly unnamedBitFieldsAlign?: boolean;
}

/** Sizes may pass 32 bits, so this avoids masks. */
export function alignUp(value: number, align: number): number {
  return value + ((align - (value % align)) % align);
}

export function fieldAlignment(field: Field, options: RecordOptions): number {
  const { pragmaPack } = options;
  // Under the pragma, a packed bit-field still aligns its record.
  const isPacked = (options.isPacked || field.isPacked) && (field.width === null || !pragmaPack);
  const align = Math.max(isPacked ? 1 : field.type.align, field.align);
  return pragmaPack === 0 ? align : Math.min(align, pragmaPack);
}

/** The first bit at or after `next` where a field may start. */
function placeField(field: Field, next: number, options: RecordOptions): number {
  const { type, width } = field;
  if (width === null) return alignUp(next, fieldAlignment(field, options) * 8);
  const unit = type.align * 8;
  if (width === 0) return alignUp(next, Math.max(unit, field.align * 8));
  const asked = options.pragmaPack === 0 ? field.align : Math.min(field.align, options.pragmaPack);
  const start = asked === 0 ? next : alignUp(next, asked * 8);
  if (options.isPacked || field.isPacked || options.pragmaPack !== 0) return start;
  return alignUp((start % unit) + width, unit) > type.size * 8 ? alignUp(start, unit) : start;
}

function bitsOf(field: Field): number {
  return field.width ?? (field.type.size === UNKNOWN ? 0 : field.type.size * 8);
}

/**
 * Picks the widest aligned unit that holds a bit-field and stays within the bytes from `low` to
 * `high`, so that neighbouring fields share a unit and no other member is ever rewritten.
 */
function bitFieldMember(field: Field, start: number, low: number, high: number): Member {
  const { name, position, type } = field;
  const width = bitsOf(field);
  let offset = Math.floor(start / 8);
  let bytes = Math.ceil(((start % 8) + width) / 8);
  for (let unit = type.size; unit >= bytes; unit >>= 1) {
    const first = offset - (offset % unit);
    if (first >= low && first + unit <= high && start + width <= (first + unit) * 8) {
      offset = first;
      bytes = unit;
      break;
    }
  }
  const bitField = { shift: start - offset * 8, width, bytes };
  return { name, position, type, offset, align: 1, bitField };
}

/** For each field, the byte where the next ordinary member or zero-width bit-field starts. */
function runEnds(fields: readonly Field[], starts: readonly number[], size: number): number[] {
  const ends = starts.slice();
  let end = size;
  for (let index = fields.length - 1; index >= 0; index--) {
    ends[index] = end;
    if (!fields[index].width) end = starts[index] / 8;
  }
  return ends;
}

function addNames(tag: Tag, member: Member): void {
  if (member.name !== "") {
    tag.membersByName.set(member.name, member);
    return;
  }
  for (const inner of member.type.tag?.membersByName.values() ?? []) {
    tag.membersByName.set(inner.name, {
      name: inner.name,
      position: inner.position,
      type: qualified(inner.type, member.type.qualifiers),
      offset: member.offset + inner.offset,
      align: Math.min(member.align, inner.align),
      bitField: inner.bitField,
    });
  }
}

/** Gives a struct or union its members, and completes its types. */
export function layOutRecord(tag: Tag, fields: readonly Field[], options: RecordOptions): void {
  const isUnion = tag.keyword === "union";
  const starts: number[] = [];
  let align = Math.max(options.align, 1);
  let endBit = 0;
  for (const field of fields) {
    const start = isUnion ? 0 : placeField(field, endBit, options);
    starts.push(start);
    endBit = Math.max(endBit, start + bitsOf(field));
    if (field.width === null || field.name !== "") {
      align = Math.max(align, fieldAlignment(field, options));
    } else if (options.unnamedBitFieldsAlign) {
      align = Math.max(
        align,
        field.width === 0 ? field.type.align : fieldAlignment(field, options),
      );
    }
  }
  const size = alignUp(Math.ceil(endBit / 8), align);

  const ends = runEnds(fields, starts, size);
  const members: Member[] = [];
  const padding: Member[] = [];
  let runStart = 0;
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index];
    const { name, position, type } = field;
    if (field.width) {
      const member = bitFieldMember(field, starts[index], runStart, isUnion ? size : ends[index]);
      (name === "" ? padding : members).push(member);
      continue;
    }
    const offset = Math.floor(starts[index] / 8);
    if (!isUnion) runStart = offset + bitsOf(field) / 8;
    if (field.width === 0) continue;
    const memberAlign = fieldAlignment(field, options);
    members.push({ name, position, type, offset, align: memberAlign, bitField: null });
  }

  tag.members = members;
  tag.padding = padding;
  tag.isComplete = true;
  for (const member of members) {
    addNames(tag, member);
    tag.hasConstMember ||= holdsConst(member.type);
  }
  for (const type of tag.incompleteTypes.splice(0)) {
    type.size = size;
    type.align = Math.max(type.align, align);
    alignAtomic(type);
  }
}
