import { expect, test } from "vitest";
import { project } from "../support/quern.ts";
import { openProject } from "./project.ts";

const brief = (diagnostics) =>
  diagnostics.map(
    ({ range: { start, end }, message }) =>
      `${start.line + 1}:${start.character}-${end.character} ${message}`,
  );

test("an error is placed in UTF-16 units, and goes when it is mended", async () => {
  const { editor } = await openProject();
  const text = (name) => `int é;\r\nint f(void) { const char *s = "😀é"; return *s + ${name}; }`;
  expect(brief(await editor.type("a b.c", text("vacant")))).toEqual([
    "2:49-55 use of undeclared identifier 'vacant'",
  ]);
  expect(await editor.type("a b.c", text("é"))).toEqual([]);
});

test("each half-typed construct is one place's error, and later code is still checked", async () => {
  const { editor } = await openProject();
  const later = "\nint later(void) { return vacant; }\n";
  for (const start of [
    "#include <stdi>",
    "int f(void) {\n  if (1) {\n    return 1;\n}",
    "int f(void) {",
    "#include <assert.h>\nint f(int x) {\n  assert(x, \n}",
    "int f(int x) { for (int i = 0; i < ; i++) { if (i) break; } return x; }",
    'char *s = "open;\n;',
    "struct s { int a; in };",
  ]) {
    const lastLine = start.split("\n").length;
    const shown = await editor.type("main.c", start + later);
    expect(shown.length, start).toBeGreaterThan(1);
    expect(brief(shown.filter(({ range }) => range.start.line >= lastLine)), start).toEqual([
      `${lastLine + 1}:25-31 use of undeclared identifier 'vacant'`,
    ]);
  }
});

test("flags come from compile_commands.json, and a header takes its neighbour's", async () => {
  const command = "cc -DLIMIT=3 -I ../lib -Wall -Wextra -fsomething-else -c ../src/main.c";
  const { editor } = await openProject({
    "build/compile_commands.json": JSON.stringify([
      { directory: ".", file: "../src/main.c", command },
    ]),
    "lib/sizes.h": "enum { SIZE = LIMIT };",
  });
  const shown = await editor.type(
    "src/main.c",
    "#include <sizes.h>\nint f(int x) { return SIZE; }",
  );
  expect(shown.map(({ code }) => code)).toEqual(["unused-parameter"]);
  expect(await editor.type("src/own.h", "static int g(void) { return LIMIT; }")).toEqual([]);
});

test("a damaged compile_commands.json is a warning, and the file is still read", async () => {
  const { editor } = await openProject({ "compile_commands.json": "[{" });
  const shown = await editor.type("main.c", "int x = y;");
  expect(shown.map(({ code }) => code)).toEqual(["compile-commands", undefined]);
});

test("an unsaved change to a header reaches the files that include it", async () => {
  const { editor } = await openProject({ "a.h": "int f(void);" });
  expect(await editor.type("main.c", '\n#include "a.h"\nint g(void) { return f(); }')).toEqual([]);
  const later = editor.diagnostics("main.c", (shown) => shown.length > 0);
  await editor.type("a.h", "int f(void) oops");
  const [{ range, message }] = await later;
  expect(range.start.line).toBe(1);
  expect(message).toMatch(/^in .*a\.h:1: expected ';'/);
});

test("the checker's findings follow, with their paths, unless a comment silences them", async () => {
  const { editor } = await openProject();
  const later = editor.diagnostics("main.c", (shown) => shown.length > 0);
  const twice = (name, comment) =>
    `void ${name}(void *p) {\n  free(p);\n  free(p); ${comment}\n}\n`;
  await editor.type(
    "main.c",
    `#include <stdlib.h>\n${twice("f", "")}${twice("g", "// quern-ignore")}`,
  );
  const shown = await later;
  expect(shown.map(({ code, range }) => [code, range.start.line])).toEqual([["double-free", 3]]);
  expect(shown[0].relatedInformation.map(({ location }) => location.range.start.line)).toContain(2);
});

test("no prefix of a file, and no file with a piece cut out, breaks a request", async () => {
  const { ask } = await openProject();
  const text = `#include <stddef.h>
#define EACH(i, n) for (size_t i = 0; i < (n); i++)
typedef struct node { struct node *next; union { int a; float b; }; int bits : 3; } Node;
enum colour { RED, GREEN = 2 };
static int sum(const Node *n, int (*f)(int, ...)) { /* note */
  Node local = { .next = NULL, .a = offsetof(Node, b) };
  EACH(k, 3) { switch (k) { case RED: goto out; default: local.a += f(n->next->a, "s"); } }
out: return ({ int z = sizeof(Node[2]); z; }) + _Generic(n, default: 1);
}`;
  const methods = ["hover", "completion", "signatureHelp", "definition", "documentSymbol"];
  for (let at = 0; at < text.length; at += 3) {
    const rest = at % 2 === 0 ? "" : text.slice(at + 1 + (at % 7));
    const answer = await ask(methods[at % methods.length], `${text.slice(0, at)}¦${rest}`);
    expect(answer).not.toBeUndefined();
  }
});

test("the command refuses files and unknown flags", () => {
  const { quern } = project();
  expect(quern("lsp main.c").stderr).toContain("the editor names the files");
  expect(quern("lsp -fnonsense").status).toBe(1);
});
