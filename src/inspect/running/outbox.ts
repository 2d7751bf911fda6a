/**
 * Sends a run's events to the page. The program never yields, so what is held back leaves only with
 * a later event. Lines of output and changes of tier, of which a run reports only some thousands,
 * therefore go at once; the rest do too, until so many come that the page would drown.
 */
import type { RunEvent } from "./model.ts";

/** Messages that may go in a burst, and the milliseconds in which one more is earned. */
const BURST = 500;
const EARNING_TIME = 20;
const LONGEST_HOLD = 50;

function isUrgent(event: RunEvent): boolean {
  if (event.kind === "output") return event.text.includes("\n");
  return event.kind === "tier" || event.kind === "start";
}

export class Outbox {
  private held: RunEvent[] = [];
  private credit = BURST;
  private sentAt = performance.now();

  constructor(private readonly send: (events: readonly RunEvent[]) => void) {}

  add(event: RunEvent): void {
    this.held.push(event);
    const waited = performance.now() - this.sentAt;
    // Half the credit is kept for what the user waits to see.
    const reserve = event.kind === "output" ? 0 : BURST / 2;
    const isPaid = this.credit + waited / EARNING_TIME >= reserve + 1;
    if (isUrgent(event) || isPaid || waited >= LONGEST_HOLD) this.flush();
  }

  flush(): void {
    const now = performance.now();
    const earned = Math.min(this.credit + (now - this.sentAt) / EARNING_TIME, BURST);
    this.credit = Math.max(earned - 1, 0);
    this.sentAt = now;
    if (this.held.length > 0) this.send(this.held);
    this.held = [];
  }
}
