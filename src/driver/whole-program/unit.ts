/** The first half of whole-program optimisation: an object that carries one source file's IR. */
import { createBackEnd } from "../../back/back-end.ts";
import { symbolType } from "../../back/output/object-writer.ts";
import { type Global, Linkage, Module } from "../../ir/module.ts";
import { Binding, SectionFlag, SectionType } from "../../object/elf.ts";
import { addSection, addSymbol, type ObjectFile, SpecialSection } from "../../object/model.ts";
import { forEachReference } from "../../opt/module/remove-unused.ts";
import { optimizeModule } from "../../opt/optimize.ts";
import { compileFunctions } from "../generate.ts";
import type { Job } from "../job.ts";
import type { Session } from "../session.ts";
import { attachUnit, encodeUnit } from "./stored.ts";

/** As `generateCode`. Where the job links at once, the object has symbols and IR but no code. */
export function generateForWholeProgram(session: Session, module: Module): ObjectFile | string {
  const { job } = session;
  session.timed("optimise module", () => optimizeModule(module, session.optimizeOptions));
  if (!canBeMerged(module) || isWholeAlready(job, module)) return compileFunctions(session, module);
  const { optimization, mayCallMemoryFunctions, disabledPasses, codeOptions: code } = job;
  const settings = { optimization, mayCallMemoryFunctions, disabledPasses, code };
  const unit = session.timed("pack", () => encodeUnit(module, settings));
  const object =
    job.product === "linked" ? symbolsOnly(job, module) : compileFunctions(session, module);
  if (typeof object !== "string") attachUnit(object, unit);
  return object;
}

/** Assembly and symbol versions name things where the optimiser cannot see it. */
function canBeMerged({ assembly, globals }: Module): boolean {
  const isPlain = ({ name, body }: Global): boolean =>
    !name.includes("@") && !body?.assemblies.some(({ template }) => template.trim() !== "");
  return assembly.length === 0 && globals.every(isPlain);
}

/** A program of one file that offers only `main` has nothing to gain. */
function isWholeAlready(job: Job, { globals }: Module): boolean {
  const isOffered = (global: Global): boolean =>
    global.isDefined() && global.linkage !== Linkage.Internal;
  return job.product === "linked" && job.files.length === 1 && globals.filter(isOffered).length < 2;
}

function symbolsOnly(job: Job, module: Module): ObjectFile {
  const object = createBackEnd(new Module(module.target), job.codeOptions).buildObject([]);
  const home = addSection(object, ".text", SectionType.ProgBits, SectionFlag.Alloc, 1);
  const isNamed = new Uint8Array(module.globals.length);
  for (const global of module.globals) {
    forEachReference(global, (target) => {
      isNamed[target] = 1;
    });
  }
  for (const global of module.globals) {
    const { id, name, linkage, alignment, data } = global;
    if (linkage === Linkage.Internal || (!global.isDefined() && isNamed[id] === 0)) continue;
    const place = linkage === Linkage.Common ? SpecialSection.Common : home;
    addSymbol(
      object,
      name,
      global.isDefined() ? place : SpecialSection.Undefined,
      linkage === Linkage.Common ? alignment : 0,
      data?.size ?? 0,
      linkage === Linkage.Weak ? Binding.Weak : Binding.Global,
      symbolType(global),
      global.visibility as number,
    );
  }
  return object;
}
