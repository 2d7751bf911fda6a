import { type Connection, createConnection } from "vscode-languageserver/node";

/** The editor that started this process speaks on its standard streams. */
export function connectToEditor(): Connection {
  return createConnection(process.stdin, process.stdout);
}
