import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../../suites/abi/random.ts";
import { ROOT } from "../../../support/quern.ts";
import { diagnosticsOf } from "../checked.ts";
import { tokensOf } from "../preprocess/preprocessed.ts";

const FOLDER = join(ROOT, "tests/programs");
const MUTANTS_PER_FILE = 25;

function mutate(random, tokens) {
  const mutant = tokens.slice();
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    // The end of a unit is its own text; the start is mostly headers.
    const place = () => mutant.length - 1 - random.below(Math.min(mutant.length, 3000));
    const from = place();
    mutant.splice(place(), random.below(3), ...mutant.slice(from, from + random.below(3)));
  }
  return mutant.join(" ");
}

test.each(readdirSync(FOLDER).filter((name) => name.endsWith(".c")))(
  "mutants of %s get diagnostics, never a crash",
  (name) => {
    const text = readFileSync(join(FOLDER, name), "utf8").replace(/^#pragma.*/gm, "");
    const flags = [`-I${FOLDER}`, "-std=gnu23"];
    const tokens = tokensOf(text, { flags }).split(" ");
    const random = new Random(tokens.length);
    let refused = 0;
    for (let count = 0; count < MUTANTS_PER_FILE; count++) {
      const diagnostics = diagnosticsOf(
        mutate(random, tokens),
        [...flags, "-Wall", "-Wextra"],
        "lowered",
      );
      if (diagnostics.some(({ severity }) => severity === "error")) refused++;
    }
    expect(refused).toBeGreaterThan(0);
  },
);
