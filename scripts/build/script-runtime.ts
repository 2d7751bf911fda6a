/**
 * Compiles the runtime of scripts for one target, into its manifest. An earlier
 * manifest gives the globals their numbers, and gives its code to each function whose IR is the same.
 *
 * For that to be sound, a function's code may depend on nothing but its own IR, the attributes of
 * what it names, and the IR of the callees that it is offered for inlining.
 */
import { createHash } from "node:crypto";
import { createBackEnd } from "../../src/back/back-end.ts";
import { Job } from "../../src/driver/job.ts";
import {
  type CompiledFunction,
  type GlobalRecord,
  Manifest,
  stringify,
  writeManifest,
} from "../../src/driver/script/manifest.ts";
import { CellForm } from "../../src/front/ts/image/cells.ts";
import { type CompiledRuntime, compileRuntime } from "../../src/front/ts/system/compile.ts";
import { decodeFunction, encodeFunction } from "../../src/ir/binary/function.ts";
import type { Func } from "../../src/ir/function.ts";
import { ENTRY, NO_VALUE } from "../../src/ir/ids.ts";
import type { MemoryMode } from "../../src/ir/managed.ts";
import { Attribute, type Global, GlobalKind, Linkage, Module } from "../../src/ir/module.ts";
import type { Target } from "../../src/ir/target.ts";
import { instructionSize } from "../../src/opt/analysis/cost.ts";
import { forEachReference } from "../../src/opt/module/remove-unused.ts";
import {
  lowerManaged,
  type OptimizeOptions,
  optimizeFunction,
  optimizeModule,
} from "../../src/opt/optimize.ts";
import { readRuntimeSources } from "./script-sources.ts";

export interface RuntimeRequest {
  readonly root: string;
  readonly target: Target;
  readonly memory: MemoryMode;
  /** A manifest that the same optimiser and back end made, whose code may be reused. */
  readonly earlier: Uint8Array | undefined;
  readonly verify: boolean;
}

export interface BuiltRuntime {
  readonly manifest: Uint8Array;
  /** A function that has one has become a trap. */
  readonly errors: readonly string[];
}

/** In rough machine instructions, before and after optimisation. */
const LARGEST_OFFERED = 48;
const LARGEST_SHIPPED = 24;

export function buildScriptRuntime({
  root,
  target,
  memory,
  earlier,
  verify,
}: RuntimeRequest): BuiltRuntime {
  const previous = earlier === undefined ? undefined : new Manifest(earlier);
  const module = previous?.createModule(target) ?? new Module(target);
  module.isManaged = true;
  module.countsReferences = memory === "rc";
  for (const global of module.globals) global.attributes = 0;

  const runtime = compileRuntime(module, readRuntimeSources(root, memory));
  const attributes = module.globals.map((global) => global.attributes);
  const data = module.globals.map((global) => global.data ?? undefined);
  const compiled = new RuntimeBuild(module, runtime, previous, verify).run();
  const exported = new Map([...runtime.functions.values()].map((one) => [one.id, one]));
  const records = module.globals.map(
    ({ id, section, alignment }): GlobalRecord => ({
      section,
      alignment,
      exported: exported.get(id),
      compiled: compiled.get(id),
      data: data[id],
      cell: runtime.cells.get(id),
    }),
  );
  const table = <Item, Stored>(items: Iterable<[string, Item]>, store: (item: Item) => Stored) =>
    Object.fromEntries([...items].map(([name, item]) => [name, store(item)]));
  const index = {
    memory,
    names: module.globals.map(({ name }) => name),
    kinds: module.globals.map(({ kind }) => kind),
    attributes: module.globals.map(
      (global) =>
        (attributes[global.id] ?? global.attributes) | (global.attributes & Attribute.NeverDrops),
    ),
    functions: table(runtime.functions, ({ id }) => id),
    classes: table(new Map(runtime.classes.map((kind) => [kind.name, kind])), stringify),
    constants: table(runtime.constants, stringify),
    atoms: [...runtime.cells.values()].flatMap((cell) =>
      cell.form === CellForm.Atom ? [[cell.text, cell.id] as const] : [],
    ),
    links: runtime.links,
    reflective: [...runtime.reflective],
  };
  return { manifest: writeManifest(index, records), errors: runtime.errors };
}

class RuntimeBuild {
  private readonly options: OptimizeOptions;
  private readonly functions: Global[];
  /** Those that callers may inline. */
  private readonly offered = new Set<Global>();
  private readonly references = new Map<Global, Global[]>();
  private readonly ownDigests = new Map<Global, string>();

