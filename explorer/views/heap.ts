import { MOST_HEAP_EVENTS } from "../../src/inspect/running/model.ts";
import { html } from "../dom.ts";
import type { Run } from "../runs.ts";
import { drawBlocks } from "./heap-blocks.ts";
import { drawGenerations } from "./heap-generations.ts";
import { NOT_IN_MACHINE, RunView } from "./run-view.ts";
import type { Surroundings } from "./view.ts";

/** A script's generations, or the blocks of C's allocators. */
export class HeapView extends RunView {
  private drawn: { run: Run; count: number; element: HTMLElement } | undefined = undefined;

  constructor(around: Surroundings) {
    super(around, "run");
  }

  protected draw(run: Run): HTMLElement | string {
    const { samples, blocks, program } = run;
    const count = samples.length + blocks.length;
    if (run.outcome?.isInMachine === false) return NOT_IN_MACHINE;
    if (blocks.length === 0 && samples.length < 2)
      return run.isActive
        ? "Nothing has been allocated yet."
        : "The program allocated too little to draw.";
    if (this.drawn?.run !== run || this.drawn.count !== count) {
      const parts = blocks.length > 0 ? drawBlocks(blocks, program) : drawGenerations(samples);
      const isCut = count === MOST_HEAP_EVENTS;
      this.drawn = {
        run,
        count,
        element: html(
          "div",
          "heap",
          ...parts,
          isCut && html("p", "dim", "This is only the start of the run."),
        ),
      };
    }
    return this.drawn.element;
  }
}
