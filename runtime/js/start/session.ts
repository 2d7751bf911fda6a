/** The REPL's loop: entries from the host, and between them, the jobs and timers that are due. */
import { MILLISECOND } from "../../heap/clock.ts";
import {
  addressOf,
  type int,
  type int32,
  type Pointer,
  quotient,
  reinterpret,
  unlikely,
  type Value,
} from "../../system.ts";
import { inspectAt } from "../console/inspect.ts";
import { Inspector } from "../console/inspector.ts";
import { flushOutput, isTerminal, printErrorLine, printLine, Stream } from "../console/output.ts";
import type { JSArray } from "../core/array.ts";
import { call0 } from "../core/call.ts";
import { Attributes, dataDescriptor } from "../core/descriptor.ts";
import { ErrorPrototype, GlobalObject } from "../core/prototypes.ts";
import { makeError } from "../error/error.ts";
import { JSPromise, Reaction } from "../promise/promise.ts";
import { finishTurn } from "../timers/loop.ts";
import { runRound, timeToNextRound } from "../timers/queue.ts";
import { runAddition } from "./machine.ts";
import { exitProgram, reportUncaught } from "./main.ts";

/** An entry's `Addition`, or an `Event`. A negative time has no end. @symbol host.wait */
declare function waitForHost(milliseconds: int32, wantsEntry: int32): Pointer;
/** Stays true from Ctrl-C until the next wait. @symbol host.isInterrupted */
declare function isInterrupted(): int32;

export enum SessionEvent {
  TimeIsUp,
  Interrupt,
  EndOfInput,
}

const POLLS_BETWEEN_CHECKS = 20_000;

let pollsLeft: int = 0;
/** That of the entry whose `await` has not ended. */
let awaited: Outcome | undefined;

/** Each function and loop of the session calls this. @inline */
export function pollInterrupt(): void {
  if (unlikely(--pollsLeft < 0)) checkInterrupt();
}

/** Until the entry has ended, every poll throws, so that no `catch` can keep it running. @noinline */
function checkInterrupt(): void {
  if (isInterrupted() !== 0) throw makeError(ErrorPrototype, "Interrupted");
  pollsLeft = POLLS_BETWEEN_CHECKS;
}

class Outcome extends Reaction {
  react(outcome: Value, isRejection: boolean): void {
    if (awaited !== this) return;
    awaited = undefined;
    if (isRejection) throw outcome;
    show(reinterpret<JSArray>(outcome).items[0]);
  }
}

function show(value: Value): void {
  const last = GlobalObject.getOwn("_");
  // A program that declares `_` keeps it.
  if (last === undefined || !last.isEnumerable)
    GlobalObject.defineOwn("_", dataDescriptor(value, Attributes.Hidden));
  printLine(inspectAt(new Inspector(isTerminal(Stream.Output)), value, 0));
}

/** An entry with `await` gives a promise, and any other its value, each in an array. */
function runEntry(address: Pointer): void {
  const result = call0(runAddition(address), undefined);
  if (result instanceof JSPromise) {
    const outcome = new Outcome();
    awaited = outcome;
    result.subscribe(outcome);
  } else {
    show(reinterpret<JSArray>(result).items[0]);
  }
}

function abandonEntry(reason: string): void {
  if (awaited === undefined) return;
  awaited = undefined;
  printErrorLine(reason);
}

/** Returns whether there may be more to do. */
function takeTurn(): boolean {
  finishTurn();
  const delay = timeToNextRound();
  if (delay < 0) abandonEntry("Nothing is left that could end this await");
  flushOutput();
  const milliseconds = delay < 0 ? -1 : quotient(delay + MILLISECOND - 1, MILLISECOND);
  const event = waitForHost(milliseconds, awaited === undefined ? 1 : 0);
  if (addressOf(event) === SessionEvent.EndOfInput) return false;
  if (addressOf(event) === SessionEvent.TimeIsUp) runRound();
  else if (addressOf(event) === SessionEvent.Interrupt) abandonEntry("Interrupted");
  else runEntry(event);
  return true;
}

export function runSession(): void {
  for (;;) {
    try {
      if (!takeTurn()) exitProgram();
    } catch (exception) {
      if (isInterrupted() !== 0) printErrorLine("Interrupted");
      else reportUncaught(exception as Value);
    }
  }
}
