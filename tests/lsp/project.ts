import { expect, onTestFinished } from "vitest";
import { Editor } from "../../bench/editor.ts";
import { project, QUERN } from "../support/quern.ts";

/** Starts the server on a folder of files. In a text that is typed, `¦` marks the cursor. */
export async function openProject(files = {}, flags = []) {
  const { folder, path } = project(files);
  const editor = await new Editor([process.execPath, QUERN, "lsp", ...flags], folder).start();
  onTestFinished(async () => {
    expect(editor.errors).toEqual([]);
    expect(await editor.stop()).toBe(0);
  });
  const texts = { ...files };
  const nameOf = (uri) => decodeURIComponent(uri).replace(`file://${folder}/`, "");
  const ask = async (method, marked, extra = {}, name = "main.c") => {
    const lines = marked.slice(0, marked.indexOf("¦")).split("\n");
    const position = { line: lines.length - 1, character: lines.at(-1).length };
    texts[name] = marked.replace("¦", "");
    await editor.type(name, texts[name]);
    const textDocument = { uri: editor.uriOf(name) };
    return editor.ask(`textDocument/${method}`, { textDocument, position, ...extra });
  };
  const placeOf = ({ uri, range }) =>
    `${nameOf(uri)}:${range.start.line + 1}:${range.start.character}`;
  /** The files that change, as they become. */
  const rename = async (marked, newName, name) => {
    const { changes } = await ask("rename", marked, { newName }, name);
    const edited = Object.entries(changes).map(([uri, edits]) => {
      const lines = texts[nameOf(uri)].replace("\ufeff", "").split("\n");
      edits.sort((first, second) => second.range.start.character - first.range.start.character);
      for (const {
        range: { start, end },
        newText,
      } of edits) {
        const line = lines[start.line];
        lines[start.line] = line.slice(0, start.character) + newText + line.slice(end.character);
      }
      return [nameOf(uri), lines.join("\n")];
    });
    return Object.fromEntries(edited);
  };
  return { editor, path, ask, placeOf, rename };
}
