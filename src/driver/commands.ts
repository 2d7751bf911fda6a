/** Finds the inputs that are scripts though their names do not say so. */
import type { Host } from "../host/host.ts";
import { extensionOf } from "../source/path.ts";
import { decodeText } from "../source/text.ts";
import type { Job } from "./job.ts";

const LONGEST_FIRST_LINE = 128;

/** A package's command often has no extension, but its first line says that Node runs it. */
export function findCommands(job: Job, host: Host): void {
  for (const [index, input] of job.inputs.entries()) {
    if (typeof input === "string") continue;
    const file =
      input.language === "linker" && extensionOf(input.path) === ""
        ? host.openFile(input.path)
        : undefined;
    const start = new Uint8Array(Math.min(file?.size ?? 0, LONGEST_FIRST_LINE));
    file?.read(start, 0);
    if (/^#!.*\bnode\b/.test(decodeText(start)))
      job.inputs[index] = { ...input, language: "javascript" };
  }
}
