import { expect, test } from "vitest";
import { Binding, Machine, SectionFlag, SectionType, SymbolType } from "../../src/object/elf.ts";
import { matchesGlob } from "../../src/object/glob.ts";
import { addSection, addSymbol, createObject } from "../../src/object/model.ts";
import { readObject } from "../../src/object/read.ts";
import { writeObject } from "../../src/object/write.ts";

test("an object reads back as written, with its local symbols first", () => {
  const object = createObject(Machine.X86_64);
  const text = addSection(object, ".text.é", SectionType.ProgBits, SectionFlag.Alloc, 16);
  object.sections[text].data = new Uint8Array(9).fill(7);
  const global = addSymbol(object, "größe", text, 1, 8, Binding.Global, SymbolType.Function);
  addSymbol(object, "local", text, 0, 0, Binding.Local, SymbolType.None);
  object.sections[text].relocations.add(1, 2, global, -(2 ** 40) - 3);
  object.groups.push({ signature: global, isComdat: true, members: [text] });

  const read = readObject(writeObject(object), "a.o");
  const { name, data, relocations } = read.sections[1];
  expect([name, data]).toEqual([".text.é", object.sections[text].data]);
  expect(read.symbols).toEqual([object.symbols[0], object.symbols[2], object.symbols[1]]);
  expect([relocations.count, relocations.symbol(0), relocations.addend(0)]).toEqual([
    1,
    2,
    -(2 ** 40) - 3,
  ]);
  expect(read.groups).toEqual([{ signature: 2, isComdat: true, members: [1] }]);
});

test("an object may have more sections than 16 bits can number", () => {
  const object = createObject(Machine.X86_64);
  for (let index = 1; index <= 66000; index++)
    addSection(object, `.s${index}`, SectionType.ProgBits, 0, 1);
  for (const section of [1, 0xfff1, 66000])
    addSymbol(object, "s", section, 0, 0, Binding.Local, SymbolType.None);
  const read = readObject(writeObject(object), "a.o");
  expect(read.symbols.map((symbol) => read.sections[symbol.section].name)).toEqual([
    "",
    ".s1",
    ".s65521",
    ".s66000",
  ]);
});

test.each([
  ["a*c", "abbc", true],
  ["a*c", "abcb", false],
  ["?[a-c][!x]", "zby", true],
  ["[!a]*", "ab", false],
  ["\\*", "*", true],
  ["a[", "a[", true],
  ["*a".repeat(40) + "b", "a".repeat(200), false],
])("the pattern %s on %s gives %s", (pattern, name, matches) => {
  expect(matchesGlob(pattern, name)).toBe(matches);
});
