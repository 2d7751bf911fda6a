import { expect, test } from "vitest";
import { project } from "../../../support/quern.ts";
import { messagesOf } from "../checked.ts";

test("each mistake is reported once, and the rest is still checked", () => {
  const source = `struct point { int x int y; int z; };
    int first(struct point *p) {
      int a = 1
      int b = (a + ;
      if (a b) { return p->y; } else { return 2; }
      for (a = 0 a < 1; a++) b++;
      return a + b + missing + missing;
    }
    unknown_t second(unknown_t value) { return value.member; }
    int third[] = { 1, 2 3 };
    }
    int last(void) { return first(); }`;
  expect(messagesOf(source)).toEqual([
    "1: error: expected ';' after member declaration",
    "3: error: expected ';' after declaration",
    "4: error: expected expression",
    "5: error: expected ')'",
    "6: error: expected ';' after expression",
    "7: error: use of undeclared identifier 'missing'",
    "9: error: unknown type name 'unknown_t'",
    "10: error: expected '}'",
    "11: error: extraneous closing brace ('}')",
    "12: error: too few arguments to function call, expected 1, have 0",
  ]);
});

test("a file that ends early gets one error", () => {
  expect(messagesOf("int f(void) { if (1) { while (1) { f(")).toEqual([
    "1: error: expected expression",
  ]);
});

test("a missing semicolon after a struct is named", () => {
  expect(messagesOf("struct S { int a; }\nint f(void);")).toEqual([
    "2: error: expected ';' after the struct before this",
  ]);
});

test("an error points at its token and says what it relates to", () => {
  const { stderr } = project({
    "a.c": "int f(int a);\nint g(void) { return f(1; }\nbool b;\n",
  }).quern("cc -c a.c");
  expect(stderr).toMatch(/a\.c:2:25: error: expected '\)'\n.*return f\(1; }\n.* {25}\^\n/);
  expect(stderr).toContain("a.c:2:23: note: to match this '('");
  expect(stderr).toContain("note: 'bool' is declared in <stdbool.h>");
});
