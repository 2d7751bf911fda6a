/** The line on a terminal that says what a long build is doing. */
import type { Host } from "../host/host.ts";
import { baseNameOf } from "../source/path.ts";

const QUIET_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 100;
/** With the rest of the line, a name this long fits in 80 columns. */
const LONGEST_SUBJECT = 40;
const ERASE_LINE = "\r\x1b[K";

export class Progress {
  /** The file being worked on. */
  subject = "";
  private due: number;
  /** The activity that the line names, if there is a line. */
  private shown: string | undefined;

  /** `start` is the time at which the command began; with none, nothing is ever shown. */
  constructor(
    private readonly host: Pick<Host, "errorIsTerminal" | "environment" | "writeError">,
    private readonly start: number | undefined,
  ) {
    this.due = (start ?? Number.POSITIVE_INFINITY) + QUIET_MILLISECONDS;
  }

  /** `share` is how much of the activity is done, from 0 to 1. */
  report(activity: string, share?: number): void {
    const { host, start } = this;
    const now = start === undefined ? 0 : Date.now();
    if (start === undefined || now < this.due) return;
    // Asked only now, since it takes Node a few milliseconds to find out.
    if (!host.errorIsTerminal || host.environment("TERM") === "dumb") {
      this.due = Number.POSITIVE_INFINITY;
      return;
    }
    if (activity === this.shown && now < this.due + REDRAW_MILLISECONDS) return;
    this.due = now;
    this.shown = activity;
    const name = baseNameOf(this.subject)
      .slice(0, LONGEST_SUBJECT)
      .replace(/[^ -~\u00a0-\uffff]/g, "?");
    const seconds = Math.floor((now - start) / 1000);
    const amount = share === undefined ? "" : ` ${Math.floor(share * 100)}%`;
    host.writeError(`${ERASE_LINE}[${seconds} s] ${name}: ${activity}${amount}`);
  }

  /** Before anything else is written. */
  clear(): void {
    if (this.shown !== undefined) this.host.writeError(ERASE_LINE);
    this.shown = undefined;
  }
}
