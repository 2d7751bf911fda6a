// `.dynsym`, the symbols that the dynamic linker sees, and the hash tables that it finds them by.

import { SectionType, SYMBOL_SIZE, SymbolType } from "../../object/elf.ts";
import { writeSymbol } from "../../object/records.ts";
import type { StringTableBuilder } from "../../object/strings.ts";
import { gnuHash, systemVHash } from "../../object/symbol-hashes.ts";
import { LIBC_FUNCTION_MARK } from "../carried-libc.ts";
import type { Context } from "../context.ts";
import type { Image } from "../cpu.ts";
import type { Layout } from "../layout.ts";
import type { OutputSection } from "../sections/output-section.ts";
import { type LinkSymbol, SymbolFlag, unversionedName } from "../symbol.ts";
import { isPresent, outputSymbol } from "./symbol-table.ts";
import { addFixedTable, addTable } from "./table.ts";

/** The second bit that a symbol sets in the Bloom filter comes from this far up its hash. */
const BLOOM_SHIFT = 26;

export class DynamicSymbols {
  readonly section: OutputSection;
  readonly gnuHashTable: OutputSection | undefined;
  readonly systemVHashTable: OutputSection | undefined;
  /** Entries 1 and up. */
  readonly symbols: LinkSymbol[];
  private readonly nameOffsets: number[];
  private readonly context: Context;

  constructor(context: Context, strings: StringTableBuilder) {
    this.context = context;
    // Only what other modules may look up is hashed. That part comes last, in bucket order.
    const imports: LinkSymbol[] = [];
    const hashed: { readonly symbol: LinkSymbol; readonly hash: number }[] = [];
    for (const symbol of context.globals) {
      const flags = symbol.flags;
      const isImported = flags & SymbolFlag.Preemptible && flags & SymbolFlag.NeedsAnything;
      if (
        flags & SymbolFlag.Exported
          ? isPresent(symbol)
          : isImported && flags & SymbolFlag.NeedsCanonicalPlt
      ) {
        hashed.push({ symbol, hash: gnuHash(unversionedName(symbol.name)) >>> 0 });
      } else if (isImported) {
        imports.push(symbol);
      }
    }
    const bucketCount = (hashed.length >> 1) | 1;
    hashed.sort((left, right) => (left.hash % bucketCount) - (right.hash % bucketCount));
    this.symbols = imports.concat(hashed.map((entry) => entry.symbol));
    this.nameOffsets = this.symbols.map((symbol, index) => {
      symbol.tableEntries().dynamic = index + 1;
      return strings.add(unversionedName(symbol.name));
    });

    const size = (this.symbols.length + 1) * SYMBOL_SIZE;
    this.section = addTable(context, ".dynsym", SectionType.DynamicSymbols, 8, size, SYMBOL_SIZE);
    this.section.info = 1;
    const style = context.options.hashStyle;
    if (style !== "sysv") {
      const words = gnuHashTable(
        hashed.map((entry) => entry.hash),
        bucketCount,
        imports.length + 1,
      );
      this.gnuHashTable = addFixedTable(
        context,
        ".gnu.hash",
        SectionType.GnuHash,
        8,
        new Uint8Array(words.buffer),
      );
      this.gnuHashTable.linked = this.section;
    }
    if (style !== "gnu") {
      const words = systemVHashTable(this.symbols);
      this.systemVHashTable = addFixedTable(
        context,
        ".hash",
        SectionType.Hash,
        8,
        new Uint8Array(words.buffer),
      );
      this.systemVHashTable.linked = this.section;
      this.systemVHashTable.entrySize = 4;
    }
  }

  write({ view }: Image, layout: Layout): void {
    const first = this.section.offset + SYMBOL_SIZE;
    this.symbols.forEach((symbol, index) => {
      const entry = outputSymbol(symbol, layout);
      if (this.context.carriedLibc?.isReplaceable(this.context, symbol))
        entry.visibility |= LIBC_FUNCTION_MARK;
      // Other modules must see the address that this one uses, not call the resolver.
      if (symbol.flags & SymbolFlag.NeedsCanonicalPlt) entry.type = SymbolType.Function;
      writeSymbol(view, first + index * SYMBOL_SIZE, this.nameOffsets[index], entry);
    });
  }
}

/** A header, a Bloom filter, the first symbol of each bucket, and each symbol's hash. */
function gnuHashTable(
  hashes: readonly number[],
  bucketCount: number,
  firstIndex: number,
): Uint32Array {
  // A power of two of 64-bit words, with at least 8 bits for each symbol.
  const bloomCount = 1 << (32 - Math.clz32(hashes.length >> 3));
  const buckets = 4 + bloomCount * 2;
  const chains = buckets + bucketCount;
  const words = new Uint32Array(chains + hashes.length);
  words.set([bucketCount, firstIndex, bloomCount, BLOOM_SHIFT]);
  hashes.forEach((hash, index) => {
    const bloom = 4 + ((hash >>> 6) & (bloomCount - 1)) * 2;
    words[bloom + ((hash >>> 5) & 1)] |= 1 << hash;
    words[bloom + ((hash >>> (BLOOM_SHIFT + 5)) & 1)] |= 1 << (hash >>> BLOOM_SHIFT);
    const bucket = hash % bucketCount;
    words[buckets + bucket] ||= firstIndex + index;
    const isLast = index + 1 === hashes.length || hashes[index + 1] % bucketCount !== bucket;
    words[chains + index] = isLast ? hash | 1 : hash & ~1;
  });
  return words;
}

/** The two counts, the first symbol of each bucket, and for each symbol the next in its bucket. */
function systemVHashTable(symbols: readonly LinkSymbol[]): Uint32Array {
  const count = symbols.length + 1;
  const words = new Uint32Array(2 + count * 2);
  words.set([count, count]);
  symbols.forEach((symbol, index) => {
    const bucket = 2 + (systemVHash(unversionedName(symbol.name)) % count);
    words[2 + count + index + 1] = words[bucket];
    words[bucket] = index + 1;
  });
  return words;
}
