/** The work that threads share. A task is plain data, from which any thread can do its items. */
import { createBackEnd } from "../back/back-end.ts";
import type { Host } from "../host/host.ts";
import { MemoryHost } from "../host/memory.ts";
import { decodeModule } from "../ir/binary/module.ts";
import { compileFunction } from "./generate.ts";
import { type InputFile, Job } from "./job.ts";
import { Session } from "./session.ts";
import { compileUnit } from "./unit.ts";

export type Task =
  | { readonly kind: "files"; readonly job: Job; readonly files: readonly InputFile[] }
  | {
      readonly kind: "functions";
      readonly job: Job;
      readonly module: Uint8Array;
      readonly globals: readonly number[];
    };

/** Runs on a worker; returns the function that does the item with a given index. */
export function openTask(task: Task, host: Host): (index: number) => unknown {
  const job = Object.assign(Job.copyOf(task.job), { threads: 1, startTime: undefined });
  const session = new Session(job, new MemoryHost(host, job.memoryFiles));
  if (task.kind === "files") return (index) => compileUnit(session, task.files[index]);
  const module = decodeModule(task.module);
  const backEnd = createBackEnd(module, job.codeOptions);
  return (index) => compileFunction(session, module, backEnd, module.globals[task.globals[index]]);
}
