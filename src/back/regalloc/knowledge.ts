/**
 * What the checker knows at one point: the values that each place is sure to hold. Besides real
 * locations, a place can be a recipe, which "holds" what running it would give, or
 * `UNDEFINED_PLACE`, whose values are garbage and so are found everywhere.
 */

import type { MachineInstruction, VirtualRegister } from "../machine/function.ts";

type Place = number;

export const UNDEFINED_PLACE: Place = -1;

export function recipePlace(instruction: MachineInstruction): Place {
  return -2 - instruction;
}

/** What is left of a value after a move that was too narrow for it. */
export function lowPart(value: VirtualRegister): VirtualRegister {
  return ~value;
}

export type Binding = [parameter: VirtualRegister, argument: VirtualRegister];

export class Knowledge {
  /** The lists are never changed, so copies can share them. */
  private contents = new Map<Place, readonly VirtualRegister[]>();
  private permanentValues = new Map<Place, VirtualRegister>();

  /** `permanentPlaces` gives, by value, a place that always holds it. */
  constructor(private permanentPlaces: readonly (Place | null)[] = []) {
    for (const [value, place] of permanentPlaces.entries()) {
      if (place !== null && !this.permanentValues.has(place))
        this.permanentValues.set(place, value);
    }
  }

  copy(): Knowledge {
    const copy = new Knowledge();
    copy.contents = new Map(this.contents);
    copy.permanentPlaces = this.permanentPlaces;
    copy.permanentValues = this.permanentValues;
    return copy;
  }

  valuesAt(place: Place): readonly VirtualRegister[] {
    const values = this.contents.get(place) ?? [];
    const permanent = this.permanentValues.get(place);
    return permanent === undefined ? values : [permanent, ...values];
  }

  holds(place: Place, value: VirtualRegister): boolean {
    return this.isAt(place, value) || this.isAt(UNDEFINED_PLACE, value);
  }

  set(place: Place, values: readonly VirtualRegister[]): void {
    if (values.length === 0) this.contents.delete(place);
    else this.contents.set(place, values);
  }

  /** Copies of the value from an earlier trip round a loop are now stale. */
  define(value: VirtualRegister, place: Place): void {
    const isStale = (held: VirtualRegister): boolean => held === value || held === lowPart(value);
    for (const [other, values] of this.contents) {
      if (values.some(isStale))
        this.set(
          other,
          values.filter((held) => !isStale(held)),
        );
    }
    this.set(place, [value]);
  }

  /** Gives each parameter, all at once, the places of its argument. */
  bind(bindings: readonly Binding[]): void {
    if (bindings.length === 0) return;
    const parameters = new Set(bindings.flatMap(([parameter]) => [parameter, lowPart(parameter)]));
    const parametersOf = new Map<VirtualRegister, VirtualRegister[]>();
    for (const [parameter, argument] of bindings) {
      parametersOf.set(argument, [...(parametersOf.get(argument) ?? []), parameter]);
    }
    for (const [place, values] of this.contents) {
      const kept = values.filter((value) => !parameters.has(value));
      this.set(place, kept.concat(values.flatMap((value) => parametersOf.get(value) ?? [])));
    }
    for (const [parameter, argument] of bindings) {
      const place = argument < 0 ? null : this.permanentPlaces[argument];
      if (place !== null) this.set(place, [...(this.contents.get(place) ?? []), parameter]);
    }
  }

  /** Keeps only what is also true on another path. Returns whether that changed anything. */
  meet(other: Knowledge): boolean {
    const wasUndefined = this.contents.get(UNDEFINED_PLACE) ?? [];
    const nowDefined = wasUndefined.filter((value) => !other.isAt(UNDEFINED_PLACE, value));
    let hasChanged = false;
    for (const [place, values] of this.contents) {
      const kept = values.filter((value) => other.holds(place, value));
      hasChanged ||= kept.length < values.length;
      this.set(place, kept);
    }
    for (const value of nowDefined) {
      for (const [place, values] of other.contents) {
        if (values.includes(value) && !this.isAt(place, value)) {
          this.set(place, [...(this.contents.get(place) ?? []), value]);
        }
      }
    }
    return hasChanged;
  }

  private isAt(place: Place, value: VirtualRegister): boolean {
    return (
      (value >= 0 && this.permanentPlaces[value] === place) ||
      (this.contents.get(place)?.includes(value) ?? false)
    );
  }
}
