// How a real project is described to the `projects` suite.

export interface Project {
  /** Its name in scripts/inputs/catalogue.ts. */
  input: string;
  /** Shell commands that build it, with `cc` as the compiler. */
  steps: string[];
  /** The parts of its test suite: a shell command for each name, given the built tree. */
  parts(tree: string): Record<string, string>;
  /** Matches once in a part's output for each test that passed. */
  passed: RegExp;
  /** Matches once for each test that failed, and captures its name. */
  failed?: RegExp;
}

/** Parts that differ only in their name. */
export function partsNamed(
  names: string[],
  command: (name: string) => string,
): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, command(name)]));
}
