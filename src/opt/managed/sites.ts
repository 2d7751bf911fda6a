/**
 * The table that turns safepoints into lines of a stack trace; runtime/js/error/trace.ts reads it.
 * A *site* is the offset of a record, so nothing is searched. Numbers take seven bits to a byte.
 *
 *     site:      live slots, distance back to its function, line, column, distance to its caller
 *     function:  distance back to its file's name, its own name
 *     name:      length, UTF-16 units
 *
 * A site has a caller if its function was inlined; otherwise that distance is 0.
 */
import { Writer } from "../../ir/binary/stream.ts";
import { runtimeSymbol } from "../../ir/managed.ts";
import {
  Attribute,
  type Global,
  GlobalKind,
  Linkage,
  type Module,
  NO_GLOBAL,
} from "../../ir/module.ts";

const NO_SITE = 0;

/** Where the VM keeps a table that grows: its distance from the runtime's own, and its room. */
export interface SitesPlace {
  readonly origin: number;
  readonly room: number;
}

export interface SitesPiece {
  readonly offset: number;
  readonly bytes: Uint8Array;
}

export function defineSites(module: Module, bytes: Uint8Array): Global {
  const table = module.declare(runtimeSymbol("sites"), GlobalKind.Data);
  table.data = { size: bytes.length, bytes, relocations: [] };
  table.attributes |= Attribute.Constant;
  return table;
}

export class Sites {
  private readonly out = new Writer();
  private readonly files = new Map<string, number>();
  private readonly functions = new Map<string, number>();
  private readonly sites = new Map<string, number>();

  /** How many bytes `takeNew` has given away. */
  private taken = 0;

  /**
   * With an `anchor`, the table is one of several that will be joined. Stack maps then mark their sites
   * to be moved; other code adds the word that this global holds.
   */
  constructor(
    private readonly module: Module,
    private readonly place: SitesPlace = { origin: 0, room: Number.POSITIVE_INFINITY },
    readonly anchor = NO_GLOBAL,
  ) {
    this.out.unsigned(NO_SITE);
  }

  /** Whether a stack trace would show a call at this position. */
  isTraced(position: number): boolean {
    return position < 0 || (position > 0 && this.module.locate(position)?.owner !== undefined);
  }

  siteAt(position: number, mask: number): number {
    let site = NO_SITE;
    const pending = [position];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      if (next < 0) pending.push(...this.module.inlinedPositions[~next].slice(0, 2));
      else if (next > 0) site = this.record(next, site, pending.length === 0 ? mask : 0);
    }
    const isStored = site !== NO_SITE && this.taken + this.out.length <= this.place.room;
    return isStored ? this.place.origin + site : NO_SITE;
  }

  takeNew(): SitesPiece {
    const offset = Math.min(this.taken, this.place.room);
    this.taken += this.out.length;
    return { offset, bytes: this.out.take().subarray(0, this.place.room - offset) };
  }

  /** The runtime has no sites, and its empty table gives way to the program's. */
  define(): void {
    const table = defineSites(this.module, this.out.take());
    if (this.sites.size === 0) table.linkage = Linkage.Weak;
  }

  private record(position: number, caller: number, mask: number): number {
    const { out } = this;
    const location = this.module.locate(position);
    if (location?.owner === undefined) return NO_SITE;
    const { file, owner, line, column } = location;
    const name = this.once(this.files, file, () => out.text(file));
    const holder = this.once(this.functions, `${name} ${owner}`, (start) => {
      out.unsigned(start - name);
      out.text(owner);
    });
    return this.once(this.sites, `${position} ${caller} ${mask}`, (start) => {
      const toCaller = caller === NO_SITE ? 0 : start - caller;
      for (const number of [mask, start - holder, line, column, toCaller]) out.unsigned(number);
    });
  }

  private once(known: Map<string, number>, key: string, write: (start: number) => void): number {
    let start = known.get(key);
    if (start === undefined) {
      start = this.taken + this.out.length;
      write(start);
      known.set(key, start);
    }
    return start;
  }
}
