/** Gathers a module into an object: the usual one, with the names that the host knows. */
import { type DataRelocation, GlobalKind, type Module, NO_GLOBAL } from "../../ir/module.ts";
import { Machine, SectionFlag, SectionType } from "../../object/elf.ts";
import { CAST_SECTION, EXPORT_SECTION, IMPORT_SECTION, WasmRelocation } from "../../object/wasm.ts";
import { encodeText } from "../../source/text.ts";
import { ByteWriter } from "../byte-writer.ts";
import type { CodeOptions } from "../options.ts";
import { type ObjectRules, ObjectWriter } from "../output/object-writer.ts";
import { loweredCallType } from "./lower/abi.ts";
import { WasmWriter } from "./writer.ts";

const RULES: ObjectRules = {
  machine: Machine.Wasm32,
  // A record of size zero is padding.
  code: { writeNops: () => {} },
  unwind: {
    codeAlignment: 1,
    dataAlignment: 1,
    returnRegister: 0,
    entryProgram: [],
    entryOffset: 0,
    pointerRelocation: () => WasmRelocation.Pointer,
  },
};

export class WasmObjectWriter extends ObjectWriter {
  constructor(
    private readonly source: Module,
    options: CodeOptions,
    private readonly labelNumbers: Int32Array,
  ) {
    super(source, options, RULES);
  }

  override writeAddress(relocation: DataRelocation): void {
    const { size, target, minus, addend } = relocation;
    if (this.source.globals[target].kind !== GlobalKind.Label) {
      super.writeAddress(relocation);
      return;
    }
    const number = new ByteWriter();
    const base = minus === NO_GLOBAL ? 0 : this.labelNumbers[minus];
    number.integer(this.labelNumbers[target] - base + addend, size);
    this.writeBytes(number.toBytes());
  }

  writeHostNames(): void {
    for (const global of this.source.globals) {
      const { id, importModule, importName, exportName } = global;
      if (global.isDefined()) {
        const flags = SectionFlag.Alloc | SectionFlag.Retain;
        if (exportName !== "") this.writeNames(EXPORT_SECTION, flags, id, exportName);
      } else if (importName !== "") {
        this.writeNames(IMPORT_SECTION, 0, id, `${importModule}\0${importName}`);
      }
    }
  }

  writeCastTypes(): void {
    const types = new WasmWriter();
    for (const signature of this.source.castSignatures) types.callType(loweredCallType(signature));
    if (types.length === 0) return;
    this.enter({ name: CAST_SECTION, type: SectionType.ProgBits, flags: 0 }, 1);
    this.writeBytes(types.toBytes());
  }

  private writeNames(name: string, flags: number, global: number, names: string): void {
    this.enter({ name, type: SectionType.ProgBits, flags }, 1);
    this.relocate(WasmRelocation.HostName, global, 0);
    this.writeBytes(encodeText(`${names}\0`));
  }
}
