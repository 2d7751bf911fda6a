/** The parts of Quern as a browser has them: chunks of one bundle, each fetched when it is wanted. */
import type { PartLoaders } from "../host/browser/host.ts";

export const PART_LOADERS: PartLoaders = {
  scripts: () => import("./scripts.ts"),
  check: () => import("../driver/check/check.ts"),
  checked: () => import("../driver/checked/instrument.ts"),
  vm: async (host) => (await import("./machine.ts")).createLinkChecker(host),
};
