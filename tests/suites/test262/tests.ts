// Finds test262's tests, and reads what their front matter says.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export interface Test {
  /** Its path under the suite's folder. */
  name: string;
  source: string;
  flags: string[];
  features: string[];
  includes: string[];
  negative?: { phase: string; type: string };
}

export const NEEDS_EVAL = "run-time code generation";

const LATER_FEATURES = new Set([
  "Array.fromAsync",
  "decorators",
  "explicit-resource-management",
  "FinalizationRegistry.prototype.cleanupSome",
  "Float16Array",
  "import-assertions",
  "import-attributes",
  "iterator-helpers",
  "json-modules",
  "regexp-duplicate-named-groups",
  "regexp-modifiers",
  "set-methods",
  "ShadowRealm",
  "Temporal",
]);

export function findTests(suite: string, paths: readonly string[]): string[] {
  return paths
    .flatMap((path) => {
      if (statSync(join(suite, path)).isFile()) return [path];
      const names = readdirSync(join(suite, path), { recursive: true, encoding: "utf8" });
      return names.map((name) => join(path, name));
    })
    .filter((name) => name.endsWith(".js") && !/(_FIXTURE|\/shell|\/browser)\.js$/.test(name))
    .sort();
}

export function readTest(suite: string, name: string): Test {
  const source = readFileSync(join(suite, name), "utf8");
  const matter = /\/\*---([\s\S]*?)---\*\//.exec(source)?.[1] ?? "";
  const list = (key: string): string[] => {
    const items = new RegExp(`^\\s*${key}:\\s*(\\[[^\\]]*|(?:-\\s+\\S+\\s*)+)`, "m").exec(matter);
    return items?.[1].match(/\w[\w.-]*/g) ?? [];
  };
  const [phase, type] = ["phase", "type"].map(
    (key) => new RegExp(`^\\s*negative:[\\s\\S]*?${key}:\\s*(\\w+)`, "m").exec(matter)?.[1],
  );
  return {
    name,
    source,
    flags: list("flags"),
    features: list("features"),
    includes: list("includes"),
    negative: phase === undefined || type === undefined ? undefined : { phase, type },
  };
}

/** Why a test is not run at all, if it is not. */
export function reasonToLeaveOut({ features, source, includes }: Test): string | undefined {
  if (features.some((feature) => LATER_FEATURES.has(feature))) return "later than ES2024";
  if (features.includes("cross-realm") || source.includes("$262.createRealm"))
    return "a second realm";
  if (source.includes("$262.agent") || includes.includes("atomicsHelper.js")) return "agents";
  return source.includes("$262.evalScript") ? NEEDS_EVAL : undefined;
}

/** Whether each run of a test has "use strict" put before it. */
export function modesOf({ flags }: Test): boolean[] {
  // This copy of the suite has the directive in the tests that are only strict.
  const hasOneMode = flags.some((flag) =>
    ["module", "raw", "noStrict", "onlyStrict"].includes(flag),
  );
  return hasOneMode ? [false] : [false, true];
}
