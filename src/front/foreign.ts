/** What a C file offers to a script that imports it, as the one front end tells it to the other. */

interface Spelt {
  /** As the source has it, for messages. */
  readonly spelling: string;
}

export interface CInteger extends Spelt {
  readonly kind: "integer";
  readonly size: number;
  /** Fewer than the size holds, in a bit-field. */
  readonly bits: number;
  readonly isSigned: boolean;
  /** Plain `char`. */
  readonly isCharacter: boolean;
  /** It is meant to use all of 64 bits, unlike `long` or `size_t`. */
  readonly isBig: boolean;
}

export interface CPointer extends Spelt {
  /** An array crosses as a pointer to its first element. */
  readonly kind: "pointer" | "array";
  readonly target: CType;
  readonly pointsToConstant: boolean;
}

export interface CFunction extends Spelt {
  readonly kind: "function";
  readonly result: CType;
  readonly parameters: readonly CType[];
  readonly isVariadic: boolean;
}

export type CType =
  | CInteger
  | CPointer
  | CFunction
  | (Spelt & { readonly kind: "void" | "boolean" | "other" })
  | (Spelt & { readonly kind: "float"; readonly size: number })
  | (Spelt & { readonly kind: "record"; readonly record: CRecord });

export interface CField {
  readonly name: string;
  readonly type: CType;
  readonly isConstant: boolean;
}

/** A struct or union. One that is incomplete, or that C has no way to name, is opaque. */
export interface CRecord {
  /** An identifier: its typedef's or its tag's, where it has one. */
  readonly name: string;
  /** What C calls it, or the empty string if it is opaque. */
  readonly spelling: string;
  /** The same in every file that includes its declaration. */
  readonly identity: string;
  readonly size: number;
  readonly alignment: number;
  readonly fields: readonly CField[];
}

export type CEntity =
  | {
      readonly kind: "function";
      readonly type: CFunction;
      readonly parameterNames: readonly string[];
      readonly isDefined: boolean;
    }
  /** A constant or an address, with its value if it is an integer that the front end knows. */
  | { readonly kind: "value"; readonly type: CType; readonly value?: number | bigint }
  | { readonly kind: "type"; readonly type: CType }
  | {
      readonly kind: "enumeration";
      readonly members: readonly (readonly [string, number | bigint])[];
    }
  | { readonly kind: "refused"; readonly reason: string };

export type CExport = CEntity & {
  readonly name: string;
  /** As `file:line`. */
  readonly place: string;
  readonly isFromSystem: boolean;
};

export type CExports = ReadonlyMap<string, CExport>;
