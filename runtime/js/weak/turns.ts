/** What weak references need of the event loop. A program that makes none keeps only this file. */
import { noteTurnEnd } from "../../heap/manager.ts";
import type { int, Value } from "../../system.ts";

/** An object that a WeakRef has handed out lives until this changes. */
export let keptTargets: Value;
export let turnCount: int = 0;
let cleanUp: () => void = cleanUpNothing;

/** Call it each time that the queue of promise jobs has run dry. It may run a program's code. */
export function endTurn(): void {
  keptTargets = undefined;
  turnCount++;
  noteTurnEnd();
  cleanUp();
}

export function keepForTurn(targets: Value): void {
  keptTargets = targets;
}

export function cleanUpAfterTurns(action: () => void): void {
  cleanUp = action;
}

function cleanUpNothing(): void {}
