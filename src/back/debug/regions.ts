/** Sorts a function's code into the source's scopes and the calls that were inlined, by position. */
import type { DebugScope, DebugUnit } from "../../ir/debug.ts";
import type { Module } from "../../ir/module.ts";
import type { FunctionDebug, VariablePlaces } from "./marks.ts";

export class Region {
  /** Pairs of marks, in order. */
  readonly ranges: [number, number][] = [];
  readonly children = new Map<DebugScope | string, Region>();
  /** The function, or the inlined call, that it is part of. */
  readonly frame: Region;
  /** Of a frame: where its variables are, by their positions. */
  readonly places = new Map<number, VariablePlaces["places"]>();

  /** A frame has a `global`, and one that is inlined has the position of its call. */
  constructor(
    readonly parent: Region | null,
    readonly scope: DebugScope | undefined,
    readonly global?: number,
    readonly callPosition = 0,
  ) {
    this.frame = global !== undefined || parent === null ? this : parent.frame;
  }

  cover(mark: number): void {
    for (let region: Region | null = this; region !== null; region = region.parent) {
      const last = region.ranges.at(-1);
      if (last?.[1] === mark) last[1]++;
      else region.ranges.push([mark, mark + 1]);
    }
  }
}

export function findRegions(
  module: Module,
  unit: DebugUnit,
  global: number,
  debug: FunctionDebug,
): Region {
  const root = new Region(null, unit.functions.get(global)?.scope, global);
  const enter = (frame: Region, scope: DebugScope | null | undefined): Region => {
    if (scope?.parent == null) return frame;
    const outer = enter(frame, scope.parent);
    if (scope.variables.length === 0) return outer;
    const region = outer.children.get(scope) ?? new Region(outer, scope);
    outer.children.set(scope, region);
    return region;
  };
  const frameOf = (position: number, outermost: Region): Region => {
    let frame = outermost;
    for (let rest = position; rest < 0; rest = module.inlinedPositions[~rest][0]) {
      const [, outer, callee] = module.inlinedPositions[~rest];
      const site = regionOf(outer, frame);
      const call = module.innermostPosition(outer);
      const key = `${call} ${callee}`;
      frame =
        site.children.get(key) ?? new Region(site, unit.functions.get(callee)?.scope, callee, call);
      site.children.set(key, frame);
    }
    return frame;
  };
  const regionOf = (position: number, outermost: Region): Region =>
    enter(frameOf(position, outermost), unit.scopes.get(module.innermostPosition(position)));

  const known = new Map<number, Region>();
  debug.positions.forEach((position, mark) => {
    if (debug.marks[mark] === debug.marks[mark + 1]) return;
    const region = known.get(position) ?? regionOf(position, root);
    known.set(position, region);
    region.cover(mark);
  });
  for (const { variable, places } of debug.variables)
    frameOf(variable, root).places.set(module.innermostPosition(variable), places);
  return root;
}
