/** The entry point of `dist/lsp.cjs`, which only `quern lsp` loads. */
import { createNodeHost } from "./host/node.ts";
import { compilerDiagnostics } from "./lsp/diagnostics.ts";
import { Workspace } from "./lsp/workspace.ts";

export { lsp } from "./cli/lsp.ts";

/** Reads a typical file, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const host = createNodeHost();
  compilerDiagnostics(
    new Workspace(host, []).analyse(`${host.packageFolder}/examples/word-count.c`),
  );
}
