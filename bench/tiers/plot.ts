// Draws docs/warm-up.svg: how fast each round of a program ran, against when it ended.

import { drawing, text } from "../svg.ts";

export interface Curve {
  name: string;
  /** The milliseconds of each round in the VM, and of the best one compiled ahead of time. */
  rounds: number[];
  aheadOfTime: number;
}

/** Colours that the colour-blind can tell apart. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#555555"];
const [LEFT, TOP, WIDTH, HEIGHT] = [55, 40, 480, 240];
const SECONDS = 7;
const SPEED_STEP = 0.25;

export function plotWarmUp(curves: Curve[]): string {
  const fastest = Math.max(...curves.map((curve) => curve.aheadOfTime / Math.min(...curve.rounds)));
  const most = Math.max(Math.ceil(fastest / SPEED_STEP) * SPEED_STEP, 1);
  const xOf = (seconds: number): number => Math.round(LEFT + (seconds / SECONDS) * WIDTH);
  const yOf = (speed: number): number => Math.round(TOP + (1 - speed / most) * HEIGHT);
  const title = "Speed in the VM, over that of WebAssembly compiled ahead of time";
  const parts = [
    text(LEFT + WIDTH / 2, 20, "middle", title),
    text(LEFT + WIDTH / 2, TOP + HEIGHT + 35, "middle", "Seconds since the first round began"),
  ];
  for (let speed = 0; speed <= most; speed += SPEED_STEP) {
    const stroke = speed === 1 ? "black" : "#ccc";
    parts.push(
      `<path d="M${LEFT} ${yOf(speed)}h${WIDTH}" stroke="${stroke}"/>`,
      text(LEFT - 6, yOf(speed) + 4, "end", `${speed}×`),
    );
  }
  for (let seconds = 0; seconds <= SECONDS; seconds++) {
    parts.push(text(xOf(seconds), TOP + HEIGHT + 16, "middle", String(seconds)));
  }
  for (const [index, { name, rounds, aheadOfTime }] of curves.entries()) {
    const colour = COLOURS[index % COLOURS.length];
    let path = `M${LEFT} ${yOf(aheadOfTime / rounds[0])}`;
    let seconds = 0;
    for (const round of rounds) {
      if (seconds >= SECONDS) break;
      seconds = Math.min(seconds + round / 1000, SECONDS);
      path += `V${yOf(aheadOfTime / round)}H${xOf(seconds)}`;
    }
    parts.push(
      `<path d="${path}" fill="none" stroke="${colour}" stroke-width="1.5"/>`,
      text(LEFT + WIDTH + 12, TOP + 12 + index * 18, "start", name, colour),
    );
  }
  return drawing("How programs warm up in the VM", LEFT + WIDTH + 90, TOP + HEIGHT + 45, parts);
}