  constructor(
    private readonly module: Module,
    private readonly runtime: CompiledRuntime,
    private readonly previous: Manifest | undefined,
    verify: boolean,
  ) {
    // A table would be a new global, which the code of another build could not name.
    this.options = { level: 2, disable: ["lookup-tables"], verify };
    this.functions = module.globals.filter(({ body }) => body !== null);
  }

  run(): Map<number, CompiledFunction> {
    const { module, runtime, options } = this;
    for (const global of this.functions) this.survey(global);
    const results = new Map<number, CompiledFunction>();
    const stale = new Map<Global, string>();
    const inlined = new Set<Global>();
    for (const global of this.functions) {
      if (runtime.absorbed.has(global.id) && this.offered.has(global)) continue;
      const parts = this.withInlinable(global);
      const digest = digestOf(parts.map((part) => this.ownDigests.get(part) ?? ""));
      const known = this.previous?.record(global.id)?.compiled;
      if (known?.digest === digest) results.set(global.id, known);
      else {
        stale.set(global, digest);
        for (const part of parts) inlined.add(part);
      }
    }
    for (const global of this.functions) {
      if (!inlined.has(global)) global.body = null;
      // Nothing is inferred about a weak function, and it is not inlined.
      const ownLinkage = this.offered.has(global) ? Linkage.External : Linkage.Weak;
      global.linkage = stale.has(global) ? ownLinkage : Linkage.InlineOnly;
    }
    const attributes = this.functions.map((global) => global.attributes);
    optimizeModule(module, options);
    for (const [index, global] of this.functions.entries()) global.attributes = attributes[index];
    for (const global of module.globals) global.linkage = Linkage.External;
    const packed = new Map([...stale.keys()].map((global) => [global, this.shippedBody(global)]));
    lowerManaged(module, options);
    const backEnd = createBackEnd(module, {
      ...Job.forScripts().codeOptions,
      verify: options.verify === true,
    });
    backEnd.prepare();
    for (const [global, digest] of stale) {
      const body = decodeFunction(module.target, encodeFunction(global.body as Func));
      global.body = null;
      backEnd.lowerAbi(body);
      optimizeFunction(module, body, options);
      const code = backEnd.emitFunction(body);
      if ("bytes" in code) results.set(global.id, { digest, code, packedBody: packed.get(global) });
    }
    return results;
  }

  private survey(global: Global): void {
    const { module, runtime } = this;
    const body = global.body as Func;
    if (runtime.absorbed.has(global.id)) global.attributes |= Attribute.AlwaysInline;
    const isWanted = global.has(Attribute.AlwaysInline) || sizeOf(body) <= LARGEST_OFFERED;
    const isBarred =
      global.has(Attribute.NeverInline | Attribute.Cold) || runtime.reflective.has(global.id);
    if (isWanted && !isBarred) this.offered.add(global);
    const named = new Set<Global>();
    forEachReference(global, (id) => named.add(module.globals[id]));
    this.references.set(global, [...named]);
    const facts = [global, ...named].flatMap(({ attributes, kind, data }) => [
      `${attributes} ${kind}`,
      // Loads from a constant table may be folded.
      (attributes & Attribute.Constant) !== 0 && data !== null ? data.bytes : "",
    ]);
    this.ownDigests.set(global, digestOf([encodeFunction(body), ...facts]));
  }

  /** A function, and all that may end up inside it. */
  private withInlinable(root: Global): Global[] {
    const parts = new Set([root]);
    for (const part of parts) {
      for (const other of this.references.get(part) ?? []) {
        if (other.kind === GlobalKind.Function && this.offered.has(other)) parts.add(other);
      }
    }
    return [...parts];
  }

  private shippedBody(global: Global): Uint8Array | undefined {
    const { body } = global;
    if (body === null || !this.offered.has(global)) return undefined;
    return global.has(Attribute.AlwaysInline) || sizeOf(body) <= LARGEST_SHIPPED
      ? encodeFunction(body)
      : undefined;
  }
}

function sizeOf(fn: Func): number {
  let size = 0;
  for (let block = ENTRY; block < fn.blockCount; block++) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      size += instructionSize(fn, inst);
    }
  }
  return size;
}

function digestOf(parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha1");
  for (const part of parts) hash.update(part).update("\n");
  return hash.digest("base64");
}
