import type { Origin } from "../../src/inspect/program.ts";
import type { Inspections, Wish } from "../inspections.ts";
import type { Runs } from "../runs.ts";
import type { Spotlight } from "../spotlight.ts";
import type { Workspace } from "../workspace.ts";

export interface Surroundings {
  readonly workspace: Workspace;
  readonly spotlight: Spotlight;
  readonly inspections: Inspections;
  readonly runs: Runs;
  showSteps(): void;
}

export interface View {
  readonly element: HTMLElement;
  /** For the bar above it. */
  readonly controls?: readonly HTMLElement[];
  /** For a view of the build: what it wants of the worker, which `show` is then given. */
  readonly wish?: Wish;
  show?(view: never): void;
  /** Its tab has been chosen. */
  open?(): void;
  /** Brings into sight something that came from a line. */
  reveal?(origin: Origin): void;
}
