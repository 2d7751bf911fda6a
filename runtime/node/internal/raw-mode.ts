/** A terminal that hands over each key as it is pressed. It is put back as it was when the program ends. */
import "./process/events.ts";
import { linux } from "./system.ts";

const GET_SETTINGS = 0x5401;
const SET_SETTINGS = 0x5402;
/** BRKINT, ICRNL, INPCK, ISTRIP and IXON; and ECHO, ICANON, IEXTEN and ISIG. */
const COOKED_INPUT = 0o2462;
const COOKED_LINES = 0o100013;
/** Of VTIME, which VMIN follows. */
const TIMING_OFFSET = 17 + 5;

let original: Uint32Array | undefined;

export function setRaw(file: number, isRaw: boolean): void {
  if (original === undefined) {
    original = new Uint32Array(16);
    linux("ioctl", file, GET_SETTINGS, original);
    process.on("exit", () => setRaw(file, false));
  }
  const settings = original.slice();
  if (isRaw) {
    settings[0] &= ~COOKED_INPUT;
    settings[3] &= ~COOKED_LINES;
    new Uint8Array(settings.buffer).set([0, 1], TIMING_OFFSET);
  }
  linux("ioctl", file, SET_SETTINGS, settings);
}
