/** A script's heap against how much it has allocated: the nursery on top of the old generation. */
import type { HeapSample } from "../../src/inspect/running/model.ts";
import { counted, html, spellSize, svg } from "../dom.ts";
import { areaUnder, chart, EXTENT, ticksUpTo } from "../widgets/chart.ts";
import { legend } from "../widgets/controls.ts";

const HEADROOM = 1.08;

function spellKilobytes(size: number): string {
  return size === 0 ? "0" : spellSize(size * 1024);
}

export function drawGenerations(samples: readonly HeapSample[]): HTMLElement[] {
  const last = samples[samples.length - 1];
  const width = Math.max(last.allocated, 1);
  const peak = samples.reduce((most, { young, old }) => Math.max(most, young + old), 1);
  const height = peak * HEADROOM;
  const area = (look: string, sizeOf: (sample: HeapSample) => number): SVGElement =>
    svg("path", {
      class: `area ${look}`,
      d: areaUnder(samples.map((each) => [each.allocated / width, sizeOf(each) / height])),
    });

  const bands: string[] = [];
  const minors: string[] = [];
  let cycleCount = 0;
  for (const [index, { allocated, isInCycle, minorCount }] of samples.entries()) {
    const [before = samples[0], after = last] = [samples[index - 1], samples[index + 1]];
    const [x, next] = [allocated, after.allocated].map((each) => (each / width) * EXTENT);
    if (isInCycle) bands.push(`M${x} 0H${Math.max(next, x + 1)}V${EXTENT}H${x}z`);
    if (isInCycle && !before.isInCycle) cycleCount++;
    if (minorCount !== before.minorCount) minors.push(`M${x} 0v${EXTENT / 60}`);
  }
  const figures = [
    `${spellKilobytes(last.allocated)} allocated`,
    counted(last.minorCount, "minor collection"),
    counted(cycleCount, "cycle"),
    `at most ${spellKilobytes(peak)} in use`,
  ];
  return [
    html("p", "figures", figures.join(" · ")),
    chart({
      title: "Memory in use",
      shapes: [
        svg("path", { class: "area cycle", d: bands.join("") }),
        area("young", ({ young, old }) => young + old),
        area("old", ({ old }) => old),
        svg("path", { class: "minor", d: minors.join("") }),
      ],
      up: ticksUpTo(height, spellKilobytes, 2),
      across: ticksUpTo(width, spellKilobytes, 2),
      acrossTitle: "Allocated so far",
    }),
    legend([
      ["young", "nursery"],
      ["old", "old generation"],
      ["minor", "a minor collection empties the nursery"],
      ["cycle", "a cycle marks and sweeps the old"],
    ]),
  ];
}
