/**
 * Flags such as `-msse4.2`, which define the macros by which programs choose their intrinsics.
 * There is one only for what the intrinsic headers cover. Only `-mavx2` changes generated code.
 */

/** Each feature, with the one or two that it brings along. */
const IMPLIED_FEATURES: Record<string, readonly string[]> = {
  sse: [],
  sse2: ["sse"],
  sse3: ["sse2"],
  ssse3: ["sse3"],
  "sse4.1": ["ssse3"],
  "sse4.2": ["sse4.1", "popcnt", "crc32"],
  aes: ["sse2"],
  pclmul: ["sse2"],
  sha: ["sse2"],
  popcnt: [],
  crc32: [],
  lzcnt: [],
  bmi: [],
  bmi2: [],
  adx: [],
  mmx: [],
  avx: ["sse4.2", "xsave"],
  avx2: ["avx"],
  fma: ["avx"],
  f16c: ["avx"],
  vaes: [],
  vpclmulqdq: [],
  xsave: [],
  rdrnd: [],
  rdseed: [],
  movbe: [],
  cx16: [],
};

/** Every x86-64 has these, and its calling convention needs them. */
export const BASELINE_FEATURES: readonly string[] = ["sse", "sse2"];

function withImplied(feature: string): string[] {
  return [feature, ...IMPLIED_FEATURES[feature].flatMap(withImplied)];
}

/** Applies `-mNAME` or `-mno-NAME`, and returns false if the flag is no such thing. */
export function applyFeatureFlag(features: Set<string>, flag: string): boolean {
  const isOn = !flag.startsWith("-mno-");
  const name = flag.slice(isOn ? "-m".length : "-mno-".length);
  const feature = name === "sse4" ? (isOn ? "sse4.2" : "sse4.1") : name;
  if (!flag.startsWith("-m") || !Object.hasOwn(IMPLIED_FEATURES, feature)) return false;
  if (isOn) for (const implied of withImplied(feature)) features.add(implied);
  else if (BASELINE_FEATURES.includes(feature)) return false;
  else
    for (const other of features) if (withImplied(other).includes(feature)) features.delete(other);
  return true;
}

export function featureMacro(feature: string): string {
  if (feature === "cx16") return "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16 1";
  return `__${feature.toUpperCase().replace(".", "_")}__ 1`;
}
