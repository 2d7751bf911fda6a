/** The host for a worker in a browser. It has the package's files, and no disk, process or stream. */
import { unzlibSync } from "fflate/browser";
import { QuernError } from "../../source/error.ts";
import type { Host, PartName } from "../host.ts";
import type { Sandbox } from "../system.ts";
import { PackageFiles } from "./package-files.ts";
import { BrowserSandbox } from "./sandbox.ts";

export type PartLoaders = { readonly [Name in PartName]?: (host: Host) => Promise<unknown> };

/** Ends the work that wants a part, which cannot wait for it. */
class AbsentPart {
  constructor(readonly name: PartName) {}
}

function lacking(feature: string): never {
  throw new QuernError(`a browser cannot ${feature}`);
}

export class BrowserHost extends PackageFiles implements Host {
  readonly system = "wasm32-browser";
  readonly processorCount = 1;
  readonly outputIsTerminal = false;
  readonly errorIsTerminal = false;
  private readonly parts = new Map<PartName, unknown>();

  constructor(
    site: URL,
    private readonly loaders: PartLoaders,
  ) {
    super(site);
  }

  /** Does some work, and starts it again whenever it has had to wait for a part. */
  async withParts<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof AbsentPart)) throw error;
        await this.fetchPart(error.name);
      }
    }
  }

  async fetchPart(name: PartName): Promise<void> {
    const load = this.loaders[name] ?? lacking(`run 'quern ${name}'`);
    if (!this.parts.has(name)) this.parts.set(name, await load(this));
  }

  loadPart(name: PartName): unknown {
    if (!this.parts.has(name)) throw new AbsentPart(name);
    return this.parts.get(name);
  }

  inflate(bytes: Uint8Array): Uint8Array | undefined {
    try {
      return unzlibSync(bytes);
    } catch {
      return undefined;
    }
  }

  startSandbox(): Sandbox {
    return new BrowserSandbox(this.site);
  }

  compileForSpeed(module: Uint8Array): WebAssembly.Module {
    return new WebAssembly.Module(module);
  }

  /** A side file has nowhere to go. */
  writeFile(): void {}

  writeOutput(): void {}

  writeError(text: string): void {
    console.error(text);
  }

  openFile(): undefined {}

  environment(): undefined {}

  startWorkers(): undefined {}

  runOnLargeStack(): undefined {}

  readStandardInput(): never {
    return lacking("read a source from standard input");
  }

  runProgram(): never {
    return lacking("run a native program");
  }

  runScript(path: string): never {
    return lacking(`run ${path}`);
  }
}
