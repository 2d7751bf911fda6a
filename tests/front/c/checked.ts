import { BuildError, build } from "../../../src/index.ts";

function run(source, flags, emit = "ast") {
  return build({ inputs: ["main.c"], files: { "main.c": source }, emit, flags });
}

/** The checked tree, as `--emit ast` prints it. */
export function treeOf(source, flags = []) {
  return new TextDecoder().decode(run(source, flags).output);
}

/** The errors and warnings about a source. With `emit`, later stages run too. */
export function diagnosticsOf(source, flags = [], emit = "ast") {
  const withoutNotes = (diagnostics) => diagnostics.filter(({ severity }) => severity !== "note");
  try {
    return withoutNotes(run(source, flags, emit).diagnostics);
  } catch (error) {
    if (error instanceof BuildError) return withoutNotes(error.diagnostics);
    throw error;
  }
}

/** The same, each as "line: severity: message". */
export function messagesOf(source, flags = []) {
  return diagnosticsOf(source, flags).map(
    ({ location, severity, message }) => `${location?.line}: ${severity}: ${message}`,
  );
}

/** The bytes of the objects `v0`, `v1`... that a source defines, in hexadecimal, by name. */
export function imagesOf(source, flags = []) {
  const images = {};
  for (const [, name, body] of treeOf(source, flags).matchAll(
    /^Define .*?\b(v\d+)\b.*\n((?: .*\n)*)/gm,
  )) {
    const bytes = [...body.matchAll(/Bytes (.*)/g)].map((row) => row[1].replaceAll(" ", ""));
    images[name] = bytes.join("") + "00".repeat(Number(/Zeros (\d+)/.exec(body)?.[1] ?? 0));
  }
  return images;
}
