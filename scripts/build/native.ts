/**
 * Compiles Quern with Quern. A build with no optimisation, which is quick to make, records a profile
 * of the training commands, and the executable is built from that. See docs/reference/self-hosting.md.
 */
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NATIVE_EXECUTABLE, NATIVE_FOLDER } from "../../src/host/native-layout.ts";
import { writeFileAtomically } from "../../src/host/node-files.ts";
import { nodeSystem } from "../../src/host/node-system-name.ts";
import { PACKED_EXTENSION } from "../../src/host/packed-files.ts";
import { findTarget, type Target } from "../../src/ir/target.ts";
import { ROOT } from "./bundle.ts";
import { compress } from "./package.ts";
import { trainingCommands } from "./training.ts";

const NATIVE_TARGETS = ["x86_64-linux", "aarch64-linux"];
/** It lies with the executables, so that it goes when they are out of date. */
const RECORDER = `${NATIVE_FOLDER}/recorder`;
const TRAINING_FOLDER = ".cache/training";
/** In the folder that the recorder runs in. */
const PROFILE = "training.qprof";

/** The target of this machine's own executable. Without one, no profile can be recorded. */
function ownNativeTarget(): Target | undefined {
  return NATIVE_TARGETS.includes(nodeSystem()) ? findTarget(nodeSystem()) : undefined;
}

/** This machine's executable. */
export function native(): void {
  const target = ownNativeTarget();
  if (target === undefined) return;
  writeFileAtomically(join(ROOT, NATIVE_EXECUTABLE), buildArchive(target), true);
}

/** Whichever of the archives that a published package holds are missing. */
export function natives(): void {
  if (ownNativeTarget() === undefined) {
    console.error(
      `the package has no native executables: build it on ${NATIVE_TARGETS.join(" or ")}`,
    );
    return;
  }
  const folder = join(ROOT, NATIVE_FOLDER);
  const present = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of NATIVE_TARGETS) {
    if (!present.some((file) => file.startsWith(`${name}.`)))
      buildArchive(findTarget(name) as Target);
  }
}

function compileQuern(output: string, flags: readonly string[]): void {
  const args = ["bin/quern", "build", "--no-cache", "src/native.ts", "-o", output, ...flags];
  execFileSync(process.execPath, args, { cwd: ROOT, stdio: "inherit" });
}

/** This system's headers may not suit a source. Its errors then only leave the profile a little poorer. */
function train(args: readonly string[], cwd: string): void {
  const { status, signal, error, stderr } = spawnSync(join(ROOT, RECORDER), args, {
    cwd,
    stdio: ["ignore", "ignore", "pipe"],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status === 1) process.stderr.write(stderr);
  else if (status !== 0)
    throw error ?? new Error(`training ended with ${status ?? signal}: ${stderr}`);
}

/** Gives the executable. */
function buildArchive(target: Target): Uint8Array {
  const folder = join(ROOT, NATIVE_FOLDER);
  const cwd = join(ROOT, TRAINING_FOLDER);
  rmSync(cwd, { recursive: true, force: true });
  for (const made of [folder, cwd]) mkdirSync(made, { recursive: true });
  if (!existsSync(join(ROOT, RECORDER)))
    compileQuern(RECORDER, ["-O0", "--write-profile", PROFILE]);
  for (const args of trainingCommands(target)) train(args, cwd);

  const output = join(cwd, "quern");
  compileQuern(output, ["--target", target.name, "--profile", join(cwd, PROFILE)]);
  const executable = readFileSync(output);
  rmSync(cwd, { recursive: true });
  for (const name of readdirSync(folder))
    if (name.startsWith(`${target.name}.`)) rmSync(join(folder, name));
  const digest = createHash("sha256").update(executable).digest("hex");
  writeFileSync(join(folder, `${target.name}.${digest}${PACKED_EXTENSION}`), compress(executable));
  return executable;
}
