/** Makes `process` an emitter of its own end, of what nothing has caught, and of signals. */
import EventEmitter from "../../events.ts";
import { SIGNAL_NAMES } from "../signal-numbers.ts";
import { listenForSignal } from "../signals.ts";

declare function nativeWatchProcess(
  hook: (event: string, first: unknown, second: unknown) => boolean,
): void;
declare function nativeIsLoopAlive(): boolean;
declare function nativeFinishTurn(): void;

const emitter: EventEmitter = process;
const signalListeners = new Map<string, () => void>();
let isExiting = false;
let isReporting = false;

function followListeners(event: string, isOn: boolean): void {
  const number = SIGNAL_NAMES.indexOf(event);
  if (number <= 0) return;
  const listener =
    signalListeners.get(event) ?? ((): unknown => emitter.emit(event, event, number));
  signalListeners.set(event, listener);
  listenForSignal(number, listener, isOn);
}

function reportUncaught(error: unknown): boolean {
  // What a listener itself throws ends the program.
  if (isReporting) throw error;
  isReporting = true;
  emitter.emit("uncaughtExceptionMonitor", error, "uncaughtException");
  const isHandled = !isExiting && emitter.emit("uncaughtException", error, "uncaughtException");
  isReporting = false;
  return isHandled;
}

Object.setPrototypeOf(process, EventEmitter.prototype);
emitter.on("newListener", (event) => followListeners(event, true));
emitter.on("removeListener", (event) => followListeners(event, emitter.listenerCount(event) > 0));

nativeWatchProcess((event, first, second) => {
  if (event === "uncaughtException") return reportUncaught(first);
  if (event === "unhandledRejection") return emitter.emit(event, first, second);
  if (isExiting) return false;
  isExiting = event === "exit";
  emitter.emit(event, process.exitCode ?? 0);
  if (!isExiting) nativeFinishTurn();
  return nativeIsLoopAlive();
});
