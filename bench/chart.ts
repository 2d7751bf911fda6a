// Draws docs/speed.svg: for each measure, Quern's figure over its peer's on every program.

import { geometricMean } from "./section.ts";
import { drawing, text } from "./svg.ts";

export interface Measure {
  title: string;
  /** By program. Below 1, Quern wins. */
  ratios: Map<string, number>;
}

const [LEFT, TOP, WIDTH, ROW, RIGHT] = [300, 50, 420, 28, 150];
const TICKS = [0.01, 0.03, 0.1, 0.3, 1, 3];
const [WON, LOST] = ["#0072b2", "#d55e00"];

function xOf(ratio: number): number {
  const [least, most] = [TICKS[0], TICKS[TICKS.length - 1]];
  const share = Math.log(ratio / least) / Math.log(most / least);
  return Math.round(LEFT + Math.min(Math.max(share, 0), 1) * WIDTH);
}

function drawRow({ title, ratios }: Measure, y: number): string[] {
  const mean = geometricMean([...ratios.values()]);
  const [worstName, worst] = [...ratios].reduce((one, other) => (other[1] > one[1] ? other : one));
  const dots = [...ratios].map(
    ([name, ratio]) =>
      `<circle cx="${xOf(ratio)}" cy="${y}" r="4" fill="${ratio > 1 ? LOST : WON}" opacity="0.5">` +
      `<title>${name}: ${ratio.toPrecision(2)}</title></circle>`,
  );
  return [
    text(LEFT - 55, y + 4, "end", title),
    text(LEFT - 12, y + 4, "end", mean.toFixed(2)),
    ...dots,
    `<path d="M${xOf(mean)} ${y - 9}v18" stroke="black" stroke-width="2"/>`,
    text(
      LEFT + WIDTH + 12,
      y + 4,
      "start",
      `${worstName} ${worst.toFixed(2)}`,
      worst > 1 ? LOST : WON,
    ),
  ];
}

export function plotMeasures(measures: Measure[]): string {
  const height = measures.length * ROW;
  const parts = [
    text(
      LEFT + WIDTH / 2,
      18,
      "middle",
      "Quern over its peer, a dot for each program. Lower is better.",
    ),
    text(LEFT - 12, TOP - 10, "end", "Mean"),
    text(LEFT + WIDTH + 12, TOP - 10, "start", "Worst"),
    ...TICKS.flatMap((tick) => [
      `<path d="M${xOf(tick)} ${TOP}v${height}" stroke="${tick === 1 ? "black" : "#ccc"}"/>`,
      text(xOf(tick), TOP + height + 16, "middle", `${tick}×`),
    ]),
    ...measures.flatMap((measure, index) => drawRow(measure, TOP + (index + 0.5) * ROW)),
  ];
  return drawing("Quern beside gcc, Node and Bun", LEFT + WIDTH + RIGHT, TOP + height + 28, parts);
}
