/** The events on a path that a report shows. */
import type { SourceMap } from "../../source/source-map.ts";

export interface Step {
  readonly sources: SourceMap;
  readonly position: number;
  readonly message: string;
  /** By the clock of the function that it is in. */
  readonly time: number;
  /** For a call: the step in the callee that matters. */
  readonly inner: Step | null;
  /** It makes a null pointer by the failure of an allocation, and not by the program's wish. */
  readonly isFailure: boolean;
}

/** The assumptions that a path has made, latest first. */
export interface Trail {
  readonly previous: Trail | null;
  readonly position: number;
  readonly message: string;
  readonly time: number;
}
