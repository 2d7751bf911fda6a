/** Finds the profile that a job's program is to write, and reads those that it is built from. */
import { readRequiredFile } from "../host/host.ts";
import { isProfileOrEmpty, Profile, type Profiling } from "../profile/format.ts";
import { QuernError } from "../source/error.ts";
import { joinPath } from "../source/path.ts";
import type { Session } from "./session.ts";

/** For gcc's flags, which name no file or only a folder. */
export const DEFAULT_PROFILE = "default.qprof";

/** Undefined if the job has nothing to do with profiles. */
export function readProfiling(session: Session): Profiling | undefined {
  const { profileOutput, profileInputs, output } = session.job;
  const fileAt = (path: string): string =>
    session.status(path)?.kind === "directory" ? joinPath(path, DEFAULT_PROFILE) : path;
  if (profileOutput === undefined) {
    if (profileInputs.length === 0) return undefined;
    const profile = new Profile();
    for (const path of profileInputs.map(fileAt))
      profile.add(path, readRequiredFile(session, path));
    return { profile };
  }
  if (profileInputs.length > 0)
    throw new QuernError("a program that writes a profile cannot be built from one");
  if (profileOutput === "") throw new QuernError("--write-profile needs the name of a file");
  const path = fileAt(profileOutput);
  const existing = session.status(path)?.kind === "file" ? session.readFile(path) : undefined;
  if (path === output || (existing !== undefined && !isProfileOrEmpty(existing)))
    throw new QuernError(`${path}: is not a profile, so no run can be added to it`);
  return { output: path };
}
