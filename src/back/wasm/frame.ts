/** The part of the stack in memory that a function takes for what must have an address. */
import type { Global } from "../../ir/module.ts";
import { alignUp } from "../../object/elf.ts";
import { STACK_ALIGNMENT } from "../../object/wasm.ts";
import { QuernError } from "../../source/error.ts";

/** Offsets in a frame must stay within 31 bits. */
const LARGEST_FRAME = 2 ** 30;

export class Frame {
  alignment = STACK_ALIGNMENT;
  /** Whether the function calls others, which must find the stack pointer below the frame. */
  makesCalls = false;
  /** Whether the function moves the stack pointer further, by `alloca`. */
  grows = false;
  holdsArray = false;
  /** The offset of the word above all variables that shows whether they have overflowed, or -1. */
  guard = -1;
  private used = 0;

  get size(): number {
    return alignUp(this.used, STACK_ALIGNMENT);
  }

  get exists(): boolean {
    return this.used > 0 || this.grows;
  }

  checkSize({ name, position }: Global): void {
    if (this.size > LARGEST_FRAME)
      throw new QuernError(`the variables of '${name}' take more than 1 GB`, position);
  }

  /** Returns the offset of the room. Even an empty object gets an address of its own. */
  reserve(size: number, alignment: number): number {
    const offset = alignUp(this.used, alignment);
    this.used = offset + Math.max(size, 1);
    this.alignment = Math.max(this.alignment, alignment);
    return offset;
  }
}
