import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openProject } from "./project.ts";

const FILES = {
  "list.h": `\ufeffstruct list; /** Counts \`\`\`items. */
/* How long it is. */
int length(const struct list *list, int limit);
#define EMPTY(list) (length(list, 1) == 0)
`,
  "src/list.c": `#include "../list.h"
struct list { struct list *next; };
int length(const struct list *list, int limit) { return list && limit ? 1 + length(list->next, limit - 1) : 0; }`,
  "other.c": "struct list { int x; };\nstatic int length(struct list *l) { return l->x; }",
  "extern.c": "int length();\nint g(void) { return length(0, 0); }",
};
const USE = '#include "list.h"\nint f(struct list *l) { return len¦gth(l, 2) + EMPTY(l); }';

test("hover shows types, sizes, layout, values and comments", async () => {
  const { ask } = await openProject(FILES);
  const hover = async (text) => (await ask("hover", text)).contents.value.split("\n").slice(1, -1);
  expect(await hover("typedef struct { char c; double d; unsigned a : 3, b : 6; } P¦air;")).toEqual(
    [
      "typedef struct (unnamed) Pair",
      "struct {",
      "  char c;             // offset 0, 1 byte",
      "  // 7 bytes of padding",
      "  double d;           // offset 8, 8 bytes",
      "  unsigned int a : 3; // offset 16, bit 0",
      "  unsigned int b : 6; // offset 16, bit 3",
      "  // 6 bytes of padding",
      "}",
      "// 24 bytes, aligned to 8",
    ],
  );
  expect(await hover(USE)).toEqual([
    "/* How long it is. */",
    "int length(const struct list *list, int limit)",
  ]);
  expect(await hover("#define N(a) (a + 1)\n#if N¦(1)\n#endif")).toEqual(["#define N(a) (a + 1)"]);
  expect(await hover("enum { A = 4, B };\nint x = ¦B * 2;")).toEqual([
    "B = 5",
    "// 4 bytes, aligned to 4",
  ]);
  expect(
    await hover(
      "struct s { int a; union { long b; }; } v;\nlong f(void) { if (v.a > ) { return v.b¦; } }",
    ),
  ).toEqual(["long b", "// offset 8, 8 bytes"]);
  expect((await ask("hover", "// ```\nint ¦x;")).contents.value).toMatch(/^````c\n/);
  expect(await ask("hover", "int x; // ¦x")).toBeNull();
});

test("definition crosses files, and follows macros and #include", async () => {
  const { ask, placeOf } = await openProject(FILES);
  const find = async (text) => placeOf(await ask("definition", text));
  expect(await find(USE)).toBe("src/list.c:3:4");
  expect(await find('#include "list.h"\nstruct ¦list *p;')).toBe("src/list.c:2:7");
  expect(await find('#include "li¦st.h"')).toBe("list.h:1:0");
  expect(await find("#define A 1\n#undef A\n#define A 2\nint x = ¦A;\n#undef A\n#define A 3")).toBe(
    "main.c:3:8",
  );
  expect(await find("int x;\nint f(int x) { goto ¦x; x: return x; }")).toBe("main.c:2:23");
  expect(await find("#include <stdio.h>\nint f(void) { return pu¦ts(0); }")).toMatch(
    /stdio\.h:\d+/,
  );
});

test("references follow linkage and shared headers, not spelling", async () => {
  const { ask, placeOf } = await openProject(FILES);
  const find = async (text, includeDeclaration) =>
    (await ask("references", text, { context: { includeDeclaration } })).map(placeOf).sort();
  expect(await find(USE, false)).toEqual([
    "extern.c:2:21",
    "list.h:4:21",
    "main.c:2:31",
    "src/list.c:3:76",
  ]);
  const tags = await find('#include "list.h"\nstruct ¦list *p;', true);
  expect(tags).toContain("list.h:1:7");
  expect(tags).toContain("src/list.c:2:7");
  expect(tags.filter((place) => place.startsWith("other.c"))).toEqual([]);
});

test("a header that changes on disk is read again, though the editor says nothing", async () => {
  const { ask, editor, path, placeOf } = await openProject({ "a.h": "struct s { int x; };" });
  await editor.type("other.c", '#include "a.h"\nstruct s v = { .x = 1 };');
  writeFileSync(path("a.h"), "\nstruct s { int x; };");
  const found = await ask("references", '#include "a.h"\nstruct s w = { .¦x = 1 };', {
    context: {},
  });
  expect(found.map(placeOf)).toEqual(["main.c:2:16", "other.c:2:16"]);
});

test("rename changes every file, and code that is left out or half typed", async () => {
  const { rename } = await openProject(FILES);
  const changed = await rename(USE, "size");
  expect(Object.keys(changed).sort()).toEqual(["extern.c", "list.h", "main.c", "src/list.c"]);
  for (const text of Object.values(changed)) expect(text).not.toContain("length");

  const text = (name) =>
    `#define TRACE(x)
int count; struct { int count; } s;
int f(int ${name}) { /* count é */ TRACE(${name.replace("¦", "")});
#if 0
  NAME++; s.count++;
#endif
  if (NAME > ) { int other = NAME; }
  return NAME + s.count;
}
int g(void) { return count; }`.replaceAll("NAME", name.replace("¦", ""));
  expect(await rename(text("tot¦al"), "sum")).toEqual({ "main.c": text("sum") });
});

