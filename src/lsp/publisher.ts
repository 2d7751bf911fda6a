/**
 * Keeps the editor's diagnostics current. The compiler's are sent as soon as the changes that have
 * arrived are read; the checker's, and those of other files that the change bears on, once typing pauses.
 */
import type { Connection, Diagnostic, TextDocuments } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { checkerDiagnostics, compilerDiagnostics } from "./diagnostics.ts";
import { pathOf } from "./places.ts";
import type { Workspace } from "./workspace.ts";

const PAUSE_MILLISECONDS = 400;

export class Publisher {
  private readonly timers = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly workspace: Workspace,
  ) {}

  /** `edited` is the one among the paths that is being typed in, if any is. */
  refresh(paths: readonly string[], edited?: string): void {
    for (const document of this.documents.all()) {
      const path = pathOf(document.uri);
      if (!paths.includes(path)) continue;
      this.schedule(document, path === edited ? 0 : PAUSE_MILLISECONDS, () => {
        const analysis = this.workspace.analyse(path);
        const errors = compilerDiagnostics(analysis);
        this.send(document, errors);
        this.schedule(document, PAUSE_MILLISECONDS, () => {
          const findings = checkerDiagnostics(analysis);
          if (findings.length > 0) this.send(document, [...errors, ...findings]);
        });
      });
    }
  }

  withdraw(document: TextDocument): void {
    clearTimeout(this.timers.get(document.uri));
    this.timers.delete(document.uri);
    this.send(document, []);
  }

  private schedule({ uri }: TextDocument, delay: number, work: () => void): void {
    clearTimeout(this.timers.get(uri));
    const guarded = (): void => {
      try {
        work();
      } catch (error) {
        // A bug in Quern must not take the editor's other features with it.
        this.connection.console.error(
          `internal error: ${error instanceof Error ? error.stack : error}`,
        );
      }
    };
    this.timers.set(uri, setTimeout(guarded, delay));
  }

  private send({ uri, version }: TextDocument, diagnostics: Diagnostic[]): void {
    void this.connection.sendDiagnostics({ uri, version, diagnostics });
  }
}
