/** A *fragment* is a small module that the machine makes as it runs, whose exports fill slots. */
import type { FunctionBytes } from "../back/output/function-code.ts";
import { WasmWriter } from "../back/wasm/writer.ts";
import { functionImport, type Import, SectionWriter } from "../link/wasm/sections.ts";
import { JUMP_TYPE, sharedImports } from "../link/wasm/tenancy.ts";
import { TypeTable } from "../link/wasm/types.ts";
import {
  type CallType,
  ExternalKind,
  Opcode,
  SectionId,
  type ValueType,
  WasmReader,
  WasmRelocation,
} from "../object/wasm.ts";

/** A function of a fragment. Its index is known only once all imports are. */
export interface Member {
  readonly isImport: boolean;
  readonly number: number;
}

/** Writes a whole call, whose arguments, and then its pointer if it has one, are on the stack. */
export type CallWriter = (out: WasmWriter, isTail: boolean) => void;

/** Fills in what the back end left open. */
export interface Resolver {
  address(global: number): number;
  directCall(global: number, type: CallType): CallWriter;
  indirectCall(type: CallType): CallWriter;
}

/** The source positions of a function's code, by rising offset from the start of its body. */
export interface PositionMarks {
  readonly offsets: number[];
  readonly positions: number[];
}

interface Definition {
  readonly name: string;
  readonly type: number;
  readonly write: (out: WasmWriter) => void;
}

export class Fragment {
  /** By a defined member's number: where its body starts in the module, once that is written. */
  readonly bodyOffsets: number[] = [];
  private readonly types = new TypeTable();
  private readonly imports: Import[] = [];
  private readonly importsByName = new Map<string, Member>();
  private readonly definitions: Definition[] = [];
  private readonly exports = new Map<string, Member>();
  private usesTable = false;

  typeIndex(type: CallType): number {
    return this.types.indexOf(this.types.intern(type));
  }

  indexOf({ isImport, number }: Member): number {
    return isImport ? number : this.imports.length + number;
  }

  import(module: string, name: string, type: CallType): Member {
    const key = `${module}.${name}`;
    const member = this.importsByName.get(key) ?? { isImport: true, number: this.imports.length };
    if (!this.importsByName.has(key))
      this.imports.push(functionImport(module, name, this.typeIndex(type)));
    this.importsByName.set(key, member);
    return member;
  }

  /** `write` gives the instructions, without the last `end`. */
  define(
    name: string,
    type: CallType,
    write: (out: WasmWriter) => void,
    locals: readonly ValueType[] = [],
  ): Member {
    return this.add(name, type, (out) => {
      out.unsignedLeb(locals.length);
      for (const local of locals) {
        out.byte(1);
        out.byte(local);
      }
      write(out);
      out.byte(Opcode.End);
    });
  }

  /** Adds a compiled function, and the parts after it if it is very long. Gives the marks of each. */
  defineCompiled(
    name: string,
    code: FunctionBytes,
    resolver: Resolver,
  ): { member: Member; marks: PositionMarks }[] {
    const parts: { member: Member; marks: PositionMarks }[] = [];
    let next = 0;
    for (const input = new WasmReader(code.bytes); input.offset < code.bytes.length; ) {
      const size = input.unsigned();
      const end = input.offset + size;
      const type = input.callType();
      const first = next;
      while (next < code.relocations.length && code.relocations[next].offset < end) next++;
      const body = new CompiledBody(this, code, first, next, this.definitions.length, resolver);
      const start = input.offset;
      const member = this.add(name, type, (out) => body.write(out, start, end));
      parts.push({ member, marks: body.marks });
      input.offset = end;
    }
    return parts;
  }

  export(name: string, member: Member): void {
    this.exports.set(name, member);
  }

  call(out: WasmWriter, member: Member, isTail = false): void {
    out.indexed(isTail ? Opcode.ReturnCall : Opcode.Call, this.indexOf(member));
  }