test("rename tells of the words that it could not decide about", async () => {
  const { rename, editor } = await openProject();
  const text = "struct a { int ¦n; };\nstruct b { int n; };\n#define UNUSED(p) p->n";
  expect((await rename(text, "m"))["main.c"]).toContain("p->n");
  expect(editor.messages).toEqual([expect.stringMatching(/^'n' was left .*: main\.c:3$/)]);
});

test("rename refuses what would change the program's meaning", async () => {
  const { rename } = await openProject();
  const cases = [
    ["int ¦a;", "1x", "not an identifier"],
    ["int ¦a;", "while", "is a keyword"],
    ["int ¦a, b;", "b", "already declared at main.c:1"],
    ["int b;\nint f(int ¦a) { return a + b; }", "b", "already declared"],
    ["int ¦a;\nint f(int b) { return a + b; }", "b", "already declared"],
    ["struct s { int ¦a; union { int b; }; };", "b", "already declared"],
    ["#define b 1\nint ¦a;", "b", "already declared"],
    ["#include <stdio.h>\nint f(void) { return ¦puts(0); }", "b", "a system header"],
    ["#define G(n) get_##n\nint ¦get_a(void), *p = (int *)G(a);", "b", "puts the name together"],
    [
      "#define N(p) p.n\nstruct { int ¦n; } a; struct { int n; } b;\nint f(void) { return N(a) + N(b); }",
      "m",
      "something else",
    ],
    ["int a = ¦1;", "b", "nothing to rename"],
  ];
  for (const [text, name, message] of cases)
    await expect(rename(text, name), text).rejects.toThrow(message);
  expect(await rename("int f(int b) { return b; }\nint g(int ¦a) { return a; }", "b")).toEqual({
    "main.c": "int f(int b) { return b; }\nint g(int b) { return b; }",
  });
});

test("symbols outline a file, and are found across the project", async () => {
  const { ask, editor, placeOf } = await openProject(FILES);
  const text =
    "¦#include <stdio.h>\n#define N 1\ntypedef struct { int x; } P;\nenum e { A };\nint f(int a) {\n  int b;\n}";
  const outline = await ask("documentSymbol", text);
  const names = outline.map(({ name, children }) =>
    [name, ...children.map((each) => each.name)].join(" "),
  );
  expect(names).toEqual(["N", "P x", "e A", "f"]);
  expect(outline[3].range.end.line).toBe(6);
  const found = await editor.ask("workspace/symbol", { query: "empt" });
  expect(found.map(({ location }) => placeOf(location))).toEqual(["list.h:4:8"]);
});

test("completion knows scopes, members, tags, labels, macros and headers", async () => {
  const { ask } = await openProject(FILES);
  const head =
    "#include <assert.h>\nstruct p { int x, _y; struct p *next; }; union q; int value;\n";
  const complete = async (text) =>
    (await ask("completion", head + text)).items.map(({ label }) => label);
  expect(
    await complete("int f(int valid) { { int vanished; } int vapour; va¦\n int vacant; }"),
  ).toEqual(expect.not.arrayContaining(["vanished", "vacant"]));
  expect((await complete("int f(int valid) { int vapour; va¦ }")).slice(0, 3)).toEqual([
    "vapour",
    "valid",
    "value",
  ]);
  for (const text of [
    "int f(struct p *a) { return a->next[1].¦ }",
    "int f(struct p *a) { assert(a->¦",
    "int f(struct p *a) { if (1 + ) { struct p b; b.¦ } }",
    "struct p a = { .x = 1, .¦ };",
  ])
    expect(await complete(text), text).toEqual(["x", "_y", "next"]);
  expect(await complete("union ¦")).toEqual(["q"]);
  expect(await complete("void f(void) { goto ¦; done: ; }")).toEqual(["done"]);
  expect(await complete("void f(void) { whi¦le }")).toContain("while");
  expect(await complete("#ifdef asse¦")).toContain("assert");
  expect(await complete("#inc¦")).toEqual(["include"]);
  expect(await complete('#include "¦')).toEqual(
    expect.arrayContaining(["list.h", "src", "stdio.h"]),
  );
  for (const text of ["// val¦", 'char *s = "val¦";', "int x = 1 >¦", "double d = 1.¦"])
    expect(await complete(text), text).toEqual([]);
});

test("signature help marks the argument that is being typed", async () => {
  const { ask } = await openProject(FILES);
  const help = await ask(
    "signatureHelp",
    '#include "list.h"\nint f(void) { return length((void *)",", (1 + ¦',
  );
  const [{ label, parameters }] = help.signatures;
  expect(label.slice(...parameters[help.activeParameter].label)).toBe("int limit");
});
