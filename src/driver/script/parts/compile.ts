/**
 * Compiles a program a part at a time, and only the parts that the cache lacks. Those are compiled
 * side by side, in a copy of the program's module, where nothing lets one know of another.
 */
import { createBackEnd } from "../../../back/back-end.ts";
import type { FunctionBytes } from "../../../back/output/function-code.ts";
import { CellLayout } from "../../../front/ts/image/cell-layout.ts";
import { Image } from "../../../front/ts/image/image.ts";
import { splitCoroutines } from "../../../front/ts/lower/coroutines.ts";
import type { ScriptProgram } from "../../../front/ts/program.ts";
import { specialise } from "../../../front/ts/specialise/specialise.ts";
import type { Cache } from "../../../host/cache.ts";
import { Attribute, GlobalKind, Linkage, Visibility } from "../../../ir/module.ts";
import type { ObjectFile } from "../../../object/model.ts";
import { defineSites, Sites } from "../../../opt/managed/sites.ts";
import { optimizeModule } from "../../../opt/optimize.ts";
import type { SourceMap } from "../../../source/source-map.ts";
import { emitFunctions, lowerReferences } from "../../generate.ts";
import type { Session } from "../../session.ts";
import type { Manifest } from "../manifest.ts";
import { addReachableRuntime, offerInlineBodies } from "../runtime.ts";
import { Assembly, packPart } from "./packed.ts";
import { type Part, splitProgram } from "./split.ts";

/** Otherwise a job needs the whole program in one module until the end. */
export function wantsParts({ job, profiling }: Session): boolean {
  return (
    job.optimization === "1" &&
    (job.product === "object" || job.product === "linked") &&
    job.memory === "gc" &&
    !(job.isForVm || job.isOpenWorld || job.writesDwarf) &&
    job.observer === undefined &&
    profiling === undefined
  );
}

export class PartsBuild {
  constructor(
    private readonly session: Session,
    private readonly program: ScriptProgram,
    private readonly image: Image,
    private readonly manifest: Manifest,
  ) {}

  run(sources: SourceMap, cache: Cache | undefined): ObjectFile {
    const { session, program, image, manifest } = this;
    const runtimeCount = manifest.index.names.length;
    const parts = session.timed("split", () => splitProgram(program, image, sources, runtimeCount));
    const keys =
      cache === undefined ? [] : session.timed("find keys", () => this.keysOf(parts, cache));
    const packed = new Map(parts.map((part, index) => [part, cache?.read(keys[index])]));
    const lowered = parts.map(({ named }) => named.ids.slice());
    const stale = parts.filter((part) => packed.get(part) === undefined);
    const compiled = stale.length === 0 ? undefined : this.compile(stale);
    for (const global of image.module.globals) global.body = null;
    const assembly = new Assembly(image);
    session.timed("gather parts", () => {
      for (const [index, part] of parts.entries()) {
        const fresh = compiled?.get(part);
        if (fresh !== undefined) cache?.write(keys[index], fresh);
        assembly.add((fresh ?? packed.get(part)) as Uint8Array, lowered[index], runtimeCount);
      }
    });
    defineSites(image.module, assembly.sites.take());
    const backEnd = createBackEnd(image.module, session.job.codeOptions);
    backEnd.prepare();
    const codes = session.timed("add runtime", () =>
      addReachableRuntime(image, manifest, assembly.codes),
    );
    return session.timed("build object", () => backEnd.buildObject(codes));
  }

  private keysOf(parts: readonly Part[], cache: Cache): string[] {
    const { job, optimizeOptions } = this.session;
    const flags = JSON.stringify([
      job.target,
      job.codeOptions,
      { ...optimizeOptions, times: undefined },
    ]);
    const setting = cache.keyOf(["part", this.manifest.bytes, flags]);
    return parts.map(({ description }) => cache.keyOf([setting, ...description]));
  }

  private compile(parts: readonly Part[]): Map<Part, Uint8Array> {
    const { session, manifest } = this;
    const image = this.copyImage(parts);
    const { module } = image;
    const sitesByGlobal = new Map<number, Sites>();
    const specialised = parts.map((part, index) => {
      session.progress.report("inferring types", index / parts.length);
      const anchor = module.declareUnique("sites", GlobalKind.Data).id;
      const sites = new Sites(module, undefined, anchor);
      session.timed("specialise", () => this.specialise(part, image));
      for (const { id } of [...part.bodies, ...module.globals.slice(anchor)])
        sitesByGlobal.set(id, sites);
      return { part, anchor, sites, keyReach: image.keyReach };
    });
    // What may be inlined for a hint is rationed over the whole module.
    for (const global of module.globals) global.attributes &= ~Attribute.InlineHint;
    new CellLayout(image).outlineOwnCells();
    session.timed("unpack runtime", () => offerInlineBodies(module, manifest));
    const options = session.optimizeOptions;
    session.timed("optimise module", () => optimizeModule(module, options));
    lowerReferences(session, module, sitesByGlobal);
    const backEnd = createBackEnd(module, session.job.codeOptions);
    backEnd.prepare();
    const codes = new Map(
      emitFunctions(session, module, backEnd).map((code) => [code.global, code as FunctionBytes]),
    );
    return session.timed("pack parts", () => {
      const packed = new Map<Part, Uint8Array>();
      for (const { sites, ...rest } of specialised)
        packed.set(rest.part, packPart({ ...rest, sites: sites.takeNew().bytes }, image, codes));
      return packed;
    });
  }

  /** It has the same numbers for all globals, and takes over the bodies of these parts. */
  private copyImage(parts: readonly Part[]): Image {
    const { module: original, cells } = this.image;
    const module = this.manifest.createModule(original.target);
    module.locate = original.locate;
    for (const { name, kind, linkage, position } of original.globals.slice(module.globals.length))
      Object.assign(module.declare(name, kind), { linkage, position });
    const image = new Image(module, this.manifest);
    for (const { named, bodies, functions } of parts) {
      const scripts = new Set(functions.map(({ body }) => body));
      for (const body of bodies) {
        const global = module.globals[body.id];
        global.body = body.body;
        body.body = null;
        if (scripts.has(body)) continue;
        // Other parts call it. A weak function is kept, and nothing is inferred of it.
        global.linkage = Linkage.Weak;
        global.visibility = Visibility.Hidden;
      }
      for (const id of named.ids) {
        const cell = cells.get(id);
        if (cell !== undefined) image.adopt(cell);
      }
    }
    return image;
  }

  private specialise({ bodies, functions, exported, imported }: Part, image: Image): void {
    const { module } = image;
    const { globals } = module;
    const program: ScriptProgram = {
      module,
      main: globals[bodies[0].id],
      functions: functions.map((script) => ({ ...script, body: globals[script.body.id] })),
      isOpenWorld: false,
      part: {
        bodies: bodies.map(({ id }) => globals[id]),
        firstAdded: globals.length,
        exported,
        imported,
      },
    };
    specialise(program, image, 1);
    splitCoroutines(program, image);
  }
}