  callIndirect(out: WasmWriter, type: CallType, isTail = false): void {
    this.usesTable = true;
    out.indexed(isTail ? Opcode.ReturnCallIndirect : Opcode.CallIndirect, this.typeIndex(type));
    out.byte(0);
  }

  write(): Uint8Array {
    const { definitions, bodyOffsets } = this;
    // The code comes last but is made first, since its calls add to the types.
    const code = new WasmWriter();
    const body = new WasmWriter();
    code.unsignedLeb(definitions.length);
    for (const { write } of definitions) {
      body.length = 0;
      write(body);
      code.sized(body);
      bodyOffsets.push(code.length - body.length);
    }
    const shared = sharedImports(this.typeIndex(JUMP_TYPE), this.usesTable);
    const out = new SectionWriter();
    out.types(this.types);
    out.imports([...shared, ...this.imports]);
    out.list(SectionId.Function, definitions, (section, { type }) => section.unsignedLeb(type));
    out.list(SectionId.Export, [...this.exports], (section, [name, member]) => {
      section.name(name);
      section.byte(ExternalKind.Function);
      section.unsignedLeb(this.indexOf(member));
    });
    out.byte(SectionId.Code);
    out.sized(code);
    for (const index of bodyOffsets.keys()) bodyOffsets[index] += out.length - code.length;
    out.names([...this.imports, ...definitions].map(({ name }) => name));
    return out.toBytes();
  }

  private add(name: string, type: CallType, write: Definition["write"]): Member {
    const number = this.definitions.push({ name, type: this.typeIndex(type), write }) - 1;
    return { isImport: false, number };
  }
}

/** One record of a compiled function. Its calls are settled at once, since they may add imports. */
class CompiledBody {
  readonly marks: PositionMarks = { offsets: [], positions: [] };
  /** By relocation, from the first: a call, and the length of the type that it replaces. */
  private readonly calls: ({ write: CallWriter; length: number } | undefined)[] = [];

  constructor(
    private readonly fragment: Fragment,
    private readonly code: FunctionBytes,
    private readonly first: number,
    private readonly end: number,
    private readonly number: number,
    private readonly resolver: Resolver,
  ) {
    for (let index = first; index < end; index++) {
      const { type: kind, offset, symbol } = code.relocations[index];
      if (kind < WasmRelocation.Callee || kind > WasmRelocation.IndirectTailCall) {
        this.calls.push(undefined);
        continue;
      }
      const input = new WasmReader(code.bytes, offset);
      const type = input.callType();
      const isDirect = kind === WasmRelocation.Callee;
      const write = isDirect ? resolver.directCall(symbol, type) : resolver.indirectCall(type);
      this.calls.push({ write, length: input.offset - offset });
    }
  }

  write(out: WasmWriter, start: number, end: number): void {
    const { bytes, relocations } = this.code;
    let copied = start;
    for (let index = this.first; index < this.end; index++) {
      const { type: kind, offset, symbol, addend } = relocations[index];
      const call = this.calls[index - this.first];
      out.append(bytes, copied, offset);
      copied = offset + (call?.length ?? 0);
      if (call !== undefined) {
        // A direct call's opcode has been written already, and may have to change.
        const isDirect = kind === WasmRelocation.Callee;
        const isTail = isDirect && out.bytes[--out.length] === Opcode.ReturnCall;
        call.write(out, isTail || kind === WasmRelocation.IndirectTailCall);
      } else if (kind === WasmRelocation.Position) {
        this.marks.offsets.push(out.length);
        this.marks.positions.push(addend);
      } else if (kind === WasmRelocation.Constant) {
        out.signedLeb((this.resolver.address(symbol) + addend) | 0);
      } else if (kind === WasmRelocation.Offset) {
        out.unsignedLeb((this.resolver.address(symbol) + addend) >>> 0);
      } else if (kind === WasmRelocation.Part) {
        out.unsignedLeb(this.fragment.indexOf({ isImport: false, number: this.number + addend }));
      } else {
        // The only tag.
        out.byte(0);
      }
    }
    out.append(bytes, copied, end);
  }
}
