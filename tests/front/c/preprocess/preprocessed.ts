import { BuildError, build } from "../../../../src/index.ts";

function run(source, emit, { files = {}, flags = [], name = "main.c" }) {
  const { output } = build({ inputs: [name], files: { [name]: source, ...files }, emit, flags });
  return new TextDecoder().decode(output);
}

/** The text that `-E` gives. */
export function preprocessedText(source, options = {}) {
  return run(source, "preprocessed", options);
}

/** The tokens that the parser gets, with a space between them. */
export function tokensOf(source, options = {}) {
  return run(source, "tokens", options)
    .replace(/^[^\t]*\t/gm, "")
    .trim()
    .replaceAll("\n", " ");
}

/** What the command line would print for a source that cannot be preprocessed. */
export function failureOf(source, options = {}) {
  try {
    run(source, "tokens", options);
  } catch (error) {
    if (error instanceof BuildError) return error.message;
    throw error;
  }
  throw new Error("the source was accepted");
}
