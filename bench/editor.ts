// The editor's side of a language server's connection, for the benchmark and the tests.

import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import {
  createMessageConnection,
  type Diagnostic,
  type MessageConnection,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";

export class Editor {
  /** What the server has logged as errors. */
  readonly errors: string[] = [];
  /** What it has asked to be shown. */
  readonly messages: string[] = [];
  private readonly connection: MessageConnection;
  private readonly listeners = new Set<(published: PublishDiagnosticsParams) => void>();
  private readonly versions = new Map<string, number>();
  private readonly exit: Promise<number | null>;

  constructor(
    [program, ...args]: string[],
    private readonly folder: string,
  ) {
    const server = spawn(program, args, { cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
    this.exit = new Promise((resolve) => server.on("exit", resolve));
    this.connection = createMessageConnection(
      new StreamMessageReader(server.stdout),
      new StreamMessageWriter(server.stdin),
    );
    this.connection.onNotification("textDocument/publishDiagnostics", (published) => {
      for (const listener of this.listeners) listener(published);
    });
    this.connection.onNotification("window/logMessage", ({ message }) => {
      this.errors.push(message);
    });
    this.connection.onRequest("window/showMessageRequest", ({ message }) => {
      this.messages.push(message);
      return null;
    });
    this.connection.listen();
  }

  uriOf(name: string): string {
    return pathToFileURL(`${this.folder}/${name}`).href;
  }

  async start(): Promise<this> {
    const rootUri = pathToFileURL(this.folder).href;
    await this.ask("initialize", { processId: process.pid, rootUri, capabilities: {} });
    await this.connection.sendNotification("initialized", {});
    return this;
  }

  ask(method: string, request?: object): Promise<unknown> {
    return this.connection.sendRequest(method, ...(request === undefined ? [] : [request]));
  }

  /** The next diagnostics of a file that pass a test. */
  diagnostics(name: string, test = (_: Diagnostic[]): boolean => true): Promise<Diagnostic[]> {
    const wanted = this.uriOf(name);
    return new Promise((resolve) => {
      const listener = ({ uri, version, diagnostics }: PublishDiagnosticsParams): void => {
        if (uri !== wanted || version !== this.versions.get(name) || !test(diagnostics)) return;
        this.listeners.delete(listener);
        resolve(diagnostics);
      };
      this.listeners.add(listener);
    });
  }

  /** Opens a file or replaces its text, and gives the first diagnostics of that text. */
  async type(name: string, text: string): Promise<Diagnostic[]> {
    const version = (this.versions.get(name) ?? 0) + 1;
    const textDocument = { uri: this.uriOf(name), version };
    this.versions.set(name, version);
    const answer = this.diagnostics(name);
    const [method, change] =
      version === 1
        ? ["didOpen", { textDocument: { ...textDocument, languageId: "c", text } }]
        : ["didChange", { textDocument, contentChanges: [{ text }] }];
    await this.connection.sendNotification(`textDocument/${method}`, change);
    return answer;
  }

  /** Gives the server's exit status. */
  async stop(): Promise<number | null> {
    await this.ask("shutdown");
    await this.connection.sendNotification("exit");
    const status = await this.exit;
    this.connection.dispose();
    return status;
  }
}
