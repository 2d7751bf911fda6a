import type { Target } from "../../../ir/target.ts";
import type { PrefixMap } from "../../../source/path.ts";
import type { Dialect } from "../dialect.ts";
import type { IncludeDirectory } from "./headers.ts";

/** What the rest of the front end supports, for `__has_builtin` and its kin. */
export interface LanguageFeatures {
  hasBuiltin(name: string): boolean;
  hasAttribute(name: string): boolean;
  /** The date of a standard `[[attribute]]`, or 0. */
  standardAttributeVersion(name: string): number;
}

export interface PreprocessOptions {
  readonly target: Target;
  readonly dialect: Dialect;
  /** Assembly with directives is lexed leniently; preprocessed C gets no predefined macros. */
  readonly language: "c" | "assembly" | "preprocessed";
  readonly includeDirectories: readonly IncludeDirectory[];
  /** Lines read before the file: the `#define`, `#undef` and `#include` that flags stand for. */
  readonly commandLine: readonly string[];
  readonly features: LanguageFeatures;
  /** What `__DATE__` and `__TIME__` show, read as UTC. */
  readonly now: () => Date;
  /** For `__FILE__`. */
  readonly prefixMap: PrefixMap;
  /** False under `-undef`, which leaves only those that the standard requires. */
  readonly hasPredefinedMacros: boolean;
  readonly hasTrigraphs: boolean;
  /** Under `-g`: no two tokens share a position, since scopes and variables are known by theirs. */
  readonly hasDistinctPositions: boolean;
  /** Advice to add to the error about a header that was not found. */
  readonly hintAboutHeader: (name: string, includerFolder: string) => string | undefined;
  /** `-MG`: a missing header is a dependency that is yet to be made, and no error. */
  readonly allowsMissingHeaders: boolean;
}
