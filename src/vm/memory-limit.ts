/**
 * Makes a module trap as soon as its memory has grown past a limit. An engine's own limit only makes
 * `memory.grow` fail, and a program that does not look then writes through a null pointer for ever.
 * The new pages are never touched, and their number tells the host why the program stopped.
 */
import { WasmWriter } from "../back/wasm/writer.ts";
import { PAGE_SIZE } from "../link/wasm/memory.ts";
import { Opcode, SectionId, WASM_HEADER, WasmReader } from "../object/wasm.ts";

const NUMERIC_PREFIX = 0xfc;
const VECTOR_PREFIX = 0xfd;
const ATOMIC_PREFIX = 0xfe;
const TYPED_SELECT = 0x1c;
/** By the rest of the opcode: how many indexes follow one with the numeric prefix. */
const NUMERIC_INDEXES = [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1, 1, 1];

/** Gives the same array if the module never grows its memory. */
export function guardGrowth(module: Uint8Array, limit: number): Uint8Array {
  for (const input = new WasmReader(module, WASM_HEADER.length); input.offset < module.length; ) {
    const start = input.offset;
    const id = input.byte();
    const contents = input.take(input.unsigned());
    if (id !== SectionId.Code) continue;
    const code = guardCode(contents, Math.floor(limit / PAGE_SIZE));
    if (code === undefined) break;
    const out = new WasmWriter();
    out.append(module, 0, start + 1);
    out.sized(code);
    out.append(module.subarray(input.offset));
    return out.toBytes();
  }
  return module;
}

function guardCode(section: Uint8Array, pages: number): WasmWriter | undefined {
  const input = new WasmReader(section);
  const out = new WasmWriter();
  const body = new WasmWriter();
  let grows = false;
  out.unsignedLeb(input.unsigned());
  while (input.offset < section.length) {
    const bytes = input.take(input.unsigned());
    let copied = 0;
    body.length = 0;
    for (const end of findGrowth(bytes)) {
      body.append(bytes, copied, end);
      copied = end;
      grows = true;
      body.indexed(Opcode.MemorySize, 0);
      body.constant(pages);
      body.byte(Opcode.I32GtU);
      body.open(Opcode.If);
      body.byte(Opcode.Unreachable);
      body.byte(Opcode.End);
    }
    body.append(bytes, copied);
    out.sized(body);
  }
  return grows ? out : undefined;
}

/** Where each `memory.grow` of a body ends. */
function findGrowth(body: Uint8Array): number[] {
  const ends: number[] = [];
  const input = new WasmReader(body);
  skipNumbers(input, input.unsigned() * 2);
  while (input.offset < body.length) {
    const opcode = input.byte();
    skipImmediates(input, opcode);
    if (opcode === Opcode.MemoryGrow) ends.push(input.offset);
  }
  return ends;
}

/** Signed numbers and value types are skipped as unsigned ones are. */
function skipNumbers(input: WasmReader, count: number): void {
  for (let left = count; left > 0 && input.offset < input.bytes.length; left--) input.unsigned();
}

/** Knows WebAssembly 2.0, with tail calls, threads and the first form of exceptions. */
function skipImmediates(input: WasmReader, opcode: number): void {
  if (opcode === Opcode.F32Const || opcode === Opcode.F64Const) {
    input.take(opcode === Opcode.F32Const ? 4 : 8);
  } else if (opcode === Opcode.BrTable || opcode === TYPED_SELECT) {
    skipNumbers(input, input.unsigned() + Number(opcode === Opcode.BrTable));
  } else if (opcode === NUMERIC_PREFIX) {
    skipNumbers(input, NUMERIC_INDEXES[input.unsigned()] ?? 0);
  } else if (opcode === ATOMIC_PREFIX) {
    const isFence = input.unsigned() === 3;
    skipNumbers(input, isFence ? 1 : 2);
  } else if (opcode === VECTOR_PREFIX) {
    skipVectorImmediates(input, input.unsigned());
  } else {
    skipNumbers(input, plainNumberCount(opcode));
  }
}

function plainNumberCount(opcode: number): number {
  const within = (first: number, last: number): boolean => opcode >= first && opcode <= last;
  const isIndirect = opcode === Opcode.CallIndirect || opcode === Opcode.ReturnCallIndirect;
  if (isIndirect || within(Opcode.I32Load, Opcode.MemorySize - 1)) return 2;
  const [rethrow, delegate, tableSet, nullReference, functionReference] = [
    9, 0x18, 0x26, 0xd0, 0xd2,
  ];
  return Number(
    within(Opcode.Block, Opcode.If) ||
      within(Opcode.Try, rethrow) ||
      within(Opcode.Br, Opcode.BrIf) ||
      within(Opcode.LocalGet, tableSet) ||
      within(Opcode.MemorySize, Opcode.I64Const) ||
      [Opcode.Call, Opcode.ReturnCall, delegate, nullReference, functionReference].includes(opcode),
  );
}

function skipVectorImmediates(input: WasmReader, rest: number): void {
  const opcode = (VECTOR_PREFIX << 8) + rest;
  const [firstLaneAccess, lastLaneAccess, lastAccess] = [0x54, 0x5b, 0x5d];
  if (opcode <= Opcode.V128Store || (rest >= firstLaneAccess && rest <= lastAccess))
    skipNumbers(input, 2);
  if (opcode === Opcode.V128Const || opcode === Opcode.Shuffle) input.take(16);
  const isLane = opcode >= Opcode.FirstLane && opcode <= Opcode.LastLane;
  if (isLane || (rest >= firstLaneAccess && rest <= lastLaneAccess)) input.byte();
}
