/** The compiler flags that change what a C program means, or how it is lowered. */
export interface LowerOptions {
  /** `-O1` or higher. */
  readonly optimizes: boolean;
  /** `-fwrapv`: signed overflow wraps. */
  readonly wrapsSigned: boolean;
  /** `-fstrict-aliasing`. */
  readonly strictAliasing: boolean;
  /** Library functions have their standard meaning; off for `-fno-builtin` and `-ffreestanding`. */
  readonly builtins: boolean;
  /** The names given to `-fno-builtin-NAME`. */
  readonly disabledBuiltins: readonly string[];
  /** `-fmath-errno`. */
  readonly mathErrno: boolean;
  /** `-fcommon`: tentative definitions are common symbols. */
  readonly common: boolean;
  /** For `--checked`: the IR says which accesses must be aligned, and which shifts must fit. */
  readonly statesDuties: boolean;
  /** The IR says which of its values are variables, even with no debugging information. */
  readonly notesVariables?: boolean;
  /** `-fvisibility`, for definitions that state none. */
  readonly visibility: "default" | "hidden" | "protected" | "internal";
}

export const DEFAULT_LOWER_OPTIONS: LowerOptions = {
  optimizes: false,
  wrapsSigned: false,
  strictAliasing: true,
  builtins: true,
  disabledBuiltins: [],
  mathErrno: true,
  common: false,
  statesDuties: false,
  visibility: "default",
};
