import { describe, expect, test } from "vitest";
import { failureOf, preprocessedText, tokensOf } from "./preprocessed.ts";

describe("#if", () => {
  test.each([
    "1 + 2 * 3 == 7 && (8 >> 1 | 1) == 5",
    "-1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0",
    "0xffffffffffffffff == -1 && 0x7fffffffffffffff + 1 < 0",
    "-7 / 2 == -3 && -7 % 2 == -1 && 010 == 8 && 0b11 == 3",
    "1 || 1 / 0",
    "(0 ? 1 / 0 : 2) == 2",
    String.raw`'a' == 97 && '\377' < 0 && L'\xff' > 0 && 'ab' == 0x6162 && U'é' == 0xe9`,
    "defined __LINE__ && defined(__quern__) && !defined UNSET && !UNSET",
    '__has_include(<stddef.h>) && !__has_include("absent.h") && defined __has_include',
    "__has_attribute(__packed__) && __has_builtin(__builtin_expect) && !__has_builtin(other)",
    "!__has_attribute(error) && !__has_attribute(__unavailable__) && !__has_attribute(naked)",
    "__STDC_VERSION__ == 201710L && __SIZEOF_POINTER__ == 8 && __GNUC__ == 12",
  ])("%s", (condition) => {
    expect(tokensOf(`#if ${condition}\nyes\n#else\nno\n#endif`)).toBe("yes");
  });

  test("takes the first group that holds, and reads no other", () => {
    const source =
      "#if 0\n#if (\ndon't\n#else\n#bogus\n#endif\n/*\n#else\n*/\n" +
      "#elifdef __FILE__\na\n#elif 1/0\nb\n#else\nc\n#endif";
    expect(tokensOf(source)).toBe("a");
  });

  test.each([
    ["#if 1 / 0\n#endif", "1:7: error: division by zero"],
    ["#if 1 2\n#endif", "expected an operator before '2'"],
    ["#if\n#endif", "expected a value"],
    ["#if 1.5\n#endif", "'1.5' is not an integer constant"],
    ["#if 1\n", "1:2: error: unterminated conditional"],
    ["#if 0", "1:2: error: unterminated conditional"],
    ["#endif", "#endif without #if"],
    ["#if 0\n#else\n#else\n#endif", "#else after #else"],
    [`#if ${"(".repeat(5000)}`, "nests too deeply"],
    ["#error it isn't right", "#error it isn't right"],
    ["#incude <x>", "invalid preprocessing directive #incude"],
    ['#include "main.c"', "#include nests too deeply"],
    ["\n#include <absent.h>", "main.c:2:10: error: 'absent.h' file not found"],
  ])("refuses %j", (source, message) => {
    expect(failureOf(source)).toContain(message);
  });
});

describe("#include", () => {
  test("looks beside the includer, then along the path", () => {
    const files = {
      "a/x.h": 'a\n#include "y.h"\n#include <y.h>',
      "a/y.h": "beside",
      "b/y.h": "path",
    };
    expect(tokensOf('#include "a/x.h"', { files, flags: ["-Ib"] })).toBe("a beside path");
  });

  test("include_next goes on along the path", () => {
    const files = { "a/x.h": "a\n#include_next <x.h>", "b/x.h": "b __INCLUDE_LEVEL__" };
    expect(tokensOf("#define H <x.h>\n#include H", { files, flags: ["-Ia", "-Ib"] })).toBe("a b 2");
  });

  test("#pragma once holds under another name", () => {
    const files = { "a/x.h": "#pragma once\nx" };
    expect(tokensOf('#include "a/x.h"\n#include "a/../a/x.h"', { files })).toBe("x");
  });

  test.each([
    ["#ifndef G\n#define G\nx\n#endif\n", "x x"],
    ["#ifndef G\n#define G\nx\n#endif\ny", "x y y x y"],
    ["y\n#ifndef G\n#define G\nx\n#endif", "y x y y x"],
    ["#ifndef G\n#define G\nx\n#else\ny\n#endif", "x y x"],
  ])("skips a header only if its guard encloses all of %j", (header, expected) => {
    const source = '#include "x.h"\n#include "x.h"\n#undef G\n#include "x.h"';
    expect(tokensOf(source, { files: { "x.h": header } })).toBe(expected);
  });

  test("flags come in order, before the file", () => {
    const flags = ["-include", "x.h", "-DA", "-DB=2", "-UA", "-DF(x)=x\\"];
    expect(tokensOf("A B", { files: { "x.h": "B" }, flags })).toBe("2 A 2");
  });
});

