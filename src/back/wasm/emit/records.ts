/** Gathers the records of one function: usually one, but see parts.ts. */
import { type CallType, WasmRelocation } from "../../../object/wasm.ts";
import type { CodeRelocation } from "../../code-buffer.ts";
import type { FunctionBytes } from "../../output/function-code.ts";
import type { Locals } from "../locals/locals.ts";
import { WasmWriter } from "../writer.ts";

const NO_BYTES = new Uint8Array(0);
/** No relocation makes its body longer by more. */
const LONGEST_NUMBER = 5;

type Relocation = { -readonly [Key in keyof CodeRelocation]: CodeRelocation[Key] };

export class Records {
  /** The instructions of the record being written. */
  readonly body = new WasmWriter();
  private readonly header = new WasmWriter();
  private readonly finished = new WasmWriter();
  private relocations: Relocation[] = [];
  private global = 0;
  private finishedRelocations = 0;

  private position = 0;

  /** The first marks only what may trap. The second marks everything, apart from the relocations. */
  constructor(
    readonly marksPositions = false,
    readonly isObserved = false,
  ) {}

  start(global: number): void {
    this.position = 0;
    this.global = global;
    this.finished.length = this.finishedRelocations = 0;
    this.relocations = [];
  }

  /** One that needs no symbol names the function itself. */
  relocate(type: WasmRelocation, symbol = this.global, addend = 0): void {
    this.relocations.push({ offset: this.body.length, type, symbol, addend });
  }

  markPosition(position: number): void {
    if (position !== this.position) this.relocate(WasmRelocation.Position, this.global, position);
    this.position = position;
  }

  finishRecord(type: CallType, locals: Locals): void {
    const { header, body, finished, relocations } = this;
    header.callType(type);
    locals.declare(header);
    finished.unsignedLeb(header.length + body.length);
    finished.append(header.bytes, 0, header.length);
    for (; this.finishedRelocations < relocations.length; this.finishedRelocations++)
      relocations[this.finishedRelocations].offset += finished.length;
    finished.append(body.bytes, 0, body.length);
    header.length = body.length = 0;
  }

  /** The most bytes that the records can take once they are linked. */
  get linkedSize(): number {
    return this.finished.length + LONGEST_NUMBER * this.relocations.length;
  }

  take(): FunctionBytes {
    const { global, relocations } = this;
    const bytes = this.finished.toBytes();
    const code = { global, bytes, alignment: 1, relocations, frameProgram: NO_BYTES, labels: [] };
    if (!this.isObserved) return code;
    const isMark = ({ type }: Relocation): boolean => type === WasmRelocation.Position;
    const marks = relocations.filter(isMark);
    return {
      ...code,
      relocations: relocations.filter((relocation) => !isMark(relocation)),
      debug: {
        marks: [...marks.map(({ offset }) => offset), bytes.length],
        positions: marks.map(({ addend }) => addend),
        variables: [],
      },
    };
  }
}
