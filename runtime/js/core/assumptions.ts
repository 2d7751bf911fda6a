/**
 * Caches of what lies along prototype chains are never checked when they are used. Instead, the
 * objects on the way are watched, and a change to any of them empties all such caches.
 */
import { Cell } from "../../heap/cell.ts";
import type { int } from "../../system.ts";

/** Counts the changes. What a cache learnt holds while this stays the same. */
export let epoch: int = 1;

/** Whether a hole in a plain array reads as undefined and can be written without a search. */
export let arraysAreOrdinary: boolean = true;

let firstAssumption: Assumption | undefined;

/** A cache that compiled code reads without looking at `epoch`. */
export abstract class Assumption extends Cell {
  isHeld: boolean = false;
  nextHeld: Assumption | undefined = undefined;

  abstract forget(): void;

  hold(): void {
    if (this.isHeld) return;
    this.isHeld = true;
    this.nextHeld = firstAssumption;
    firstAssumption = this;
  }
}

export function forgetAssumptions(): void {
  epoch++;
  for (let held = firstAssumption; held !== undefined; held = held.nextHeld) {
    held.isHeld = false;
    held.forget();
  }
  firstAssumption = undefined;
}

export function distrustArrays(): void {
  arraysAreOrdinary = false;
}
