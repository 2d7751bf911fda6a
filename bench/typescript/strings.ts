/** Strings: building, scanning, splitting and wrapping text. */
import { Random } from "../../examples/random.ts";
import { makeWords } from "./words.ts";

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(" ")) {
    if (line.length + word.length >= width) {
      lines.push(line.trimEnd().padEnd(width, "."));
      line = "";
    }
    line += `${word} `;
  }
  return lines;
}

function escapeVowels(text: string): string {
  let escaped = "";
  for (let index = 0; index < text.length; index++) {
    const letter = text[index];
    escaped += letter === "a" ? "&a;" : letter === "o" ? "&o;" : letter;
  }
  return escaped;
}

function hash(text: string): number {
  let state = 0;
  for (let index = 0; index < text.length; index++)
    state = (state * 31 + text.charCodeAt(index)) | 0;
  return state;
}

function occurrences(text: string, sought: string): number {
  let count = 0;
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + 1)) count++;
  return count;
}

const words = makeWords(new Random(5), 20_000, 3000);
let checksum = 0;
for (let round = 0; round < 250; round++) {
  const text = words
    .map((word, index) => (index % 7 === round % 7 ? word[0].toUpperCase() + word.slice(1) : word))
    .join(" ");
  const page = wrap(text, 60 + (round % 20))
    .map((line, index) => `${index + 1}: ${escapeVowels(line)}`)
    .join("\n");
  checksum = (checksum + hash(page) + occurrences(page, "qu&a;")) | 0;
}
console.log(checksum);
