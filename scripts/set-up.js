// Makes a fresh clone ready: installs the dependencies if they are missing, and builds if any
// source is newer than the build. It runs before anything is installed, so it is plain JavaScript.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const SOURCE_FOLDERS = ["src", "runtime", "explorer", "scripts/build"];
/** The last thing that a whole build writes. */
const BUILD_STAMP = "dist/quern.cache";
/** A build deletes it. It takes minutes, so only what delivers a Quern to use asks for it. */
const NATIVE_EXECUTABLE = "dist/native/quern";

function isBuildStale() {
  if (!existsSync(BUILD_STAMP)) return true;
  const builtAt = statSync(BUILD_STAMP).mtimeMs;
  return SOURCE_FOLDERS.some((folder) =>
    readdirSync(folder, { recursive: true }).some(
      (path) => statSync(join(folder, path)).mtimeMs > builtAt,
    ),
  );
}

if (!existsSync("node_modules")) execSync("npm ci --ignore-scripts", { stdio: "inherit" });
if (process.argv.includes("--rebuild") || isBuildStale()) {
  execSync("npx tsx scripts/build.ts", { stdio: "inherit" });
}
if (process.argv.includes("--native") && !existsSync(NATIVE_EXECUTABLE)) {
  try {
    execSync("npx tsx scripts/build.ts native", { stdio: "inherit" });
  } catch (error) {
    // A small machine may lack the memory, and Quern works without it.
    if (process.env.npm_lifecycle_event !== "prepare") throw error;
    console.error("The native executable could not be built, so the C tools will run on Node.");
  }
}
