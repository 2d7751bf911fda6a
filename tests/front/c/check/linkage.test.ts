import { expect, test } from "vitest";
import { treeOf } from "../checked.ts";

const globalsOf = (source, flags) => treeOf(source, flags).match(/^\w.*/gm) ?? [];
const CALLER = "int use(void) { return f(); }";

test("only what the object file needs is listed", () => {
  const source = `
    #include <stdio.h>
    static int unused(void) { return puts(""); }
    static int measured(void) { return 1; }
    static int leaf;
    static int *const table[] = { &leaf };
    __attribute__((used)) static int kept;
    long root(void) { return sizeof measured() + *table[0] + (0 && unused()); }`;
  expect(globalsOf(source)).toEqual([
    "Define static int leaf",
    "Define static int *const table[1]",
    "Define static int kept",
    "Define long root(void)",
  ]);
});

test.each([
  ["inline int f(void) { return 1; }", "-std=c99", "Define inline"],
  ["extern inline int f(void) { return 1; }", "-std=c99", "Define"],
  ["inline int f(void) { return 1; } int f(void);", "-std=c99", "Define"],
  ["inline int f(void) { return 1; }", "-std=gnu89", "Define"],
  ["extern inline int f(void) { return 1; }", "-fgnu89-inline", "Define inline"],
  [
    "int f(void); extern inline __attribute__((gnu_inline)) int f(void) { return 1; }",
    "-std=c99",
    "Define inline",
  ],
  ["extern inline int f(void) { return 1; } int f(void) { return 2; }", "-std=gnu89", "Define"],
  ["static inline int f(void) { return 1; }", "-std=c99", "Define static"],
])("%s under %s", (source, flag, linkage) => {
  expect(globalsOf(source + CALLER, [flag])).toContain(`${linkage} int f(void)`);
});

test("declarations with one asm label are one symbol", () => {
  const source = `int f(void) __asm__("real"); int real(void) { return 1; } ${CALLER}`;
  expect(globalsOf(source)).toEqual(["Define int real(void)", "Define int use(void)"]);
});

test("an alias keeps its static target", () => {
  const source = 'int f(void) __attribute__((alias("g"))); static int g(void) { return 1; }';
  expect(globalsOf(source)).toEqual(["Define int f(void) = g", "Define static int g(void)"]);
});

test("an undeclared library function gets its real type", () => {
  expect(treeOf("void *f(void) { return malloc(1); }")).toContain("malloc: void *(unsigned long)");
});

test("_FORTIFY_SOURCE checks the calls whose destination is in sight, and no others", () => {
  const source = `
    #include <stdio.h>
    #include <string.h>
    void f(char *unknown, int n) {
      struct { char name[4]; int rest; } s;
      strcpy(s.name, unknown);
      memcpy(unknown, &s, n);
      memset(&s, 0, sizeof s);
      sprintf(s.name, "%d", n);
    }`;
  const tree = treeOf(source, ["--libc=system", "-D_FORTIFY_SOURCE=2"]);
  const callees = [...tree.matchAll(/Global (\w+)/g)].map((match) => match[1]);
  expect(callees).toEqual(["__strcpy_chk", "memcpy", "memset", "__sprintf_chk"]);
  expect(tree).toContain("Integer 4: unsigned long");
});

test("a pragma renames a symbol, or makes a weak alias", () => {
  const source = `#pragma redefine_extname f f64
    #pragma weak other = use
    int f(void); ${CALLER}`;
  expect(globalsOf(source)).toEqual([
    "Define int other(void) = use",
    "Define int use(void)",
    "Import int f64(void)",
  ]);
});
