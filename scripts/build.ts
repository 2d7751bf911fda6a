/** Builds `dist/`. Arguments name the steps to run; with none, all of them run. */
import { bundle } from "./build/bundle.ts";
import { cache, types } from "./build/package.ts";
import { libc, loader, support } from "./build/runtime.ts";

const STEPS: Record<string, () => void | Promise<void>> = {
  bundle,
  support,
  libc,
  loader,
  types,
  cache,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STEPS);
for (const name of names) {
  if (!(name in STEPS)) throw new Error(`no step '${name}'; use ${Object.keys(STEPS).join(", ")}`);
  await STEPS[name]();
}
