/**
 * Stack traces. Capturing one only notes the site of each frame; src/opt/managed/sites.ts describes
 * the table that turns those into lines, when something asks for them.
 */
import { Uint32List } from "../../heap/cell.ts";
import { frameWalk, SiteTable } from "../../heap/frames.ts";
import { frameAddress, hasStackMaps, type int, min, nullPointer } from "../../system.ts";
import { List } from "../core/list.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { CALL_SITE_SHAPE, CallSite } from "./call-site.ts";

/** Frames may be dropped from the top when the trace is written, so a few more are kept. */
const SPARE_FRAMES = 6;
const USUAL_FRAMES = 32;

/** The sites of the innermost frames, enough for `limit` lines, and then zeros. */
export function captureSites(limit: int): Uint32List {
  const wanted = limit + SPARE_FRAMES;
  let sites = new Uint32List(min(wanted, USUAL_FRAMES));
  while (fillSites(sites) && sites.length < wanted) {
    sites = new Uint32List(min(wanted, sites.length * 8));
  }
  return sites;
}

/** Returns whether the list is full. @noinline @collects */
function fillSites(sites: Uint32List): boolean {
  let count = 0;
  frameWalk.start(hasStackMaps ? frameAddress() : nullPointer);
  while (count < sites.length && frameWalk.next()) {
    if (frameWalk.site !== 0) sites[count++] = frameWalk.site;
  }
  return count === sites.length;
}

const table = new SiteTable();

function readName(): string {
  const name = new StringBuilder();
  for (let rest = table.readNumber(); rest > 0; rest--) name.appendUnit(table.readNumber());
  return name.finish();
}

/** At most `limit` frames. They start below the innermost of the function named `skipped`, if any. */
export function readSites(sites: Uint32List, limit: int, skipped: string): List<CallSite> {
  const frames = new List<CallSite>();
  let sought = skipped;
  for (const innermost of sites) {
    for (let site: int = innermost; site !== 0; ) {
      // Past the mask of live slots.
      table.seek(site).readNumber();
      const holder = site - table.readNumber();
      const line = table.readNumber();
      const column = table.readNumber();
      const toCaller = table.readNumber();
      site = toCaller === 0 ? 0 : site - toCaller;
      const file = holder - table.seek(holder).readNumber();
      const owner = readName();
      table.seek(file);
      const frame = new CallSite(CALL_SITE_SHAPE, owner, readName(), line, column);
      if (sought.length > 0 && frame.functionName === sought) {
        sought = "";
        frames.length = 0;
      } else if (frames.length < limit) {
        frames.push(frame);
      }
    }
  }
  return frames;
}
