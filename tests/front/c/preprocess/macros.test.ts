import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeWith, runTool } from "../../../support/oracles.ts";
import { failureOf, preprocessedText, tokensOf } from "./preprocessed.ts";

/** Definitions are separated by `;;`, and the last part is the text to expand. */
const withDefinitions = (parts) =>
  parts
    .split(";;")
    .map((part, index, all) => (index < all.length - 1 ? `#define ${part}` : part))
    .join("\n");

describe("macro expansion", () => {
  test.each([
    ["A B;;B A;;A B", "A B"],
    ["f(x) x+f(x);;f(f(1))", "1 + f ( 1 ) + f ( 1 + f ( 1 ) )"],
    ["f(a) a*g;;g(a) f(a);;f(2)(9)", "2 * 9 * g"],
    ["f(x) [x];;f + f\n\n(1)", "f + [ 1 ]"],
    ["f(x) [x];;g f(;;g 1)", "[ 1 ]"],
    ["f() 1;;f() f( )", "1 1"],
    ["f (x) x;;f(1)", "( x ) x ( 1 )"],
    ["E;;f(x) <x>;;f E (1)", "f ( 1 )"],
    ["id(x) x;;A id(A;;A)", "A"],
    ['s(x) #x;;s( a  +\n b ) s() s("q\\n" \'"\')', String.raw`"a + b" "" "\"q\\n\" '\"'"`],
    ["s(x) #x;;t(x) s(x);;N 4;;s(N) t(N) t(-N) t(- N)", '"N" "4" "-4" "- 4"'],
    ["c(a,b) a##b;;c(x,1) c(,y) c(x,) c(,) c(+,=) c(1e,+) c(L,'a')", "x1 y x += 1e+ L'a'"],
    ["c(a,b,d) [a##b##d];;c(1,,3) c(,,3) c(1 2,3 4,5 6)", "[ 13 ] [ 3 ] [ 1 23 45 6 ]"],
    ["c(a,b) a##b;;xy 7;;x 1;;c(x,y)", "7"],
    ["hh # ## #;;s(a) #a;;t(a) s(a);;t(x hh y)", '"x ## y"'],
    ["v(a,...) a:__VA_ARGS__;;v(1) v(1,2,(3,4))", "1 : 1 : 2 , ( 3 , 4 )"],
    ["v(rest...) [rest];;v(1,2)", "[ 1 , 2 ]"],
    ["v(a,...) (a,##__VA_ARGS__);;v(1) v(1,) v(1,2)", "( 1 ) ( 1 , ) ( 1 , 2 )"],
    ["v(...) (0,##__VA_ARGS__);;v()", "( 0 )"],
    ["E;;v(...) (0 __VA_OPT__(,) __VA_ARGS__);;v() v(E) v(1)", "( 0 ) ( 0 ) ( 0 , 1 )"],
    ["v(a,...) a##__VA_OPT__(b c)##d;;v(x) v(x,1)", "xd xb cd"],
    ["v(a,...) #__VA_OPT__(a##a (a));;v(x) v(x,1)", '"" "xx (x)"'],
    ["L __LINE__;;f(x) x;;L\nf(\n__LINE__)", "3 5"],
    ["twice(x) x x;;twice(__COUNTER__) __COUNTER__", "0 0 1"],
    ["f(x) x;;f(\n#ifdef f\n1\n#else\n2\n#endif\n)", "1"],
    ['A 1;;#pragma push_macro("A")\n#undef A\nA\n#pragma pop_macro("A")\nA', "A 1"],
    ["P(x) _Pragma(#x);;two(x) x x;;two(P(pack(1)))", "#pragma pack ( 1 )  #pragma pack ( 1 )"],
  ])("%j", (source, expected) => {
    expect(tokensOf(withDefinitions(source))).toBe(expected);
  });

  test.each([
    ["f(a) a;;f(1,2)", "too many arguments given to macro 'f'"],
    ["f(a,b) a;;f(1)", "too few arguments given to macro 'f'"],
    ["f(a) a;;f(1", "main.c:2:1: error: unterminated argument list"],
    ["c(a,b) a##b;;c(/,/)", "pasting '/' and '/' does not give a valid token"],
    ["f(a) #b;;", "'#' is not followed by a macro parameter"],
    ["f(a,a) a;;", "duplicate macro parameter 'a'"],
    ["A x##;;", "'##' cannot appear at the end"],
    ["v(...) __VA_OPT__(;;", "unterminated __VA_OPT__"],
  ])("refuses %j", (source, message) => {
    expect(failureOf(withDefinitions(source))).toContain(message);
  });

  test("refuses an expansion that explodes", () => {
    const levels = Array.from(
      { length: 40 },
      (_, level) => `M${level} M${level + 1} M${level + 1}`,
    );
    const source = withDefinitions([...levels, "M40", "M0"].join(";;"));
    expect(failureOf(source)).toContain("macro expansion is too large");
  });

  test("refuses arguments nested past the limit", () => {
    const nested = (depth) => `#define f(x) x\n${"f(".repeat(depth)}1${")".repeat(depth)}`;
    expect(tokensOf(nested(900))).toBe("1");
    expect(failureOf(nested(1100))).toContain("macro arguments nest too deeply");
  });

  test("-E keeps apart tokens that would join", () => {
    const source = withDefinitions("E;;id(x) x;;M -;;-M id(a)b id(1)x /E/ id(<)= id(.)..");
    expect(preprocessedText(source, { flags: ["-P"] })).toBe("- - a b 1 x / / < = . ..\n");
  });
});

describeWith(["gcc"], "random macros", () => {
  const word = fc.constantFrom("A", "B", "F", "G", "x", "y", "1", "+", "__VA_ARGS__");
  const { text } = fc.letrec((tie) => ({
    text: fc.array(tie("item"), { maxLength: 3 }).map((items) => items.join(" ")),
    item: fc.oneof(
      { maxDepth: 2 },
      word,
      tie("text").map((inner) => `F(${inner})`),
      tie("text").map((inner) => `S(${inner})`),
      fc.tuple(tie("text"), tie("text")).map(([first, second]) => `G(${first},${second})`),
      tie("text").map((inner) => `(${inner})`),
    ),
  }));

  test("expand as gcc's do", () => {
    const cases = fc.sample(fc.array(text, { minLength: 5, maxLength: 5 }), {
      seed: 1,
      numRuns: 400,
    });
    const source = cases
      .map(([a, b, f, g, use]) =>
        withDefinitions(
          `A ${a};;B ${b};;F(x...) ${f};;G(y,...) ${g};;S(...) #__VA_ARGS__;;${use} ;\n`,
        ),
      )
      .join("");
    const expected = runTool("gcc", ["-E", "-P", "-w", "-"], { input: source });
    expect(tokensOf(source).split(";")).toEqual(tokensOf(expected, { name: "gcc.i" }).split(";"));
  });
});
