/**
 * Where things are in a machine's memory. Pages that are never touched cost nothing, so each area
 * has all the room that it could want. From the bottom up:
 *
 *     the program's stack, the machine's state, a record for each slot, the interpreter's frames,
 *     the arena, the first image's data, the heap
 *
 * A program can write anywhere, so the host believes nothing that it reads back.
 */
import { LOWEST_ADDRESS } from "../object/wasm.ts";

const MEGABYTE = 1 << 20;

/** Twice a compiled program's, since code that is not optimised shares no stack slots. */
export const STACK_TOP = LOWEST_ADDRESS + 16 * MEGABYTE;

/** The interpreter's current frame, or the one that it made for a call of compiled code. */
export const CURRENT_FRAME = STACK_TOP + LOWEST_ADDRESS;
/** The last instruction begun that may trap. */
export const CURRENT_INSTRUCTION = CURRENT_FRAME + 4;
/** How many branches the interpreter has taken, until it changes to its faster loop. */
export const BRANCHES_TAKEN = CURRENT_FRAME + 8;
/** The code by which compiled code enters the interpreter: a call, and then a way out. */
export const GATE = CURRENT_FRAME + 64;

export const MOST_SLOTS = 1 << 20;
export const RECORDS = CURRENT_FRAME + LOWEST_ADDRESS;

export enum SlotRecord {
  /** One more than the id of its call type. */
  Type = 0,
  /** Its first instruction, if it is interpreted. */
  Entry = 4,
  /** For compiled code: the slot of what calls it with the arguments in a frame, once known. */
  Thunk = 8,
  Size = 16,
}

export const FIRST_FRAME = RECORDS + MOST_SLOTS * SlotRecord.Size;
/** No frame starts above this, and none is larger, so that a call need not know its callee's. */
export const LAST_FRAME = FIRST_FRAME + 128 * MEGABYTE;
export const LARGEST_FRAME = 16 * MEGABYTE;

/** For interpreted code, counters, and the data of modules that come late. */
export const ARENA_START = LAST_FRAME + LARGEST_FRAME;
export const DATA_START = ARENA_START + 160 * MEGABYTE;

/** Frames grow upward. A callee's starts at the end of its caller's, which stores the arguments. */
export enum FrameField {
  /** The instruction after the call; 0 in a gate's frame. */
  Return = 0,
  /** Takes the values that nothing reads. */
  Discard = 8,
  /** The arguments, and afterwards the results that do not go straight to the caller's registers. */
  Values = 16,
}

/** A frame's cells have eight bytes, or sixteen for a vector. */
export const CELL_SIZE = 8;
