/** Signals as events. One that has listeners is blocked, and read from a `signalfd`. */
import { CLOSE_ON_EXEC, constants } from "./fs/constants.ts";
import { Ready, Watcher } from "./poller.ts";
import { call, linux } from "./system.ts";

const SET_MASK = 2;

const listeners = new Map<number, Set<() => void>>();
let watcher: Watcher | undefined;

function deliver(): void {
  const information = new Int32Array(32);
  if (call("read", watcher?.file, information, information.byteLength, -1) <= 0) return;
  for (const listener of [...(listeners.get(information[0]) ?? [])]) listener();
}

export function listenForSignal(signal: number, listener: () => void, isOn: boolean): void {
  const all = listeners.get(signal) ?? new Set();
  listeners.set(signal, all);
  if (isOn) all.add(listener);
  else all.delete(listener);
  const mask = new Int32Array(2);
  for (const [number, { size }] of listeners) if (size > 0) mask[0] |= 1 << (number - 1);
  linux("rt_sigprocmask", SET_MASK, mask, 0, mask.byteLength);
  const file = linux(
    "signalfd4",
    watcher?.file ?? -1,
    mask,
    mask.byteLength,
    CLOSE_ON_EXEC | constants.O_NONBLOCK,
  );
  if (watcher !== undefined || file < 0) return;
  watcher = new Watcher(file, deliver);
  watcher.hold(false);
  watcher.want(Ready.ToRead);
}
