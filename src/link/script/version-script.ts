// Version scripts, which say what a library exports and under which version, and dynamic lists,
// which share their syntax.

import { ScriptTokens } from "./tokens.ts";

export interface SymbolPattern {
  readonly text: string;
  readonly isGlob: boolean;
  /** From an `extern "C++"` block, so it describes demangled names. */
  readonly isDemangled: boolean;
}

export interface VersionNode {
  /** Empty in a script that only hides symbols. */
  readonly name: string;
  readonly parents: string[];
  readonly globals: SymbolPattern[];
  readonly locals: SymbolPattern[];
}

export function parseVersionScript(bytes: Uint8Array, fileName: string): VersionNode[] {
  const tokens = ScriptTokens.fromFile(bytes, fileName);
  const nodes = parseVersionNodes(tokens);
  if (tokens.peek() !== "") throw tokens.unexpected("a version");
  return nodes;
}

// node = name? "{" ("global:" | "local:" | entry)* "}" name* ";"
export function parseVersionNodes(tokens: ScriptTokens): VersionNode[] {
  const nodes: VersionNode[] = [];
  while (tokens.peek() !== "" && tokens.peek() !== "}") {
    const name = tokens.peek() === "{" ? "" : tokens.name();
    const node: VersionNode = { name, parents: [], globals: [], locals: [] };
    let patterns = node.globals;
    tokens.expect("{");
    while (!tokens.accept("}")) {
      const isQuoted = tokens.peek().startsWith('"');
      const word = tokens.name();
      if ((word === "global" || word === "local") && tokens.accept(":")) {
        patterns = word === "global" ? node.globals : node.locals;
        continue;
      }
      if (word === "extern" && tokens.peek().startsWith('"')) parseLanguageBlock(tokens, patterns);
      else patterns.push(symbolPattern(word, isQuoted, false));
      if (tokens.peek() !== "}") tokens.expect(";");
    }
    while (!tokens.accept(";")) node.parents.push(tokens.name());
    nodes.push(node);
  }
  return nodes;
}

// block = "extern" language "{" (pattern ";")* "}"
function parseLanguageBlock(tokens: ScriptTokens, patterns: SymbolPattern[]): void {
  const isDemangled = tokens.name() !== "C";
  tokens.expect("{");
  while (!tokens.accept("}")) {
    const isQuoted = tokens.peek().startsWith('"');
    patterns.push(symbolPattern(tokens.name(), isQuoted, isDemangled));
    if (tokens.peek() !== "}") tokens.expect(";");
  }
}

export function symbolPattern(
  text: string,
  isQuoted: boolean,
  isDemangled: boolean,
): SymbolPattern {
  return { text, isGlob: !isQuoted && /[*?[]/.test(text), isDemangled };
}
