/**
 * For testing: decides, from a seed, which guards fail though nothing is wrong. All guards step one
 * countdown. Its waits grow, so that failures are spread over a run of any length, and their number,
 * like the stack that they take, grows only with the logarithm of that length.
 */
import { hashWords } from "../../ir/values.ts";
import type { CodeSpace } from "../program.ts";
import { Countdown } from "./profile.ts";

const HASH_RANGE = 2 ** 29;
const FIRST_WAIT = 8;
const GROWTH = 1.03;
/** A failure drops the code once in this many times; otherwise only its own call leaves it. */
const FAILURES_PER_DROP = 8;

export class RandomFailures {
  private readonly countdown: Countdown;
  private draws = 0;
  private longestWait = FIRST_WAIT;

  constructor(
    machine: CodeSpace,
    private readonly seed: number,
  ) {
    this.countdown = new Countdown(machine, machine.allocate(4, 4));
    this.countdown.wait(this.next() * this.longestWait);
  }

  get address(): number {
    return this.countdown.address;
  }

  oneIn(count: number): boolean {
    return this.next() * count < 1;
  }

  /** Sets the next failure, and gives whether the one that has just happened drops its code. */
  noteFailure(): boolean {
    this.longestWait *= GROWTH;
    this.countdown.wait(this.next() * this.longestWait);
    return this.oneIn(FAILURES_PER_DROP);
  }

  /** From 0 up to 1. */
  private next(): number {
    return hashWords(this.seed, ++this.draws, 0, 0) / HASH_RANGE;
  }
}
