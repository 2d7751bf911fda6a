import { QuernError } from "../source/error.ts";
import type { LinkEnvironment, LinkOptions, LinkResult } from "./options.ts";

/** Links the inputs. Faults are thrown as one `QuernError`, with a line for each. */
export function link(_options: LinkOptions, _environment: LinkEnvironment): LinkResult {
  throw new QuernError("linking is not implemented yet");
}
