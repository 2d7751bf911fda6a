import { Binding, type Machine, SectionFlag, SectionType, SymbolType } from "../../object/elf.ts";
import {
  addSection,
  addSymbol,
  createObject,
  type ObjectFile,
  SpecialSection,
} from "../../object/model.ts";

/** `-b binary`: an object that holds a file's bytes, between symbols named after its path. */
export function embedData(path: string, bytes: Uint8Array, machine: Machine): ObjectFile {
  const object = createObject(machine);
  const data = addSection(
    object,
    ".data",
    SectionType.ProgBits,
    SectionFlag.Alloc | SectionFlag.Write,
    1,
  );
  object.sections[data].data = bytes;
  addSection(object, ".note.GNU-stack", SectionType.ProgBits, SectionFlag.None, 1);
  const define = (suffix: string, section: number, value: number): void => {
    addSymbol(
      object,
      `_binary_${path.replace(/\W/g, "_")}_${suffix}`,
      section,
      value,
      0,
      Binding.Global,
      SymbolType.None,
    );
  };
  define("start", data, 0);
  define("end", data, bytes.length);
  define("size", SpecialSection.Absolute, bytes.length);
  return object;
}
