/**
 * Node's global variables that come from its modules, such as `Buffer`. A program gets a module only
 * if it names the variable, and the name then stands for the export, as an import would. Only if the
 * program can tell the difference does it become a property of the global object.
 */
import { Goal } from "../parse.ts";
import { BindingKind, type Reference, Use } from "../scopes/model.ts";
import { bind, type Walker } from "../scopes/walker.ts";
import { warnOfAbsentGlobal } from "./absent.ts";
import { BUILT_IN_FOLDER, isBuiltInPath } from "./built-in.ts";
import type { Registry } from "./registry.ts";
import { Unit } from "./unit.ts";

/** Each module, with the variables that it exports. */
const PROVIDERS: Readonly<Record<string, string>> = {
  "internal/buffer/buffer": "Buffer",
  "internal/web/text": "TextEncoder TextDecoder",
  "internal/web/base64": "atob btoa",
  "internal/web/url": "URL",
  "internal/web/search-parameters": "URLSearchParams",
  "internal/web/events": "Event EventTarget CustomEvent",
  "internal/web/abort": "AbortController AbortSignal",
  "internal/web/dom-exception": "DOMException",
  "internal/web/blob": "Blob File",
  "internal/web/clone": "structuredClone",
  "internal/web/crypto": "crypto",
  "internal/web/headers": "Headers",
  "internal/web/messages": "Request Response",
  "internal/web/fetch": "fetch",
  "internal/web/form-data": "FormData",
  "internal/web/intl": "Intl",
  "stream/web": `ReadableStream WritableStream TransformStream ReadableStreamDefaultReader \
ByteLengthQueuingStrategy CountQueuingStrategy TextEncoderStream TextDecoderStream \
CompressionStream DecompressionStream`,
};

const ABSENT = /^(Intl|WebAssembly|Message(Channel|Port)|BroadcastChannel|WebSocket|navigator)$/;
const INTL_MEMBERS = /^\.(Segmenter|Collator|PluralRules|(Number|DateTime|List)Format)\b/;

