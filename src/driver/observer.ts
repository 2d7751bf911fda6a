/**
 * A way to watch a build, which src/inspect uses. Each method sees a stage's own data, which is only
 * valid during the call. Watching changes no byte of the output, except that a script at `-O1` is
 * then compiled whole, and not a file at a time.
 */
import type { CodeObserver } from "../back/observer.ts";
import type { TokenList } from "../front/c/lex/tokens.ts";
import type { TranslationUnit } from "../front/c/tree/declarations.ts";
import type { ScriptObserver } from "../front/ts/observer.ts";
import type { Global, Module } from "../ir/module.ts";
import type { LinkObserver } from "../link/options.ts";
import type { ObjectFile } from "../object/model.ts";
import type { PassObserver } from "../opt/context.ts";
import type { SourceMap } from "../source/source-map.ts";

/** As the name of a pass: the function is as it was, but its values have new numbers. */
export const UNPACKING = "unpack";

/** For a watcher that wants no output, so that the build can do less. */
export interface Shortcut {
  /** The last stage to run. */
  readonly upTo?: "lowering" | "inference";
  /** The build ends when it has made the code of these functions. */
  readonly onlyCodeOf?: (module: Module, global: Global) => boolean;
}

export interface Observer extends Shortcut {
  /** A file of C is about to be read into this map, which is still empty. */
  readonly opened?: (sources: SourceMap) => void;
  readonly preprocessed?: (tokens: TokenList, sources: SourceMap) => void;
  readonly parsed?: (unit: TranslationUnit, sources: SourceMap) => void;
  readonly script?: ScriptObserver;
  readonly lowered?: (module: Module) => void;
  readonly changed?: PassObserver;
  readonly code?: CodeObserver;
  readonly assembled?: (path: string, object: ObjectFile) => void;
  readonly linked?: LinkObserver;
}
