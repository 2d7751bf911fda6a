/**
 * Ties the views to the source. Any element may name a line in `data-origin`, and is lit while the
 * pointer is on that line or on anything from it; otherwise, while the editor's cursor is there.
 */
import { NO_ORIGIN, type Origin } from "../src/inspect/program.ts";
import { Signal } from "./signal.ts";
import type { Workspace } from "./workspace.ts";

/** A pointer that only crosses the editor must not scroll the view. */
const RESTING_TIME = 300;

export function originAttribute(origin: Origin): { "data-origin": Origin | undefined } {
  return { "data-origin": origin || undefined };
}

export class Spotlight {
  readonly moved = new Signal();
  /** The user has come to rest on a line of the source, which the view should show something of. */
  readonly rested = new Signal<Origin>();
  private cursor = NO_ORIGIN;
  private pointed = NO_ORIGIN;
  private timer = 0;

  get origin(): Origin {
    return this.pointed || this.cursor;
  }

  /** Listens to the pointer within an element. */
  cover(root: HTMLElement, workspace: Workspace): void {
    const originUnder = ({ target }: Event): Origin =>
      Number(
        (target as Element).closest("[data-origin]")?.getAttribute("data-origin") ?? NO_ORIGIN,
      );
    root.addEventListener("pointermove", (event) => this.point(originUnder(event)));
    root.addEventListener("pointerleave", () => this.point(NO_ORIGIN));
    root.addEventListener("click", (event) => workspace.visit(originUnder(event)));
    this.moved.listen(() => this.paint(root));
  }

  point(origin: Origin, isInSource = false): void {
    if (origin === this.pointed) return;
    this.pointed = origin;
    this.moved.raise();
    clearTimeout(this.timer);
    if (isInSource) this.timer = setTimeout(() => this.rested.raise(origin), RESTING_TIME);
  }

  placeCursor(origin: Origin, isByUser: boolean): void {
    [this.cursor, this.pointed] = [origin, NO_ORIGIN];
    this.moved.raise();
    if (isByUser) this.rested.raise(origin);
  }

  /** Call it on whatever has been drawn anew. */
  paint(root: Element): void {
    for (const element of root.querySelectorAll(".lit")) element.classList.remove("lit");
    for (const element of root.querySelectorAll(`[data-origin="${this.origin}"]`))
      element.classList.add("lit");
  }
}
