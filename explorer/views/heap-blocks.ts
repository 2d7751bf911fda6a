/** C's heap: each block is a rectangle, as high as its bytes and as wide as its life. */
import { fileOf, lineOf, NO_ORIGIN, type Origin, type Program } from "../../src/inspect/program.ts";
import type { BlockEvent } from "../../src/inspect/running/model.ts";
import { counted, html, spellSize, svg } from "../dom.ts";
import { originAttribute } from "../spotlight.ts";
import { areaUnder, chart, EXTENT, type Tick, ticksUpTo } from "../widgets/chart.ts";
import { hue } from "../widgets/controls.ts";

/** Addresses that no block ever has are left out of the picture, from this many in a row. */
const LONGEST_GAP = 2048;
const MOST_LABELS = 8;
const MOST_SITES = 12;

interface Block {
  readonly address: number;
  readonly size: number;
  readonly origin: Origin;
  /** In events. */
  readonly birth: number;
  death: number;
}

/** A stretch of addresses, and the part of the picture's height that it gets. */
interface Region {
  readonly start: number;
  end: number;
  readonly blocks: Block[];
  bottom: number;
  height: number;
}

function replay(events: readonly BlockEvent[]): { blocks: Block[]; liveBytes: number[] } {
  const blocks: Block[] = [];
  const live = new Map<number, Block>();
  let bytes = 0;
  const liveBytes = events.map((event, time) => {
    // An address that is handed out again has been freed, if only by the library.
    for (const address of [event.freed, event.address]) {
      const old = live.get(address);
      if (old !== undefined) [old.death, bytes] = [time, bytes - old.size];
      live.delete(address);
    }
    if (event.address === 0) return bytes;
    const block = { ...event, birth: time, death: events.length };
    blocks.push(block);
    live.set(block.address, block);
    bytes += block.size;
    return bytes;
  });
  return { blocks, liveBytes };
}

/** Heights go by the roots of sizes, or one large block would hide all the others. */
function findRegions(blocks: readonly Block[]): Region[] {
  const regions: Region[] = [];
  for (const block of blocks.toSorted((one, other) => one.address - other.address)) {
    if (block.address > (regions.at(-1)?.end ?? 0) + LONGEST_GAP || regions.length === 0)
      regions.push({ start: block.address, end: block.address, blocks: [], bottom: 0, height: 0 });
    const region = regions[regions.length - 1];
    region.end = Math.max(region.end, block.address + Math.max(block.size, 1));
    region.blocks.push(block);
  }
  const weights = regions.map(({ start, end }) => Math.sqrt(end - start));
  const spacing = Math.min(0.02, 0.2 / regions.length);
  const scale =
    (1 - spacing * regions.length) / weights.reduce((total, weight) => total + weight, 0);
  let bottom = 0;
  for (const [index, region] of regions.entries()) {
    Object.assign(region, { bottom, height: weights[index] * scale });
    bottom += region.height + spacing;
  }
  return regions;
}

function labelsOf(regions: readonly Region[]): Tick[] {
  const ticks: Tick[] = [];
  for (const { start, end, bottom, height } of regions) {
    const count = Math.max(Math.floor(height * MOST_LABELS * 0.7), 1);
    for (let index = 0; index < count; index++) {
      const share = bottom + (height * index) / count;
      const address = start + (Math.round(((end - start) * index) / count) & ~15);
      if (share >= (ticks.at(-1)?.share ?? -1) + 0.6 / MOST_LABELS)
        ticks.push({ share, text: `0x${address.toString(16)}` });
    }
  }
  return ticks;
}

export function drawBlocks(events: readonly BlockEvent[], program: Program): HTMLElement[] {
  const { blocks, liveBytes } = replay(events);
  const regions = findRegions(blocks);
  const sites = new Map<Origin, { outlines: string[]; bytes: number; unfreed: number }>();
  for (const { start, end, bottom, height, blocks: members } of regions) {
    for (const { address, size, origin, birth, death } of members) {
      const site = sites.get(origin) ?? { outlines: [], bytes: 0, unfreed: 0 };
      sites.set(origin, site);
      const [left, right] = [birth, death].map((time) =>
        ((time / events.length) * EXTENT).toFixed(2),
      );
      const [low, high] = [address, address + Math.max(size, 1)].map((each) =>
        ((1 - bottom - (height * (each - start)) / (end - start)) * EXTENT).toFixed(2),
      );
      site.outlines.push(`M${left} ${low}H${right}V${high}H${left}z`);
      site.bytes += size;
      site.unfreed += Number(death === events.length);
    }
  }
  const ordered = [...sites].sort(([, one], [, other]) => other.bytes - one.bytes);
  const peak = liveBytes.reduce((most, bytes) => Math.max(most, bytes), 1);
  const steps = liveBytes.flatMap((bytes, time) =>
    [0, 1].map((side) => [(time + side) / events.length, bytes / peak] as const),
  );
  const isDense = blocks.length > EXTENT;
  const nameOf = (origin: Origin): string =>
    origin === NO_ORIGIN ? "elsewhere" : `${program.files[fileOf(origin)].name}:${lineOf(origin)}`;
  const siteList = ordered
    .slice(0, MOST_SITES)
    .map(([origin, { outlines, bytes, unfreed }], index) => {
      const figures = `${counted(outlines.length, "block")}, ${spellSize(bytes)}${unfreed === 0 ? "" : `, ${unfreed} not freed`}`;
      return html(
        "li",
        originAttribute(origin),
        html("i", `swatch ${hue(index)}`),
        html("code", {}, nameOf(origin)),
        figures,
      );
    });
  const overview = chart({
    title: "Bytes in use",
    shapes: [svg("path", { class: "area young", d: areaUnder(steps) })],
    up: [0, 1].map((share) => ({ share, text: spellSize(share * peak) })),
    across: [],
  });
  overview.classList.add("low");
  const picture = chart({
    title: "Blocks, by address",
    shapes: ordered.map(([origin, { outlines }], index) =>
      svg("path", {
        class: `blocks ${hue(index)}${isDense ? " dense" : ""}`,
        d: outlines.join(""),
        ...originAttribute(origin),
      }),
    ),
    up: labelsOf(regions),
    across: ticksUpTo(events.length, (count) => count.toLocaleString("en")),
    acrossTitle: "Calls of the allocator",
  });
  return [overview, picture, html("ul", "legend sites", ...siteList)];
}
