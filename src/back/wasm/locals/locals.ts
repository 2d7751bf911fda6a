/**
 * Gives each colour its place. The most used get the indexes that take one byte. Engines accept
 * 50,000 locals, but slow down long before that, so the least used of very many go in the frame.
 */
import { type ValueType, valueSize } from "../../../object/wasm.ts";
import type { Frame } from "../frame.ts";
import type { WasmWriter } from "../writer.ts";
import type { Colouring } from "./colouring.ts";

const SHORT_INDEXES = 128;
const MOST_LOCALS = 4000;

export class Locals {
  /** By colour: the index of its local, or the complement of its offset in the frame. */
  readonly places: number[] = [];
  /** The types of the locals after the parameters. */
  private readonly declared: ValueType[] = [];
  private readonly scratches = new Map<ValueType, number>();

  constructor(
    private readonly colouring: Colouring,
    private readonly parameterCount: number,
    private readonly frame: Frame,
  ) {}

  /** A local of the emitter's own. Those added before `placeColours` get short indexes. */
  add(type: ValueType): number {
    return this.parameterCount + this.declared.push(type) - 1;
  }

  /** A local that holds nothing from one step to the next. */
  scratch(type: ValueType): number {
    const index = this.scratches.get(type) ?? this.add(type);
    this.scratches.set(type, index);
    return index;
  }

  get needsFrame(): boolean {
    return this.colouring.types.length - this.parameterCount > MOST_LOCALS;
  }

  placeColours(): void {
    const { types, weights } = this.colouring;
    const others: number[] = [];
    for (let colour = 0; colour < types.length; colour++) {
      this.places.push(colour);
      if (colour >= this.parameterCount) others.push(colour);
    }
    const shortCount = Math.max(SHORT_INDEXES - this.parameterCount - this.declared.length, 0);
    if (others.length > shortCount) others.sort((one, other) => weights[other] - weights[one]);
    // Locals are declared in runs of one type.
    for (const group of [others.slice(0, shortCount), others.slice(shortCount, MOST_LOCALS)]) {
      group.sort((one, other) => types[other] - types[one]);
      for (const colour of group) this.places[colour] = this.add(types[colour]);
    }
    for (const colour of others.slice(MOST_LOCALS)) {
      const size = valueSize(types[colour]);
      this.places[colour] = ~this.frame.reserve(size, size);
    }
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
