/** The commands that only turn files into files, which the native executable has too. */
import { ar } from "./ar.ts";
import { asCommand } from "./as.ts";
import { build } from "./build.ts";
import { cc } from "./cc.ts";
import type { Command } from "./command.ts";
import { ld } from "./ld.ts";
import { nm } from "./nm.ts";
import { ranlib } from "./ranlib.ts";
import { strip } from "./strip.ts";

export const TOOLS: ReadonlyMap<string, Command> = new Map([
  ["build", build],
  ["cc", cc],
  ["as", asCommand],
  ["ld", ld],
  ["ar", ar],
  ["ranlib", ranlib],
  ["nm", nm],
  ["strip", strip],
]);
