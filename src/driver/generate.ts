/** From a module of IR to machine code: the optimiser and the back end. */
import { createBackEnd, type FunctionCode } from "../back/back-end.ts";
import { packBodies, unpackBody } from "../ir/binary/module.ts";
import type { Module } from "../ir/module.ts";
import { printModule } from "../ir/text/print.ts";
import type { ObjectFile } from "../object/model.ts";
import { type OptimizeOptions, optimizeFunction, optimizeModule } from "../opt/optimize.ts";
import type { Session } from "./session.ts";

/** Returns text if the job asks for IR or assembly. */
export function generateCode(session: Session, module: Module): ObjectFile | string {
  const job = session.job;
  const options = optimizeOptions(session);
  session.timed("optimise module", () => optimizeModule(module, options));
  const backEnd = createBackEnd(module, job.codeOptions);
  backEnd.prepare();
  session.timed("pack", () => packBodies(module));
  const codes: FunctionCode[] = [];
  for (const global of module.globals) {
    if (global.packedBody === null) continue;
    const body = unpackBody(module, global);
    session.timed("lower calls", () => backEnd.lowerAbi(body));
    session.timed("optimise functions", () => optimizeFunction(module, body, options));
    if (job.product === "ir") global.body = body;
    else codes.push(session.timed("emit", () => backEnd.emitFunction(body)));
  }
  if (job.product === "ir") return printModule(module);
  if (job.product === "asm") return backEnd.printAssembly(codes);
  return session.timed("build object", () => backEnd.buildObject(codes));
}

function optimizeOptions({ job, host, passTimes }: Session): OptimizeOptions {
  return {
    level: job.optimization === "0" ? 0 : job.optimization === "1" ? 1 : 2,
    forSize: job.optimization === "s",
    disable: job.disabledPasses,
    dump: job.dumpedPasses,
    print: (text) => host.writeError(text),
    verify: job.code.verify,
    times: passTimes,
  };
}
