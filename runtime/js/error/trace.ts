/**
 * Stack traces. Capturing one only notes the site of each frame; src/opt/managed/sites.ts describes
 * the table that turns those into lines, when something asks for them.
 */
import { Uint32List } from "../../heap/cell.ts";
import { frameWalk, SiteTable } from "../../heap/frames.ts";
import { frameAddress, hasStackMaps, type int, min, nullPointer } from "../../system.ts";
import { stringsEqual, substring } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";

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

/**
 * At most `limit` lines, each after a line break. They start below the innermost frame of the
 * function named `skipped`, if there is one.
 */
export function formatSites(sites: Uint32List, limit: int, skipped: string | undefined): string {
  let lines = "";
  let count = 0;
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
      if (sought !== undefined && isNamed(owner, sought)) {
        sought = undefined;
        lines = "";
        count = 0;
      } else if (count++ < limit) {
        table.seek(file);
        const place = `${readName()}:${line}:${column}`;
        lines += owner.length === 0 ? `\n    at ${place}` : `\n    at ${owner} (${place})`;
      }
    }
  }
  return lines;
}

/** An owner is a function's name, alone or after "new " or a class's name and a dot. */
function isNamed(owner: string, name: string): boolean {
  const start = owner.length - name.length;
  if (name.length === 0 || start < 0) return false;
  const before = start === 0 ? 0x20 : owner.charCodeAt(start - 1);
  return (
    (before === 0x20 || before === 0x2e) &&
    stringsEqual(substring(owner, start, owner.length), name)
  );
}
