/**
 * Lets a program define its own `read` or `getline`, as it may with glibc, without a clash and
 * without breaking `fopen`. Each public symbol of the libc becomes weak. Each public function also
 * gets a strong, hidden twin, and the libc's own calls go to that.
 */
import type { ArchiveMember } from "../../src/object/archive.ts";
import { Binding, SymbolType, Visibility } from "../../src/object/elf.ts";
import { type ObjectFile, type ObjectSymbol, SpecialSection } from "../../src/object/model.ts";
import { readObject } from "../../src/object/read.ts";
import { writeObject } from "../../src/object/write.ts";

const TWIN_PREFIX = "__libc_";
/** A program that replaces the allocator must replace it for the libc too. */
const ALLOCATOR =
  /^(malloc|calloc|realloc|free|aligned_alloc|posix_memalign|memalign|malloc_usable_size)$/;

function isPublic({ name, binding, section }: ObjectSymbol): boolean {
  const isDefined = section !== SpecialSection.Undefined;
  return isDefined && binding !== Binding.Local && !name.startsWith("__") && name !== "_start";
}

export function allowOverrides(members: readonly ArchiveMember[]): ArchiveMember[] {
  const objects = members.map(({ name, contents }) => readObject(contents, name));
  const twinned = new Set(
    objects
      .flatMap((object) => object.symbols.filter(isPublic))
      .filter(({ type, name }) => type === SymbolType.Function && !ALLOCATOR.test(name))
      .map(({ name }) => name),
  );
  return objects.map((object, index) => {
    addTwins(object, twinned);
    return { name: members[index].name, contents: writeObject(object) };
  });
}

function addTwins(object: ObjectFile, twinned: ReadonlySet<string>): void {
  for (const symbol of [...object.symbols]) {
    if (symbol.binding === Binding.Local) continue;
    if (twinned.has(symbol.name)) {
      // Relocations name the symbol by its index, so it becomes the twin and a copy keeps the name.
      if (isPublic(symbol)) object.symbols.push({ ...symbol, binding: Binding.Weak });
      symbol.name = TWIN_PREFIX + symbol.name;
      symbol.visibility = Visibility.Hidden;
    } else if (isPublic(symbol)) {
      symbol.binding = Binding.Weak;
    }
  }
}
