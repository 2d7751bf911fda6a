/**
 * Gives each colour its place. The most used get the indexes that take one byte. Engines accept
 * 50,000 locals, but slow down long before that, so the least used of very many go in the frame.
 */
import { ValueType, valueSize } from "../../../object/wasm.ts";
import type { Frame } from "../frame.ts";
import type { WasmWriter } from "../writer.ts";
import type { Colouring } from "./colouring.ts";

export const NO_LOCAL = -1;
const SHORT_INDEXES = 128;
const MOST_LOCALS = 4000;

/** The locals of one WebAssembly function. */
export class Locals {
  /** By colour: the index of its local, or the complement of its offset in the frame. */
  places: readonly number[] = [];
  framePointer = NO_LOCAL;
  /** The types of the locals after the parameters. */
  private readonly declared: ValueType[] = [];
  private readonly scratches = new Map<ValueType, number>();

  constructor(private readonly parameterCount: number) {}

  add(type: ValueType): number {
    return this.parameterCount + this.declared.push(type) - 1;
  }

  /** A local that holds nothing from one step to the next. */
  scratch(type: ValueType): number {
    const index = this.scratches.get(type) ?? this.add(type);
    this.scratches.set(type, index);
    return index;
  }

  placeColours({ types, weights }: Colouring, frame: Frame): void {
    const places: number[] = [];
    const others: number[] = [];
    for (let colour = 0; colour < types.length; colour++) {
      places.push(colour);
      if (colour >= this.parameterCount) others.push(colour);
    }
    if (frame.exists || others.length > MOST_LOCALS) this.framePointer = this.add(ValueType.I32);
    const shortCount = Math.max(SHORT_INDEXES - this.parameterCount - this.declared.length, 0);
    if (others.length > shortCount) others.sort((one, other) => weights[other] - weights[one]);
    // Locals are declared in runs of one type.
    for (const group of [others.slice(0, shortCount), others.slice(shortCount, MOST_LOCALS)]) {
      group.sort((one, other) => types[other] - types[one]);
      for (const colour of group) places[colour] = this.add(types[colour]);
    }
    for (const colour of others.slice(MOST_LOCALS))
      places[colour] = placeInFrame(frame, types[colour]);
    this.places = places;
  }

  declare(out: WasmWriter): void {
    const { declared } = this;
    const starts: number[] = [];
    for (let index = 0; index < declared.length; index++) {
      if (index === 0 || declared[index] !== declared[index - 1]) starts.push(index);
    }
    out.unsignedLeb(starts.length);
    for (let run = 0; run < starts.length; run++) {
      out.unsignedLeb((starts[run + 1] ?? declared.length) - starts[run]);
      out.byte(declared[starts[run]]);
    }
  }
}

export function placeInFrame(frame: Frame, type: ValueType): number {
  return ~frame.reserve(valueSize(type), valueSize(type));
}