describe("source text", () => {
  test.each([
    ["\ufeff#define A 1\r\nA\r\n__LINE__", "1 3"],
    ["#def\\\nine A 1\\ \r\n2\nA +\\\n= __LINE__ // \\\nhidden", "12 += 5"],
    ["a // one\r__LINE__", "a 2"],
    ["a/**/b/***/c/*/*/d/* * / */e", "a b c d e"],
    ["%:define A <%:>\nA", "<% :>"],
    ["1.e+3x 0x1p-2 .5 a...b x+++y", "1.e+3x 0x1p-2 .5 a ... b x ++ + y"],
    ["#define café 1\ncaf\\u00e9 $a", "1 $a"],
    ['#line 40 "other.c"\n__LINE__ __FILE__', '40 "other.c"'],
  ])("%j", (source, expected) => {
    expect(tokensOf(source)).toBe(expected);
  });

  test("trigraphs count only in ISO modes", () => {
    expect(tokensOf('"??!"')).toBe('"??!"');
    expect(tokensOf('??=define A "??!" ??/\n1\nA', { flags: ["-std=c99"] })).toBe('"|" 1');
  });

  test.each([
    ["a /* b", "1:3: error: unterminated comment"],
    ['x "abc\n', '1:3: error: missing terminating " character'],
    ["a \\\n @", "2:2: error: stray '@'"],
    ["a\u00a0b", "<U+00A0>"],
  ])("refuses %j", (source, message) => {
    expect(failureOf(source)).toContain(message);
  });
});

describe("-E", () => {
  test("marks lines so that the output locates tokens as the source does", () => {
    const files = { "x.h": "\n\nin_header" };
    const source = `a\n#include "x.h"\nb${"\n".repeat(20)}c _Pragma("weak c") d\n#line 7\n  @`;
    const text = preprocessedText(source, { files });
    expect(text).toContain('a\n# 1 "x.h" 1\n\n\nin_header\n# 3 "main.c" 2\nb\n# 23 "main.c"\nc\n');
    expect(text).toContain("\n#pragma weak c\n");
    expect(failureOf(text, { name: "out.i" })).toContain("main.c:7:3: error: stray '@'");
  });

  test("-C keeps the comments that are outside directives, and the lines", () => {
    const source =
      "/** a\n */\n#define F(x) x /* b */\nF(1 // c\n) /* d */ 2\n#if 0\n/* e */\n#endif\n@";
    const text = preprocessedText(source, { flags: ["-C", "-nostdinc"] });
    expect(text.match(/\/\*.*?\*\/|\/\/.*?$/gms)).toEqual(["/** a\n */", "// c", "/* d */"]);
    expect(failureOf(text, { name: "out.i" })).toContain("main.c:9:1: error: stray '@'");
  });

  test("-dM lists the definitions that hold at the end", () => {
    const text = preprocessedText("#define F(a, b)  a  ## b\n#undef linux", { flags: ["-dM"] });
    expect(text).toContain("#define F(a,b) a ## b\n");
    expect(text).not.toContain("#define linux");
  });

  test("leaves assembly's comments, immediates and lone quotes alone", () => {
    const source = "#define N 4\n#define L(x) .L##x\n# don't\nL(a): movl $N, %eax\n";
    const text = preprocessedText(source, { name: "a.S", flags: ["-P"] });
    expect(text).toBe("# don't\n.La: movl $4, %eax\n");
  });
});

test("#import skips a header that was included before", () => {
  const files = { "x.h": "x", "y.h": "y" };
  const source = '#include "x.h"\n#import "x.h"\n#import "y.h"\n#include "y.h"\n#include "x.h"';
  expect(tokensOf(source, { files })).toBe("x y");
});

test.each([
  ["c89", "b 0x1p + 1"],
  ["c11", "b 0x1p+A"],
  ["gnu89", "a 0x1p+A"],
  ["c23", "a 0x1p+A"],
])(
  "under -std=%s, #elifdef and hexadecimal exponents are read as gcc reads them",
  (name, tokens) => {
    const source = "#define A 1\n#if 0\n#elifdef A\na\n#else\nb\n#endif\n0x1p+A";
    expect(tokensOf(source, { flags: [`-std=${name}`] })).toBe(tokens);
  },
);
