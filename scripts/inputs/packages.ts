// Unpacks Debian and npm packages without installing them. apt is given a private source list,
// derived from the system's own, so no host is named here and the system is left unchanged.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const CACHE = resolve(import.meta.dirname, "../../.cache/inputs");

type DebianSuite = "bookworm" | "trixie";

interface SourceOptions {
  suite?: DebianSuite;
  /** Debian's patches mend what its repacking removes, but some rewrite the build system. */
  withPatches?: boolean;
}

/** Runs a program that must succeed, and returns its standard output. */
export function runIn(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

function systemMirror(): string {
  const format = ["--no-release-info", "--format", "$(REPO_URI)"];
  const addresses = runIn(".", "apt-get", "indextargets", ...format).split("\n");
  const mirror = addresses.find((address) => address.endsWith("/debian/"));
  if (mirror === undefined) throw new Error("apt's source lists name no Debian mirror");
  return mirror;
}

/** The options that point apt at one suite's index, which is downloaded on first use. */
function aptOptions(kind: "deb" | "deb-src", suite: DebianSuite): string[] {
  const state = join(CACHE, ".apt", `${kind}-${suite}`);
  const settings = [
    `Dir::Etc::SourceList=${state}/sources.list`,
    "Dir::Etc::SourceParts=-",
    `Dir::State::Lists=${state}/lists`,
    `Dir::Cache=${state}/cache`,
    "Acquire::Languages=none",
  ];
  const options = settings.flatMap((setting) => ["-o", setting]);
  if (!existsSync(join(state, "ready"))) {
    mkdirSync(join(state, "lists/partial"), { recursive: true });
    mkdirSync(join(state, "cache/archives/partial"), { recursive: true });
    const keyring = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]";
    writeFileSync(
      join(state, "sources.list"),
      `${kind} ${keyring} ${systemMirror()} ${suite} main\n`,
    );
    runIn(state, "apt-get", ...options, "--error-on=any", "update");
    writeFileSync(join(state, "ready"), "");
  }
  return options;
}

/** The download of the pinned upstream version; Debian's own revision is free to move. */
function pinnedFile(folder: string, name: string, version: string, extension: string): string {
  const files = readdirSync(folder).filter((file) => file.endsWith(extension));
  const pinned = files.find((file) => file.startsWith(`${name}_${version}`));
  if (pinned === undefined) throw new Error(`wanted ${name} ${version}, but got ${files}`);
  return pinned;
}

/** Unpacks a Debian source package under `scratch`, and returns its folder. */
export function debianSource(
  scratch: string,
  name: string,
  version: string,
  { suite = "bookworm", withPatches = true }: SourceOptions = {},
): string {
  const folder = mkdtempSync(join(scratch, name));
  const options = [...aptOptions("deb-src", suite), "--download-only", "--only-source"];
  runIn(folder, "apt-get", ...options, "source", name);
  const description = pinnedFile(folder, name, version, ".dsc");
  const patching = withPatches ? [] : ["--skip-patches"];
  runIn(folder, "dpkg-source", ...patching, "-x", description, "unpacked");
  return join(folder, "unpacked");
}

/** Unpacks a Debian binary package under `scratch`, and returns its root. */
export function debianBinary(scratch: string, name: string, version: string): string {
  const folder = mkdtempSync(join(scratch, name));
  runIn(folder, "apt-get", ...aptOptions("deb", "bookworm"), "download", name);
  runIn(folder, "dpkg-deb", "-x", pinnedFile(folder, name, version, ".deb"), "unpacked");
  return join(folder, "unpacked");
}

/** Unpacks an npm package under `scratch`, and returns its folder. */
export function npmPackage(scratch: string, name: string, version: string): string {
  const folder = mkdtempSync(join(scratch, "npm-"));
  const tarball = runIn(folder, "npm", "pack", "--silent", `${name}@${version}`).trim();
  runIn(folder, "tar", "-xf", tarball);
  return join(folder, "package");
}
