// The call types of a link, each held once, and the module's type section.

import { WasmWriter } from "../../back/wasm/writer.ts";
import { type CallType, TypeForm, ValueType, WasmReader } from "../../object/wasm.ts";
import { QuernError } from "../../source/error.ts";

const MOST_PARAMETERS = 1000;

/** Equal call types are one object. */
export interface LinkedType extends CallType {
  readonly id: number;
  /** How many bytes it takes in an object. */
  readonly length: number;
}

/** Types are found byte by byte, since a link looks one up for every call. */
class Prefix {
  readonly longer: (Prefix | undefined)[] = [];
  type: LinkedType | undefined = undefined;
}

export class TypeTable {
  readonly section = new WasmWriter();
  count = 0;
  private readonly root = new Prefix();
  private typeCount = 0;
  /** By id: the index in the module. */
  private readonly indexes: (number | undefined)[] = [];

  /** The type that starts at the offset, or undefined if none does. */
  read(bytes: Uint8Array, offset: number): LinkedType | undefined {
    let prefix: Prefix | undefined = this.root;
    for (let at = offset; prefix !== undefined && at < bytes.length; at++) {
      prefix = prefix.longer[bytes[at]];
      if (prefix?.type !== undefined) return prefix.type;
    }
    const input = new WasmReader(bytes, offset);
    const type = input.callType();
    const isValid =
      (bytes[offset] === TypeForm.Fixed || type.parameters.at(-1) === ValueType.I32) &&
      [...type.parameters, ...type.results].every(
        (each) => each >= ValueType.V128 && each <= ValueType.I32,
      );
    return isValid && input.offset <= bytes.length ? this.intern(type) : undefined;
  }

  intern(type: CallType): LinkedType {
    const encoded = new WasmWriter();
    encoded.callType(type);
    let prefix = this.root;
    for (const byte of encoded.toBytes()) prefix = prefix.longer[byte] ??= new Prefix();
    prefix.type ??= { ...type, id: this.typeCount++, length: encoded.length };
    return prefix.type;
  }

  /** Its index in the module, which does not tell a variadic type from a fixed one. */
  indexOf(type: LinkedType): number {
    let index = this.indexes[type.id];
    if (type.parameters.length > MOST_PARAMETERS)
      throw new QuernError(
        `a function has ${type.parameters.length} parameters; wasm32 allows ${MOST_PARAMETERS}`,
      );
    if (index === undefined) {
      index = type.isVariadic
        ? this.indexOf(this.intern({ ...type, isVariadic: false }))
        : this.count++;
      if (!type.isVariadic) this.section.callType(type);
      this.indexes[type.id] = index;
    }
    return index;
  }
}
