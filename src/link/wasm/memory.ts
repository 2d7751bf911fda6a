// Lays out the memory: the stack, then the data, then the heap. The stack grows down toward address
// zero, so that an overflow wraps past the end of the memory and traps, instead of reaching data.

import { alignUp, SectionType } from "../../object/elf.ts";
import { EXPORT_SECTION, LOWEST_ADDRESS, STACK_ALIGNMENT } from "../../object/wasm.ts";
import { QuernError } from "../../source/error.ts";
import type { Context } from "../context.ts";
import { boundedSectionName } from "../landmarks.ts";
import { placeSymbols } from "../relocate.ts";
import type { OutputSection } from "../sections/output-section.ts";
import { type LinkSymbol, Origin } from "../symbol.ts";
import { isCode } from "./functions.ts";
import type { Tenancy } from "./tenancy.ts";

export const PAGE_SIZE = 0x10000;
const LARGEST_MEMORY = 2 ** 32;
/** As much as Linux gives a program. Pages that are never touched cost nothing. */
const DEFAULT_STACK_SIZE = 8 << 20;
const ARRAY_BOUND = /^__((?:preinit|init|fini)_array)_(?:start|end)$/;

export class Memory {
  readonly stackTop: number;
  readonly dataStart: number;
  /** Where the data that is not all zero ends, and where all of it does. */
  imageEnd = 0;
  private dataEnd = 0;
  private readonly landmarks = new Map<LinkSymbol, () => number>();

  /** Defines the linker's own symbols, of which only those that something wants exist. */
  constructor(
    private readonly context: Context,
    tenancy?: Tenancy,
  ) {
    const size = alignUp(context.options.stackSize || DEFAULT_STACK_SIZE, STACK_ALIGNMENT);
    this.stackTop = tenancy?.stackTop ?? LOWEST_ADDRESS + size;
    this.dataStart = tenancy?.dataStart ?? this.stackTop;
    const named = new Set(
      context.objects.flatMap(({ sections }) => sections.map(({ name }) => name)),
    );
    for (const symbol of context.globals) {
      const locate = symbol.isDefined ? undefined : this.locator(symbol.name, named);
      if (locate === undefined) continue;
      symbol.origin = Origin.Linker;
      this.landmarks.set(symbol, locate);
    }
  }

  get heapBase(): number {
    return alignUp(this.dataEnd, STACK_ALIGNMENT);
  }

  get initialPages(): number {
    return Math.ceil(Math.max(this.heapBase, this.context.options.initialMemory) / PAGE_SIZE);
  }

  get sections(): OutputSection[] {
    return this.context.outputSections.filter(
      (section) =>
        section.isAllocated && !isCode(section.members[0]) && section.name !== EXPORT_SECTION,
    );
  }

  layOut(): void {
    let address = this.dataStart;
    const place = (holdsBytes: boolean): number => {
      for (const section of this.sections) {
        if ((section.type !== SectionType.NoBits) !== holdsBytes) continue;
        section.address = alignUp(address, section.alignment);
        address = section.end;
      }
      return address;
    };
    this.imageEnd = place(true);
    this.dataEnd = place(false);
    const needed = this.initialPages * PAGE_SIZE;
    const limit = Math.min(this.context.options.maximumMemory ?? LARGEST_MEMORY, LARGEST_MEMORY);
    if (needed > limit)
      throw new QuernError(
        `the stack and data need ${needed} bytes, but wasm32's memory has ${limit}`,
      );
    placeSymbols(this.context);
    for (const [symbol, locate] of this.landmarks) symbol.address = locate();
  }

  private locator(name: string, sectionNames: Set<string>): (() => number) | undefined {
    switch (name) {
      case "__stack_low":
        return () => LOWEST_ADDRESS;
      case "__stack_high":
        return () => this.stackTop;
      case "__global_base":
        return () => this.dataStart;
      case "__data_end":
        return () => this.dataEnd;
      case "__heap_base":
        return () => this.heapBase;
      case "__heap_end":
        return () => this.initialPages * PAGE_SIZE;
    }
    const array = ARRAY_BOUND.exec(name)?.[1];
    const bounded = array === undefined ? boundedSectionName(name) : `.${array}`;
    if (bounded === undefined || (array === undefined && !sectionNames.has(bounded)))
      return undefined;
    const isStart = name.startsWith("__start_") || (array !== undefined && name.endsWith("_start"));
    return () => {
      const section = this.context.outputSections.find((each) => each.name === bounded);
      return section === undefined ? this.dataStart : isStart ? section.address : section.end;
    };
  }
}
