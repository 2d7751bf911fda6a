/** What all the machines of a process share: the host's files, and the compiled interpreter. */
import { type FolderReader, type Host, readRequiredFile } from "../host/host.ts";
import { InstructionSet } from "./interpreter/forms.ts";

export const INTERPRETER_FILE = "interpreter.wasm";

/** A program for the package's build to run, so that the code cache holds the VM. */
export const REHEARSAL_FILE = "rehearsal.qbc";

export type PlatformHost = FolderReader & Pick<Host, "openFile" | "compileForSpeed">;

export class Platform {
  private knownSet: InstructionSet | undefined = undefined;
  private knownInterpreter: WebAssembly.Module | undefined = undefined;

  /** The folder holds what the package's build made for wasm32. */
  constructor(
    readonly host: PlatformHost,
    readonly runtimeFolder: string,
  ) {}

  get instructionSet(): InstructionSet {
    this.knownSet ??= new InstructionSet();
    return this.knownSet;
  }

  get interpreter(): WebAssembly.Module {
    const path = `${this.runtimeFolder}/${INTERPRETER_FILE}`;
    this.knownInterpreter ??= this.host.compileForSpeed(readRequiredFile(this.host, path), false);
    return this.knownInterpreter;
  }
}
