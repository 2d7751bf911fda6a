/**
 * Builds `dist/`. Arguments name the steps to run, and the targets and memory modes whose runtime to
 * compile; where none is named, all are meant, less the steps that are not in `WHOLE_BUILD`.
 */
import { MEMORY_MODES, type MemoryMode } from "../src/ir/managed.ts";
import { TARGETS, type Target } from "../src/ir/target.ts";
import { addon } from "./build/addon.ts";
import { bundle, commands } from "./build/bundle.ts";
import { explorer } from "./build/explorer.ts";
import { interpreter } from "./build/interpreter.ts";
import { native, natives } from "./build/native.ts";
import { packages } from "./build/node-packages.ts";
import { archives, cache, types } from "./build/package.ts";
import { recordCompiler } from "./build/remember.ts";
import { checked, libc, loader, support } from "./build/runtime.ts";
import { scripts, scriptsQuickly } from "./build/scripts.ts";
import { unicode } from "./build/unicode.ts";

type Step = (targets: readonly Target[], modes: readonly MemoryMode[]) => void | Promise<void>;

const WHOLE_BUILD: Record<string, Step> = {
  bundle: () => bundle().then(recordCompiler),
  packages,
  support,
  libc,
  addon,
  checked,
  loader,
  interpreter,
  scripts,
  archives,
  explorer,
  types,
  cache,
};

const STEPS: Record<string, Step> = {
  ...WHOLE_BUILD,
  "scripts-quickly": scriptsQuickly,
  commands,
  native,
  natives,
};

const words = process.argv.slice(2);
const targets = TARGETS.filter(({ name }) => words.includes(name));
const modes = MEMORY_MODES.filter((mode) => words.includes(mode));
const choices = [...TARGETS.map(({ name }) => name), ...MEMORY_MODES];
const steps = words.filter((word) => !choices.includes(word));
for (const step of steps) {
  if (Object.hasOwn(STEPS, step)) continue;
  const known = [...Object.keys(STEPS), ...choices];
  throw new Error(`no step, target or mode '${step}'; use ${known.join(", ")}`);
}
// Both the bundle and the runtime of scripts import the tables.
await unicode();
for (const step of steps.length > 0 ? steps : Object.keys(WHOLE_BUILD)) {
  await STEPS[step](
    targets.length > 0 ? targets : TARGETS,
    modes.length > 0 ? modes : MEMORY_MODES,
  );
}
