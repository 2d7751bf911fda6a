/**
 * `--addon`: a shared library for Node-API. It holds its own, hidden part of the bundled libc, and
 * names no other library, so it loads into Node on glibc and on musl alike.
 */
import { Placement } from "../back/options.ts";
import { readRequiredFile } from "../host/host.ts";
import { QuernError } from "../source/error.ts";
import { decodeText } from "../source/text.ts";
import type { Job } from "./job.ts";
import type { Session } from "./session.ts";

export const ADDON_LIBC = "libc-addon.a";
export const ADDON_START = "crt1-addon.o";
/** Names, one a line, that Node or its C library defines. */
export const ADDON_IMPORTS = "imports.txt";
const ENTRY_POINT = "napi_register_module_v1";

export function addonFolder(packageFolder: string): string {
  return `${packageFolder}/dist/node-api`;
}

/** Node exports zlib, OpenSSL and more, which must not take the place of the add-on's own copies. */
export function chooseAddon(job: Job): void {
  job.isAddon = true;
  job.linkKind = "shared";
  job.code.placement = Placement.SharedLibrary;
  job.allowsInterposition = false;
  job.lowering.visibility = "hidden";
}

export function checkAddonRequest({ job, checks }: Session): void {
  if (job.target.system !== "linux")
    throw new QuernError("--addon is for the Linux targets; for wasm32-wasi, use --library");
  if (job.linkKind !== "shared")
    throw new QuernError("--addon cannot be combined with --library or -r");
  if (checks !== 0) throw new QuernError("an add-on cannot hold the checks of --checked");
}

/** Any other undefined symbol is an error now, and not when Node first reaches it. */
export function addonLinkArguments({ host }: Session): string[] {
  const imports = readRequiredFile(host, `${addonFolder(host.packageFolder)}/${ADDON_IMPORTS}`);
  return [
    "-Bsymbolic",
    "--gc-sections",
    "--no-undefined",
    // musl never unloads a library, so neither does glibc: its threads and handlers may outlive it.
    ...["-z", "nodelete"],
    `--exclude-libs=${ADDON_LIBC}`,
    `--require-defined=${ENTRY_POINT}`,
    ...decodeText(imports)
      .split("\n")
      .map((name) => `--ignore-unresolved-symbol=${name}`),
  ];
}

export function hintAboutAddonSymbol(symbol: string): string | undefined {
  if (symbol === ENTRY_POINT) return "an add-on starts with NAPI_MODULE or NAPI_MODULE_INIT";
  return /^(napi|node_api)_/.test(symbol) ? "Node-API has no such function" : undefined;
}
