// Copies code and data to the output, filling in what the compiler left open.

import { storeInteger } from "../../back/byte-writer.ts";
import type { WasmWriter } from "../../back/wasm/writer.ts";
import { Opcode, WasmRelocation } from "../../object/wasm.ts";
import type { InputSection } from "../input/files.ts";
import { type Body, type Functions, malformed, symbolOf } from "./functions.ts";
import type { Memory } from "./memory.ts";

export function addressAt(functions: Functions, section: InputSection, index: number): number {
  const symbol = symbolOf(section, index);
  return (functions.find(symbol)?.slot ?? symbol.address) + section.relocations.addend(index);
}

export function writeBody(out: WasmWriter, functions: Functions, body: Body): void {
  const { section, firstRelocation, endRelocation, callees } = body;
  const { relocations, data } = section;
  let copied = body.start;
  for (let index = firstRelocation; index < endRelocation; index++) {
    const offset = relocations.offset(index);
    if (offset < copied) throw malformed(section);
    out.append(data, copied, offset);
    copied = offset;
    const kind = relocations.type(index);
    const callee = callees[index - firstRelocation];
    if (kind === WasmRelocation.Constant) out.signedLeb(addressAt(functions, section, index) | 0);
    else if (kind === WasmRelocation.Offset)
      out.unsignedLeb(addressAt(functions, section, index) >>> 0);
    else if (kind === WasmRelocation.Tag) out.byte(0);
    else if (kind === WasmRelocation.Part) out.unsignedLeb(callee?.index ?? 0);
    else {
      const type = functions.typeAt(section, offset);
      const isTail = kind === WasmRelocation.IndirectTailCall;
      copied += type.length;
      if (callee === undefined) {
        const opcode = isTail ? Opcode.ReturnCallIndirect : Opcode.CallIndirect;
        out.indexed(opcode, functions.types.indexOf(type));
        out.byte(0);
      } else {
        if (kind !== WasmRelocation.Callee) out.byte(isTail ? Opcode.ReturnCall : Opcode.Call);
        out.unsignedLeb(callee.index);
      }
    }
  }
  if (copied > body.end) throw malformed(section);
  out.append(data, copied, body.end);
}

/** The memory from the start of the data up to where only zeros follow. */
export function buildImage(memory: Memory, functions: Functions): Uint8Array {
  const image = new Uint8Array(memory.imageEnd - memory.dataStart);
  for (const output of memory.sections) {
    for (const section of output.members) {
      const { relocations, data } = section;
      const start = section.address - memory.dataStart;
      if (data.length > 0) image.set(data, start);
      for (let index = 0; index < relocations.count; index++) {
        const offset = relocations.offset(index);
        if (relocations.type(index) !== WasmRelocation.Pointer || offset + 4 > data.length)
          throw malformed(section);
        storeInteger(image, start + offset, addressAt(functions, section, index), 4);
      }
    }
  }
  return image;
}
