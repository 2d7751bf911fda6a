/** The part of the engine's interface that Quern uses; TypeScript has it only with the DOM's. */
declare namespace WebAssembly {
  type ExportedFunction = (...values: unknown[]) => unknown;

  class Module {
    constructor(bytes: Uint8Array);
    static imports(module: Module): { module: string; name: string; kind: string }[];
  }
  class Instance {
    constructor(module: Module, imports: object);
    readonly exports: Record<string, unknown>;
  }
  class Memory {
    constructor(limits: { initial: number; maximum?: number; shared?: boolean });
    readonly buffer: ArrayBuffer;
    grow(pages: number): number;
  }
  class Table {
    constructor(description: { element: "anyfunc"; initial: number });
    readonly length: number;
    get(index: number): ExportedFunction;
    set(index: number, value: unknown): void;
    grow(count: number): number;
  }
  class Global {
    constructor(description: { value: "i32"; mutable: boolean }, value: number);
    value: number;
  }
  class Tag {
    constructor(type: { parameters: string[] });
  }
  class Exception {}
  class CompileError extends Error {}
  class LinkError extends Error {}
  class RuntimeError extends Error {}
}
