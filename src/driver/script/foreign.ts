/** Takes the C files that a job's scripts import through the compiler for C. */
import { DECLARATIONS_HEADER, writeDeclarations } from "../../front/ts/foreign/declarations.ts";
import { defineGates, findUsedGates } from "../../front/ts/foreign/gates.ts";
import { CImports } from "../../front/ts/foreign/imports.ts";
import type { Thunk } from "../../front/ts/foreign/thunks.ts";
import type { Image } from "../../front/ts/image/image.ts";
import { isInPackage } from "../../front/ts/modules/resolve/folders.ts";
import type { Diagnostics } from "../../source/diagnostics.ts";
import { QuernError } from "../../source/error.ts";
import { extensionOf, withExtension } from "../../source/path.ts";
import { NO_POSITION } from "../../source/source-map.ts";
import { decodeText, encodeText } from "../../source/text.ts";
import type { CCompiler } from "../imported-c.ts";
import type { Session } from "../session.ts";
import type { ImportedUnit } from "../unit.ts";

/** Says that what follows is a system header's, where no warning counts. */
const THUNKS_MARKER = '# 1 "<imported by a script>" 3';

export class ForeignBuild {
  readonly imports: CImports;
  /** Each file as compiled, or the report of why it could not be read. */
  readonly units: ImportedUnit[] = [];

  constructor(
    private readonly session: Session,
    private readonly compiler: CCompiler,
  ) {
    this.imports = new CImports((path) => {
      const { exports, report } = session.timed("read C", () => compiler.describe(path));
      if (!report.hasErrors) return exports;
      this.units.push({ path, output: undefined, dependencies: [], functions: [], report });
      return undefined;
    }, session.job.target.pointerSize);
  }

  /** Compiles each file with the thunks that the specialised program uses, and joins the two. */
  compile(image: Image): void {
    const { files } = this.imports;
    const { job, threads } = this.session;
    if (files.size === 0) return;
    if (job.product === "object")
      throw new QuernError("a script that imports C cannot be built into one object; leave out -c");
    threads.stop();
    const gates = findUsedGates(image);
    const bodies = new Map<Thunk, Uint8Array | undefined>();
    for (const path of files.keys()) {
      const own = [...gates.values()].filter((thunk) => thunk.path === path);
      const appendix = [THUNKS_MARKER, ...own.map(({ definition }) => definition)].join("\n");
      const wanted = own.map(({ symbol }) => symbol);
      const compiled = this.compiler.compile?.(path, appendix, wanted);
      if (compiled === undefined) continue;
      const { bodies: found, ...unit } = compiled;
      this.units.push({ ...unit, path });
      // A debugger should find C's own lines.
      if (job.debugLevel > 0) continue;
      for (const [index, thunk] of own.entries()) bodies.set(thunk, found[index] ?? undefined);
    }
    defineGates(image, gates, (thunk) => bodies.get(thunk));
  }

  /** Writes `name.d.h.ts` beside `name.h`, which is where TypeScript looks. */
  writeDeclarations(diagnostics: Diagnostics): void {
    const { host } = this.session;
    for (const { path, exports, imported } of this.imports.files.values()) {
      if (isInPackage(path) || host.openFile(path) === undefined) continue;
      const output = withExtension(path, `.d${extensionOf(path)}.ts`);
      const old = host.readFile(output);
      // A file that is only linked needs declarations too, but any will do.
      if (exports === undefined && old !== undefined) continue;
      const shown = [...(exports?.values() ?? [])].filter(
        (each) => !each.isFromSystem || imported.has(each.name),
      );
      const text = writeDeclarations(shown);
      const oldText = old === undefined ? DECLARATIONS_HEADER : decodeText(old);
      if (oldText === text || !oldText.startsWith(DECLARATIONS_HEADER)) continue;
      try {
        host.writeFile(output, encodeText(text));
      } catch (error) {
        // The host is of another bundle, so its errors are of another class.
        diagnostics.warning("declarations", NO_POSITION, (error as Error).message);
      }
    }
  }
}
