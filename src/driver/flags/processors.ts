/** Decides whether code may use AVX2, from `-march=` and the flags for single features. */
import type { FileReader } from "../../host/host.ts";
import { decodeText } from "../../source/text.ts";
import type { Job } from "../job.ts";
import { applyFeatureFlag } from "./cpu-features.ts";

/** The names that gcc gives to processors which have it. */
const WITH_AVX2 =
  "^(x86-64-v[34]|core-avx2|(has|broad)well|skylake.*|\\w+lake(-\\w+)?|\\w+rapids(-d)?|\\w+forest" +
  "|gracemont|grandridge|kn[lm]|bdver4|znver\\d)$";

export function mayUseAvx2(job: Job, files: FileReader): boolean {
  if (job.target.cpu !== "x86_64") return false;
  const features = new Set(hasAvx2(job.processor, files) ? ["avx2"] : []);
  for (const flag of job.featureFlags) applyFeatureFlag(features, flag);
  return features.has("avx2");
}

function hasAvx2(processor: string, files: FileReader): boolean {
  if (processor === "") return false;
  if (processor !== "native") return new RegExp(WITH_AVX2).test(processor);
  const description = files.readFile("/proc/cpuinfo");
  return description !== undefined && /^flags.* avx2\b/m.test(decodeText(description));
}
