/** Reads a module from the text form that print.ts writes. */
import { type Data, type DataRelocation, type Global, Module, NO_GLOBAL } from "../module.ts";
import { findTarget, X86_64_LINUX } from "../target.ts";
import { parseBody } from "./parse-function.ts";
import { parseGlobal, parseGlobalName } from "./parse-types.ts";
import { END_OF_LINE, END_OF_TEXT, Scanner } from "./scanner.ts";
import {
  ATTRIBUTE_WORDS,
  KIND_WORDS,
  LINKAGE_WORDS,
  TLS_WORDS,
  VISIBILITY_WORDS,
} from "./spelling.ts";

// module = ("target" string)? item*
export function parseModule(text: string): Module {
  const scanner = new Scanner(text);
  scanner.skipBlankLines();
  const target = scanner.accept("target") ? findTarget(scanner.string()) : X86_64_LINUX;
  const module = new Module(target ?? scanner.fail("unknown target"));
  declareGlobals(scanner, module);
  for (scanner.skipBlankLines(); scanner.peek() !== END_OF_TEXT; scanner.skipBlankLines()) {
    parseItem(scanner, module);
    scanner.expect(END_OF_LINE);
  }
  return module;
}

/** Looks ahead for every heading, so that globals are numbered in their order. */
function declareGlobals(scanner: Scanner, module: Module): void {
  const start = scanner.index;
  for (let depth = 0; scanner.peek() !== END_OF_TEXT; ) {
    const token = scanner.take();
    if (token === "{") depth++;
    if (token === "}") depth--;
    const kind = KIND_WORDS.indexOf(token);
    if (depth === 0 && kind >= 0) module.declare(parseGlobalName(scanner), kind);
  }
  scanner.index = start;
}

// item = "managed" "counted"? | "interposable" | "assembly" string | ("constructor" | "destructor") name priority
//      | kind name property* ("=" data | body)?
function parseItem(scanner: Scanner, module: Module): void {
  if (scanner.accept("managed")) {
    module.isManaged = true;
    module.countsReferences = scanner.accept("counted");
  } else if (scanner.accept("interposable")) {
    module.allowsInterposition = true;
  } else if (scanner.accept("assembly")) {
    module.assembly.push({ text: scanner.string(), position: 0 });
  } else if (scanner.peek() === "constructor" || scanner.peek() === "destructor") {
    const list = scanner.take() === "constructor" ? module.constructors : module.destructors;
    list.push({ global: parseGlobal(scanner, module).id, priority: scanner.number() });
  } else {
    if (scanner.acceptWord(KIND_WORDS) < 0) scanner.fail("expected a global");
    const global = parseGlobal(scanner, module);
    parseProperties(scanner, module, global);
    if (scanner.accept("=")) global.data = parseData(scanner, module);
    else if (scanner.peek() === "(") global.body = parseBody(scanner, module, global);
  }
}

function parseProperties(scanner: Scanner, module: Module, global: Global): void {
  global.linkage = Math.max(scanner.acceptWord(LINKAGE_WORDS), 0);
  global.visibility = Math.max(scanner.acceptWord(VISIBILITY_WORDS), 0);
  global.tlsModel = Math.max(scanner.acceptWord(TLS_WORDS), 0);
  while (ATTRIBUTE_WORDS.includes(scanner.peek())) {
    global.attributes |= 1 << scanner.acceptWord(ATTRIBUTE_WORDS);
  }
  if (scanner.accept("align")) global.alignment = scanner.number();
  if (scanner.accept("section")) global.section = scanner.string();
  if (scanner.accept("alias")) global.aliasOf = parseGlobal(scanner, module).id;
}

// data = size string ("," offset ":" size name addend? ("minus" name)?)*
function parseData(scanner: Scanner, module: Module): Data {
  const size = scanner.number();
  const bytes = Uint8Array.from(scanner.string(), (character) => character.charCodeAt(0));
  const relocations: DataRelocation[] = [];
  while (scanner.accept(",")) {
    const offset = scanner.number();
    scanner.expect(":");
    relocations.push({
      offset,
      size: scanner.number(),
      target: parseGlobal(scanner, module).id,
      addend: scanner.offset(),
      minus: scanner.accept("minus") ? parseGlobal(scanner, module).id : NO_GLOBAL,
    });
  }
  return { size, bytes, relocations };
}
