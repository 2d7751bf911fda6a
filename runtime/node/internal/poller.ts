/** Tells of files that are ready, from the event loop: by epoll on Linux, and by poll on WASI. */
import { currentContext, enterContext } from "./async-context.ts";
import { CLOSE_ON_EXEC } from "./fs/constants.ts";
import { call, isWasi, isX64, linux } from "./system.ts";

declare function nativeWatchFiles(poll: (milliseconds: number) => void, isHeld: boolean): void;
declare function nativeFinishTurn(): void;

/** As both calls number them. */
export enum Ready {
  None = 0,
  ToRead = 1,
  ToWrite = 4,
  Broken = 8 | 16,
}

enum Change {
  Add = 1,
  Remove,
  Modify,
}

const MOST_EVENTS = 256;

const watchers = new Map<number, Watcher>();
/** Regular files, which epoll refuses. */
const alwaysReady = new Set<Watcher>();
const events = new Int32Array(MOST_EVENTS * 4);
const request = new Int32Array(4);
let epoll = -1;
let heldCount = 0;

/** Keeps the program alive, or lets it end. */
export function holdLoop(change: number): void {
  heldCount += change;
  nativeWatchFiles(isWasi() ? waitByPoll : waitByEpoll, heldCount > 0);
}

/** In words. An `epoll_event` is packed on x86-64. */
function dataOffset(): number {
  return isX64() ? 1 : 2;
}

export class Watcher {
  wanted: number = Ready.None;
  private isHeld = true;
  private readonly context = currentContext();

  constructor(
    readonly file: number,
    private readonly react: (ready: number) => void,
  ) {}

  want(wanted: number): void {
    const old = this.wanted;
    if (wanted === old) return;
    this.wanted = wanted;
    if (wanted === Ready.None) watchers.delete(this.file);
    else watchers.set(this.file, this);
    holdLoop(this.isHeld ? Math.sign(wanted) - Math.sign(old) : 0);
    if (isWasi()) return;
    if (epoll < 0) epoll = linux("epoll_create1", CLOSE_ON_EXEC);
    request[0] = wanted;
    request[dataOffset()] = this.file;
    const change =
      old === Ready.None ? Change.Add : wanted === Ready.None ? Change.Remove : Change.Modify;
    if (linux("epoll_ctl", epoll, change, this.file, request) < 0 && wanted !== Ready.None)
      alwaysReady.add(this);
    else alwaysReady.delete(this);
  }

  hold(isHeld: boolean): void {
    if (this.wanted !== Ready.None) holdLoop(Number(isHeld) - Number(this.isHeld));
    this.isHeld = isHeld;
  }

  /** An earlier callback of the same round may have changed what it wants. */
  notify(ready: number): void {
    const relevant = (ready & Ready.Broken) === 0 ? ready & this.wanted : this.wanted;
    if (relevant === Ready.None) return;
    enterContext(this.context);
    this.react(relevant);
    nativeFinishTurn();
  }
}

function waitByEpoll(milliseconds: number): void {
  const count = linux(
    "epoll_pwait",
    epoll,
    events,
    MOST_EVENTS,
    alwaysReady.size > 0 ? 0 : milliseconds,
    0,
    8,
  );
  const offset = dataOffset();
  for (let at = 0; at < count * (offset + 2); at += offset + 2)
    watchers.get(events[at + offset])?.notify(events[at]);
  if (alwaysReady.size > 0) for (const watcher of [...alwaysReady]) watcher.notify(watcher.wanted);
}

function waitByPoll(milliseconds: number): void {
  const all = [...watchers.values()];
  const requests = Int32Array.from(all.flatMap(({ file, wanted }) => [file, wanted]));
  call("poll", requests, all.length, milliseconds);
  for (const [index, watcher] of all.entries()) watcher.notify(requests[index * 2 + 1] >>> 16);
}
