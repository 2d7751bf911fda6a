/** A track for each function, coloured by its tier over time, above a list of the events. */
import type { Origin } from "../../src/inspect/program.ts";
import type { TierChange } from "../../src/inspect/running/model.ts";
import { html, spellTime } from "../dom.ts";
import type { Run } from "../runs.ts";
import { originAttribute } from "../spotlight.ts";
import { axis, ticksUpTo } from "../widgets/chart.ts";
import { legend } from "../widgets/controls.ts";
import { type Drawn, RowList } from "../widgets/row-list.ts";
import { NOT_IN_MACHINE, RunView } from "./run-view.ts";
import type { Surroundings } from "./view.ts";

const MOST_TRACKS = 100;
const KEY = [
  ["interpreter", "interpreter"],
  ["baseline", "baseline"],
  ["optimizing", "optimizing"],
  ["mark osr", "a running loop is replaced"],
  ["mark deopt", "deoptimised"],
] as const;

/** The tier that a function is in after an event. */
function tierAfter({ event, detail }: TierChange): string {
  if (event === "osr") return detail.includes("to baseline") ? "baseline" : "optimizing";
  return event === "deopt" ? "interpreter" : event;
}

function drawTrack(changes: readonly TierChange[], end: number): HTMLElement {
  const place = (time: number): string => `${Math.min((100 * time) / end, 100)}%`;
  const spells = changes.map((change, index) => {
    const length = (changes[index + 1]?.time ?? end) - change.time;
    return html("i", {
      class: tierAfter(change),
      style: `left: ${place(change.time)}; width: ${place(length)}`,
      title: tierAfter(change),
    });
  });
  const marks = changes
    .filter(({ event }) => event === "osr" || event === "deopt")
    .map(({ event, time, detail, cause }) =>
      html("i", {
        class: `mark ${event}`,
        style: `left: ${place(time)}`,
        title: detail,
        ...originAttribute(cause),
      }),
    );
  const [{ name, origin }] = changes;
  return html(
    "div",
    { class: "track", ...originAttribute(origin) },
    html("span", { title: name }, name),
    html("div", {}, ...spells, ...marks),
  );
}

function drawEvent({ time, event, name, detail }: TierChange): Drawn {
  const look = event === "osr" || event === "deopt" ? `mark ${event}` : event;
  const cells = [
    html("span", "cell amount", spellTime(time)),
    html("span", "cell event", html("i", `swatch ${look}`), event),
    html("span", "cell symbol name", name),
    html("span", "dim", detail),
  ];
  return { cells };
}

export class TiersView extends RunView {
  private readonly tracks = html("div", "tracks");
  private readonly scale = html("div", "track scale");
  private readonly list: RowList<TierChange>;
  private readonly whole: HTMLElement;

  constructor(around: Surroundings) {
    super(around, "run");
    this.list = new RowList("Events", around, drawEvent);
    this.whole = html(
      "div",
      "column tiers",
      html("div", "timeline", legend(KEY), this.tracks, this.scale),
      this.list.element,
    );
  }

  reveal(origin: Origin): void {
    this.list.reveal(origin);
  }

  protected draw(run: Run): HTMLElement | string {
    if (run.outcome?.isInMachine === false) return NOT_IN_MACHINE;
    const end = Math.max(run.time, run.tiers.at(-1)?.time ?? 0, 1);
    const bySlot = new Map<number, TierChange[]>();
    for (const change of run.tiers)
      if (!bySlot.get(change.slot)?.push(change)) bySlot.set(change.slot, [change]);
    const compiledFirst = [...bySlot.values()].sort(
      (one, other) => Number(one.length === 1) - Number(other.length === 1),
    );
    this.tracks.replaceChildren(
      ...compiledFirst.slice(0, MOST_TRACKS).map((changes) => drawTrack(changes, end)),
    );
    this.scale.replaceChildren(html("span"), axis("across", ticksUpTo(end, spellTime)));
    this.list.show(run.tiers.map((change) => ({ ...change, origin: change.cause })));
    return this.whole;
  }
}
