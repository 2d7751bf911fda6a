import { type Host, isWindows } from "../host/host.ts";
import { QuernError } from "../source/error.ts";
import { decodeText } from "../source/text.ts";

/** Stops a response file that names itself. */
const RESPONSE_FILE_LIMIT = 2000;
const WORD = /(?:\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S)+/gs;
const QUOTING = /\\.|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'/gs;

/** Replaces each `@file` by the words in the file. As with GNU's tools, it stays if there is none. */
export function expandResponseFiles(args: readonly string[], host: Host): string[] {
  const expanded: string[] = [];
  const remaining = args.toReversed();
  let filesRead = 0;
  for (let word = remaining.pop(); word !== undefined; word = remaining.pop()) {
    const bytes = word.startsWith("@") ? host.readFile(word.slice(1)) : undefined;
    if (bytes === undefined) {
      expanded.push(word);
    } else if (++filesRead > RESPONSE_FILE_LIMIT) {
      throw new QuernError(`${word}: more than ${RESPONSE_FILE_LIMIT} response files`);
    } else {
      const text = decodeText(bytes);
      const words = (isWindows(host) ? protectSeparators(text) : text).match(WORD) ?? [];
      for (const inner of words.toReversed()) remaining.push(removeQuoting(inner));
    }
  }
  return expanded;
}

/** On Windows a backslash is part of a path, unless it escapes a quote, a space or another. */
function protectSeparators(text: string): string {
  return text.replace(/\\(["' \\]?)/g, (match, escaped) => (escaped === "" ? "\\\\" : match));
}

function removeQuoting(word: string): string {
  return word.replace(QUOTING, (match, double?: string, single?: string) =>
    (double ?? single ?? match).replace(/\\(.)/gs, "$1"),
  );
}
