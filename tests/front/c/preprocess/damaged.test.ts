import fc from "fast-check";
import { expect, test } from "vitest";
import { BuildError, build } from "../../../../src/index.ts";

const PIECES = [
  ...[
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "line",
    "include",
    "pragma",
    "error",
    "7",
  ].map((directive) => `\n#${directive} `),
  ..."A F ( ) , ... # ## __VA_ARGS__ __VA_OPT__( _Pragma( defined __has_include( __has_attribute(".split(
    " ",
  ),
  ...'__LINE__ 1 0x "x.h" <x.h> " \' /* */ // \\ ??/ ? : / é once pack GCC %:'.split(" "),
  "\n#define F(A,...) ",
  "\n#define A ",
  "F(",
  " ",
  "\n",
  "\r",
];

test("a jumble of directives and tokens gives output or diagnostics, never a crash", () => {
  const source = fc.array(fc.constantFrom(...PIECES), { maxLength: 25, size: "max" });
  const mode = fc.constantFrom(["a.c", "tokens"], ["a.c", "preprocessed"], ["a.S", "preprocessed"]);
  const property = fc.property(source, mode, (pieces, [name, emit]) => {
    const files = { [name]: pieces.join(""), "x.h": "#ifndef F\nA F(\n#endif" };
    const flags = ["-nostdinc", "-trigraphs", "-dD", "-I."];
    try {
      build({ inputs: [name], files, emit, flags });
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      expect(error.message).not.toMatch(/NaN|\bundefined\b/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
