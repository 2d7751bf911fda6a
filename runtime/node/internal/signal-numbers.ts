/** Linux's signals, by name. */
import { typeFailure } from "./errors.ts";

const NAMES = `HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP
TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`;

export const SIGNAL_NAMES: readonly string[] = [
  "",
  ...NAMES.split(/\s/).map((name) => `SIG${name}`),
];

export function signalNumber(signal: string | number = "SIGTERM"): number {
  const number = typeof signal === "number" ? signal : SIGNAL_NAMES.indexOf(signal);
  if (number < 0) throw typeFailure("ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  return number;
}
