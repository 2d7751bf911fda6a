/** One run of the C front end over a file that may be half typed, with what it learnt of names. */
import { createPreprocessor } from "../driver/preprocess.ts";
import type { Session } from "../driver/session.ts";
import { readSource } from "../driver/source-text.ts";
import type { Observer, Referent } from "../front/c/check/observer.ts";
import type { TokenList } from "../front/c/lex/tokens.ts";
import { parse } from "../front/c/parse/parse.ts";
import type { Macro } from "../front/c/preprocess/macro.ts";
import { preprocess } from "../front/c/preprocess/preprocess.ts";
import type { Preprocessor } from "../front/c/preprocess/preprocessor.ts";
import type { TranslationUnit } from "../front/c/tree/declarations.ts";
import { Diagnostics } from "../source/diagnostics.ts";
import { asUserFault } from "../source/error.ts";
import { type Position, type SourceFile, SourceMap } from "../source/source-map.ts";
import { closeOpenBraces } from "./open-braces.ts";

export interface Reference {
  readonly position: Position;
  readonly target: Referent;
  readonly isDeclaration: boolean;
}

export interface Inclusion {
  readonly position: Position;
  readonly path: string;
}

export class Analysis {
  readonly sources = new SourceMap();
  readonly diagnostics: Diagnostics;
  /** In the order in which they were read. */
  readonly references: Reference[] = [];
  private readonly macroDefinitions: Macro[] = [];
  private macrosByName: Map<string, Macro[]> | undefined = undefined;
  readonly inclusions: Inclusion[] = [];
  /** Undefined if the file could not be opened. */
  preprocessor: Preprocessor | undefined = undefined;
  /** Undefined if an error stopped the parser. */
  unit: TranslationUnit | undefined = undefined;

  constructor(
    readonly session: Session,
    readonly path: string,
  ) {
    session.job.warnings.errorLimit = 0;
    this.diagnostics = new Diagnostics(this.sources, session.job.warnings);
  }

  get mainFile(): SourceFile | undefined {
    return this.sources.files.at(0);
  }

  /** Every definition that each macro has had. */
  get macros(): ReadonlyMap<string, readonly Macro[]> {
    if (this.macrosByName !== undefined) return this.macrosByName;
    this.macrosByName = new Map();
    for (const macro of this.macroDefinitions) {
      const name = this.preprocessor?.names.text(macro.name) ?? "";
      if (!this.macrosByName.get(name)?.push(macro)) this.macrosByName.set(name, [macro]);
    }
    return this.macrosByName;
  }

  /** Reads the whole file. */
  run(): this {
    const refer: Observer["refer"] = (position, target, isDeclaration) => {
      if (target.name !== "") this.references.push({ position, target, isDeclaration });
    };
    return this.runWith(() => ({ refer }));
  }

  /** `observe` may change the tokens before they are parsed, and gives undefined to stop. */
  runWith(observe: (tokens: TokenList) => Observer | undefined): this {
    try {
      const tokens = closeOpenBraces(this.readTokens(), this.diagnostics);
      const observer = observe(tokens);
      const options = { ...this.session.job.checkOptions, observer, readsContracts: true };
      if (observer !== undefined) this.unit = parse(tokens, this.diagnostics, options);
    } catch (error) {
      this.diagnostics.fatal(asUserFault(error));
    }
    return this;
  }

  private readTokens(): TokenList {
    const bytes = readSource(this.session, this.path);
    const preprocessor = createPreprocessor(this.session, "c", this.diagnostics);
    const { macros } = preprocessor;
    this.preprocessor = preprocessor;
    preprocessor.isEditing = true;
    preprocessor.listener.included = (path, position) => this.inclusions.push({ path, position });
    preprocessor.listener.macroChanged = (name) => {
      const macro = macros.find(name);
      if (macro !== undefined) this.macroDefinitions.push(macro);
    };
    return preprocess(preprocessor, this.path, bytes);
  }
}
