/** The event loop. What only some programs need is reached through variables that they set. */
import { runJobs } from "../promise/jobs.ts";
import { endTurn } from "../weak/turns.ts";

/** Each returns whether it found anything to do. */
let runTicks: () => boolean = findNothing;
let runTimers: () => boolean = findNothing;

export function setTickRunner(runner: () => boolean): void {
  runTicks = runner;
}

export function setTimerRunner(runner: () => boolean): void {
  runTimers = runner;
}

export function runEventLoop(): void {
  // As in Node, modules run as part of a job, so the other jobs come before the first ticks.
  runJobs();
  finishTurn();
  while (runTimers()) {}
}

/** What follows each callback. */
export function finishTurn(): void {
  runTicks();
  runJobs();
  endTurn();
  do runJobs();
  while (runTicks());
}

function findNothing(): boolean {
  return false;
}