/** The modules that add to `process`, each with the uses of `process` that need it. */
const PROCESS_PARTS: readonly (readonly [string, RegExp])[] = [
  [
    "internal/process/members",
    /^(?!\??\.(argv|env|platform|exit|exitCode|nextTick|hrtime|uptime|std(in|out|err))\b)/,
  ],
  ["internal/process/events", /^\??\.(on|once|off|emit\w*|\w+Listeners?|listener\w+)\b/],
  ["internal/process/input", /^\??\.stdin\b/],
  ["internal/process/terminal", /^\??\.std(out|err)\??\.(?!write\b|isTTY\b)/],
  [
    "internal/process/output",
    /^\??\.std(out|err)\b(?!\??\.(write(?!\(.*, *["'](?!utf))|isTTY|columns|rows|fd|hasColors|getColorDepth)\b)/,
  ],
];

/** What may be a use of `process` under another name: a stream, or a member that events need. */
const LOOSE_USES = /\bstd(in|out|err)\b|(?<=[."'{,] ?)(on|once|off|emit|\w+Listeners?)\b/g;
/** After `process`: a member, or a test that hands it to nothing. */
const KEEPS_NAME = /^\s*(\??\.|&&|[!=]=|\?(?!\?))/;
const GLOBAL_ALIAS = "\\b(root|context|g|self|window|\\w*[gG]lobal\\w*)";
/** `process` as a member of one of those, or in a pattern that takes one apart. */
const LOOSE_PROCESS = new RegExp(
  `\\bprocess\\b((?<=${GLOBAL_ALIAS}\\??\\.process)|(?=[\\w\\s,:]*\\}\\s*=\\s*${GLOBAL_ALIAS}\\b))`,
  "g",
);
const USE_LENGTH = 64;

export class NodeGlobals {
  private readonly providerPaths = new Map(
    Object.entries(PROVIDERS).flatMap(([path, names]) =>
      names.split(" ").map((name) => [name, path]),
    ),
  );
  private readonly uses = new Map<string, { unit: Unit; reference: Reference }[]>();
  /** The modules to run before the program. */
  private readonly preludes = new Set<Unit>();
  private readonly properties = new Set<string>();

  private isObjectRenamed = false;
  private isProcessRenamed = false;

  constructor(private readonly registry: Registry) {}

  note(unit: Unit, walker: Walker, free: readonly Reference[]): void {
    if (/["'](node:)?process["']/.test(walker.source.text)) this.noteProcess(unit, "");
    for (const reference of free) {
      const { name } = reference;
      if (name === "performance") this.notePerformance(walker, reference);
      const isObject = name === "process" || name === "globalThis" || name === "global";
      if (!isObject && !this.providerPaths.has(name) && !ABSENT.test(name)) continue;
      const node = walker.uses.get(reference);
      let after = node === undefined ? "" : walker.source.textAfter(node);
      // A test for `Intl` must find none of it, since so little is there.
      if (ABSENT.test(name) && !INTL_MEMBERS.test(after)) {
        if (node) warnOfAbsentGlobal(walker, name, node);
        continue;
      }
      if (name.startsWith("global")) {
        const [path = "", property = ""] = /^\??\.(\w+)/.exec(after) ?? [];
        if (property !== "Intl") this.defineProperty(property);
        this.isObjectRenamed ||= property === "" && !isBuiltInPath(unit.path);
        if (property !== "process") continue;
        after = after.slice(path.length);
      } else if (
        node !== undefined &&
        name === "process" &&
        /typeof\s*\(?$/.test(walker.source.textBefore(node)) &&
        !after.startsWith(".")
      )
        continue;
      if (isObject) this.noteProcess(unit, after);
      else this.noteVariable(unit, reference);
    }
  }

  /** Once all of the program's own files are read: what they may reach under other names. */
  noteAliases(): void {
    if (this.isObjectRenamed) this.noteLooseProperties();
    // `process` may be handed to any file.
    for (const use of this.isProcessRenamed ? this.textsFrom(LOOSE_USES) : [])
      this.noteUseOfProcess(`.${use}`);
  }

  /** The usual aliases of the global object count, as in `root.Buffer`. */
  private noteLooseProperties(): void {
    // The name is sought first, and the alias only behind it, which is far faster.
    for (const name of this.providerPaths.keys())
      if (this.registry.spells(`${name}(?<=${GLOBAL_ALIAS}\\.${name})`)) this.defineProperty(name);
    for (const use of this.textsFrom(LOOSE_PROCESS))
      this.noteUseOfProcess(use.slice("process".length));
  }

  /** A little of the program's own text from each match on. */
  private textsFrom(pattern: RegExp): string[] {
    return this.registry
      .ownTexts()
      .flatMap((text) =>
        [...text.matchAll(pattern)].map(({ index }) => text.slice(index, index + USE_LENGTH)),
      );
  }

  /** Joins the names to their exports, and gives the modules that must run first. */
  bind(): Unit[] {
    for (const [name, uses] of this.uses) {
      const from = this.provider(name);
      for (const { unit, reference } of uses) {
        // Node's own modules use its own classes, whatever a program puts in their place.
        if (from === undefined || (this.properties.has(name) && !isBuiltInPath(unit.path)))
          continue;
        const { parameters, node } = unit.code;
        const binding =
          parameters.bindings.get(name) ?? parameters.declare(name, BindingKind.Import);
        unit.imports.set(binding, { from, name, specifier: from.path, node });
        unit.requests.add(from);
        bind(reference, binding);
      }
    }
    return [...this.preludes];
  }

  private noteVariable(unit: Unit, reference: Reference): void {
    const { name } = reference;
    // A global script may declare the name, and has no imports.
    if (reference.use === Use.Write || unit.goal === Goal.Script) this.defineProperty(name);
    if (this.provider(name) === undefined) return;
    const uses = this.uses.get(name) ?? [];
    uses.push({ unit, reference });
    this.uses.set(name, uses);
  }

  private notePerformance({ source, uses }: Walker, reference: Reference): void {
    const node = uses.get(reference);
    if (node && /^\??\.(mark|measure|getEntries|clearM)/.test(source.textAfter(node)))
      this.addPrelude("internal/web/performance");
  }

  private addPrelude(path: string): void {
    const part = this.builtIn(path);
    if (part !== undefined) this.preludes.add(part);
  }

  private noteProcess(unit: Unit, after: string): void {
    // These import what they need.
    if (!isBuiltInPath(unit.path)) this.noteUseOfProcess(after);
  }

  private noteUseOfProcess(after: string): void {
    this.isProcessRenamed ||= !KEEPS_NAME.test(after);
    for (const [path, pattern] of PROCESS_PARTS) if (pattern.test(after)) this.addPrelude(path);
  }

  private defineProperty(name: string): void {
    const from = this.provider(name);
    if (from === undefined || this.properties.has(name)) return;
    this.properties.add(name);
    const text = `import { ${name} } from "<own>"; globalThis.${name} = ${name};`;
    this.preludes.add(this.registry.facade(from, name, () => text));
  }

  private provider(name: string): Unit | undefined {
    const path = this.providerPaths.get(name);
    return path === undefined ? undefined : this.builtIn(path);
  }

  private builtIn(path: string): Unit | undefined {
    const found = this.registry.find(`${BUILT_IN_FOLDER}${path}.ts`, undefined);
    return found instanceof Unit ? found : undefined;
  }
}
