/** What every module of a machine shares: the memory with its arena, and the means to join them. */
import { PAGE_SIZE } from "../link/wasm/memory.ts";
import { MACHINE_IMPORTS } from "../link/wasm/tenancy.ts";
import { alignUp } from "../object/elf.ts";
import { ARENA_START, DATA_START, STACK_TOP } from "./layout.ts";
import { Trap } from "./trace.ts";

export class Space {
  readonly memory: WebAssembly.Memory;
  readonly table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
  readonly stack = new WebAssembly.Global({ value: "i32", mutable: true }, STACK_TOP);
  /** What a module may import from the machine. */
  readonly shared: Record<string, unknown>;
  /** The first free address of the arena. */
  arenaTop = ARENA_START;
  private knownView: DataView;

  constructor(dataEnd: number) {
    this.memory = new WebAssembly.Memory({ initial: Math.ceil(dataEnd / PAGE_SIZE) });
    const { memory, table, stack } = this;
    this.shared = { memory, table, stack, jump: new WebAssembly.Tag({ parameters: ["i32"] }) };
    this.knownView = new DataView(memory.buffer);
  }

  view(): DataView {
    const { buffer } = this.memory;
    if (this.knownView.buffer !== buffer) this.knownView = new DataView(buffer);
    return this.knownView;
  }

  read(address: number): number {
    return this.view().getUint32(address, true);
  }

  write(address: number, word: number): void {
    this.view().setUint32(address, word, true);
  }

  allocate(size: number, alignment: number): number {
    const address = alignUp(this.arenaTop, alignment);
    if (address + size > DATA_START)
      throw new Trap("the VM has no more room for code and late data");
    this.arenaTop = address + size;
    return address;
  }

  instantiate(module: WebAssembly.Module, imports: object = {}): Record<string, unknown> {
    return new WebAssembly.Instance(module, { ...imports, [MACHINE_IMPORTS]: this.shared }).exports;
  }
}
