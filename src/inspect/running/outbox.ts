/**
 * Sends a run's events to the page. The program never yields, so what is held back leaves only with
 * a later event. Each goes at once, therefore, until so many come that the page would drown.
 */
import type { RunEvent } from "./model.ts";

/** Messages that may go in a burst, and the milliseconds in which one more is earned. */
const BURST = 500;
const EARNING_TIME = 20;
const LONGEST_HOLD = 50;

export class Outbox {
  private held: RunEvent[] = [];
  private credit = BURST;
  private sentAt = performance.now();

  constructor(private readonly send: (events: readonly RunEvent[]) => void) {}

  add(event: RunEvent): void {
    this.held.push(event);
    const waited = performance.now() - this.sentAt;
    const isUrgent = event.kind === "output" || event.kind === "tier" || event.kind === "start";
    // Half the credit is kept for what the user waits to see.
    const reserve = isUrgent ? 0 : BURST / 2;
    if (this.credit + waited / EARNING_TIME >= reserve + 1 || waited >= LONGEST_HOLD) this.flush();
  }

  flush(): void {
    const now = performance.now();
    this.credit = Math.min(this.credit + (now - this.sentAt) / EARNING_TIME, BURST) - 1;
    this.sentAt = now;
    if (this.held.length > 0) this.send(this.held);
    this.held = [];
  }
}
