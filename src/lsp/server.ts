/** The language server for C: ties each request of the protocol to the file that answers it. */
import {
  type Connection,
  DidChangeWatchedFilesNotification,
  type Location,
  LSPErrorCodes,
  MarkupKind,
  ResponseError,
  type ServerCapabilities,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
  type WorkspaceSymbol,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { QuernError } from "../source/error.ts";
import { VERSION } from "../source/version.ts";
import type { Analysis } from "./analysis.ts";
import { complete } from "./completion.ts";
import { describe } from "./describe.ts";
import { occurrenceAt } from "./names.ts";
import { byteOffset, locationOf, pathOf, rangeOf, uriOf } from "./places.ts";
import { Publisher } from "./publisher.ts";
import { checkRenamable, rename } from "./rename.ts";
import { Search } from "./search.ts";
import { signatureAt } from "./signatures.ts";
import { outlineOf } from "./symbols.ts";
import type { Workspace } from "./workspace.ts";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  completionProvider: { triggerCharacters: [".", ">", "#", "<", '"', "/"] },
  signatureHelpProvider: { triggerCharacters: ["(", ","] },
};
const WATCHED_FILES = "**/{*.h,compile_commands.json}";
/** A search for symbols by a short query ends after this many files. */
const MOST_FILES_FOR_SYMBOLS = 40;

/** The place in an open document that a request is about. */
class Cursor {
  readonly path: string;
  readonly before: string;
  readonly after: string;

  constructor(
    readonly workspace: Workspace,
    document: TextDocument,
    { position }: TextDocumentPositionParams,
  ) {
    const index = document.offsetAt(position);
    this.path = pathOf(document.uri);
    this.before = document.getText().slice(0, index);
    this.after = document.getText().slice(index);
  }

  get analysis(): Analysis {
    return this.workspace.analyse(this.path);
  }

  get offset(): number {
    return byteOffset(this.before);
  }

  search(): Search | undefined {
    return Search.from(this.workspace, this.analysis, this.offset);
  }

  searchToRename(): Search {
    const search = this.search();
    if (search === undefined) throw new QuernError("there is nothing to rename here");
    return search;
  }
}

function findDefinition(cursor: Cursor): Location | undefined {
  const { sources, inclusions, mainFile } = cursor.analysis;
  const line = mainFile?.lineIndex(cursor.offset);
  const header = inclusions.find(
    ({ position }) =>
      sources.fileAt(position) === mainFile &&
      mainFile.lineIndex(position - mainFile.start) === line,
  );
  const start = { line: 0, character: 0 };
  if (header !== undefined) return { uri: uriOf(header.path), range: { start, end: start } };
  const span = cursor.search()?.findDefinition();
  return span && locationOf(span);
}

function findSymbols(workspace: Workspace, query: string): WorkspaceSymbol[] {
  const holds = (text: string): boolean => text.toLowerCase().includes(query.toLowerCase());
  const symbols: WorkspaceSymbol[] = [];
  let filesWithSymbols = 0;
  for (const path of workspace.filesHolding(holds)) {
    const outline = outlineOf(workspace.analyse(path));
    const found = outline
      .flatMap((each) => [each, ...(each.children ?? [])])
      .filter(({ name }) => holds(name));
    for (const { name, kind, selectionRange: range } of found)
      symbols.push({ name, kind, location: { uri: uriOf(path), range } });
    if (found.length > 0 && ++filesWithSymbols === MOST_FILES_FOR_SYMBOLS) break;
  }
  return symbols;
}

/** A user's fault is a message for the editor to show; anything else is left to be logged. */
function answer<Result>(work: () => Result | undefined): Result | null | ResponseError {
  try {
    return work() ?? null;
  } catch (error) {
    if (!(error instanceof QuernError)) throw error;
    return new ResponseError(LSPErrorCodes.RequestFailed, error.message);
  }
}

function followDocuments(
  connection: Connection,
  workspace: Workspace,
): TextDocuments<TextDocument> {
  const documents = new TextDocuments(TextDocument);
  const publisher = new Publisher(connection, documents, workspace);
  const refreshAll = (): void => {
    workspace.forgetAnalyses();
    publisher.refresh(workspace.openPaths);
  };
  documents.onDidChangeContent(({ document }) => {
    const path = pathOf(document.uri);
    publisher.refresh(workspace.setText(path, document.getText()), path);
  });
  documents.onDidClose(({ document }) => {
    publisher.withdraw(document);
    publisher.refresh(workspace.setText(pathOf(document.uri), undefined));
  });
  documents.onDidSave(refreshAll);
  connection.onDidChangeWatchedFiles(refreshAll);
  documents.listen(connection);
  return documents;
}

function handleStart(connection: Connection, workspace: Workspace): void {
  let canWatch = false;
  connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    workspace.roots = uris.map(pathOf);
    canWatch = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    return { capabilities: CAPABILITIES, serverInfo: { name: "quern", version: VERSION } };
  });
  connection.onInitialized(() => {
    const watchers = [{ globPattern: WATCHED_FILES }];
    if (canWatch)
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
  });
}

export function serve(connection: Connection, workspace: Workspace): void {
  handleStart(connection, workspace);
  const documents = followDocuments(connection, workspace);
  const atCursor =
    <Request extends TextDocumentPositionParams, Result>(
      handle: (cursor: Cursor, request: Request) => Result | undefined,
    ) =>
    (request: Request): Result | null | ResponseError =>
      answer(() => {
        const document = documents.get(request.textDocument.uri);
        return document && handle(new Cursor(workspace, document, request), request);
      });

  connection.onHover(
    atCursor(({ analysis, offset }) => {
      const occurrence = occurrenceAt(analysis, offset);
      if (occurrence === undefined) return undefined;
      const value = describe(analysis, occurrence.entity);
      return { contents: { kind: MarkupKind.Markdown, value }, range: rangeOf(occurrence) };
    }),
  );
  connection.onDefinition(atCursor(findDefinition));
  connection.onReferences(
    atCursor((cursor, { context }) =>
      cursor
        .search()
        ?.widen()
        .occurrences.filter(({ isDeclaration }) => context.includeDeclaration || !isDeclaration)
        .map(locationOf),
    ),
  );
  connection.onDocumentHighlight(
    atCursor((cursor) =>
      cursor
        .search()
        ?.occurrences.filter(({ file }) => file.path === cursor.path)
        .map((occurrence) => ({ range: rangeOf(occurrence) })),
    ),
  );
  connection.onPrepareRename(
    atCursor((cursor) => {
      const search = cursor.searchToRename();
      checkRenamable(search);
      return rangeOf(search.word);
    }),
  );
  connection.onRenameRequest(
    atCursor((cursor, { newName }) =>
      rename(cursor.searchToRename().widen(), newName, (text) =>
        connection.window.showWarningMessage(text),
      ),
    ),
  );
  connection.onCompletion(
    atCursor(({ path, before, after }) => complete(workspace, path, before, after)),
  );
  connection.onSignatureHelp(atCursor(({ analysis, before }) => signatureAt(analysis, before)));
  connection.onDocumentSymbol(({ textDocument }) =>
    outlineOf(workspace.analyse(pathOf(textDocument.uri))),
  );
  connection.onWorkspaceSymbol(({ query }) => answer(() => findSymbols(workspace, query)));
  connection.listen();
}
