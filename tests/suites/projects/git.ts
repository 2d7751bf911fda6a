// git, with the first script of each family of its tests: those whose number ends in 0.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Project, partsNamed } from "./project.ts";

const FIRST_OF_FAMILY = /^t\d{3}0-.*\.sh$/;
/** Transports, which name other hosts, and bridges to other programs. */
const LEFT_OUT = /^t(0410|5[4-9]|9)/;

export const git: Project = {
  input: "git",
  steps: ["make"],
  parts: (tree) =>
    partsNamed(
      readdirSync(join(tree, "t")).filter(
        (name) => FIRST_OF_FAMILY.test(name) && !LEFT_OUT.test(name),
      ),
      (script) => `cd t && sh ${script}`,
    ),
  passed: /^ok \d+ - /,
  failed: /^not ok \d+ - (?!.*# TODO known breakage)(.*)/,
};
