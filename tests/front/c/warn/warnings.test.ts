import { expect, test } from "vitest";
import { diagnosticsOf, messagesOf } from "../checked.ts";

const PRELUDE = "int printf(const char *, ...), scanf(const char *, ...); void abort(void);\n";
const FLAGS = ["-Wall", "-Wextra", "-Wformat-security"];
const warningsOf = (source, flags) =>
  diagnosticsOf(PRELUDE + source, flags).map(({ name }) => name);

test.each([
  ["incompatible-pointer-types", "long *p = (int *)8;"],
  ["int-conversion", "int *p = 1;"],
  ["discarded-qualifiers", "const int c; int *p = &c;"],
  ["implicit-function-declaration", "int f(void) { return g(); }"],
  ["implicit-int", "n;"],
  ["overflow", "char c = 300;"],
  ["div-by-zero", "int f(int x) { return x / 0; }"],
  ["shift-count-overflow", "int f(int x) { return x << 32; }"],
  ["return-local-addr", "int *f(void) { int a[1]; return a; }"],
  ["deprecated-declarations", "__attribute__((deprecated)) int old; int *p = &old;"],
  ["unused-result", "__attribute__((warn_unused_result)) int g(void); void f(void) { g(); }"],
  ["sizeof-array-argument", "int f(int a[4]) { return sizeof a; }"],
  ["visibility", "void f(struct Unseen *p);"],
  ["attributes", "int n __attribute__((nonsense));"],
])("-W%s is on by default", (name, source) => {
  expect(warningsOf(source, [])).toEqual([name]);
  expect(warningsOf(source, [`-Wno-${name}`])).toEqual([]);
});

test.each([
  ["unused-variable", "void f(void) { int x; }"],
  ["unused-variable", "static int x;"],
  ["unused-but-set-variable", "void f(void) { int x; x = 1; }"],
  ["unused-parameter", "void f(int x) {}"],
  ["unused-function", "static void f(void) {}"],
  ["unused-label", "void f(void) { here:; }"],
  ["unused-value", "void f(int x) { x == 1; }"],
  ["unused-but-set-variable", "void f(void) { struct { int a[2]; } s; s.a[1] = 1; }"],
  ["unused-but-set-parameter", "void f(int x) { x = 1; }"],
  ["unused-function", "static void f(void);"],
  ["unused-value", "void f(int *p) { *p++; }"],
  ["unused-value", 'void f(void) { printf("a") == 1; }'],
  ["uninitialized", "int f(void) { int x; x = x + 1; return x; }"],
  ["uninitialized", "int f(void) { struct { int a[2]; } s; return s.a[1]; }"],
  ["uninitialized", 'void f(void) { int x; printf("%d", x); scanf("%d", &x); }'],
  ["maybe-uninitialized", "int f(int n) { int sum; while (n--) sum += n; return sum; }"],
  ["maybe-uninitialized", "int f(int *p) { int x; if (p) x = *p; return x; }"],
  ["sign-compare", "int f(unsigned u) { return u == -1; }"],
  ["sign-compare", "int f(unsigned long a, unsigned b) { return (int)a < b; }"],
  ["parentheses", "int f(int a, int b) { return a & b == 1; }"],
  ["parentheses", "int f(int a, int b) { return a && b || b; }"],
  ["parentheses", "int f(int a, int b) { return 0 < a < b; }"],
  ["address", 'int f(char *s) { return s == "yes"; }'],
  ["empty-body", "void f(int x) { if (x); }"],
  ["format", 'void f(int n) { printf(n ? "%d" : "%s", n); }'],
  ["format", 'void f(const char *s) { scanf("%s", s); }'],
  ["format", 'static const char TEXT[] = "%s"; void f(void) { printf(TEXT, 1); }'],
  [
    "format",
    '__attribute__((format_arg(1))) char *_(const char *); void f(void) { printf(_("%s"), 1); }',
  ],
  ["return-type", "int f(int x) { if (x) return 1; }"],
  ["return-type", "int f(int x) { for (;;) if (x) break; }"],
  ["sign-compare", "int f(int i) { return i < sizeof i; }"],
  ["switch", "enum E { A, B }; void f(enum E e) { switch (e) { case A:; } }"],
  ["parentheses", "void f(int x) { if (x = 1) abort(); }"],
  ["pointer-sign", 'unsigned char *p = "text";'],
  ["format", 'void f(long n) { printf("%d", n); }'],
  ["format", 'void f(void) { printf("%*s", 1); }'],
  ["format", 'void f(double *d) { scanf("%f", d); }'],
  [
    "format",
    '__attribute__((format(printf, 2, 3))) void say(int, char *, ...); void f(void) { say(0, "%s", 1); }',
  ],
  ["format-extra-args", 'void f(void) { printf("%%", 1); }'],
  ["char-subscripts", "int f(int *table, char *s) { return table[*s]; }"],
  ["logical-not-parentheses", "int f(int a, int b) { return !a == b; }"],
  ["misleading-indentation", "int f(int a) {\n  if (a)\n    a++;\n    return 1;\n}"],
  [
    "misleading-indentation",
    "void f(int a) {\r\n\tfor (a = 0; a < 2;)\r\n\t\ta++;\r\n\t\ta--;\r\n}",
  ],
  ["implicit-fallthrough", "void f(int a) { switch (a) { case 1: a++;\n case 2: a--; } }"],
  [
    "sizeof-pointer-memaccess",
    "void *memset(void *, int, unsigned long); void f(int *p) { memset(p, 0, sizeof(p)); }",
  ],
  ["format-security", "void f(char *s) { printf(s); }"],
])("-W%s must be asked for: %s", (name, source) => {
  expect(warningsOf(source, FLAGS)).toEqual([name]);
  expect(warningsOf(source, [])).toEqual([]);
});

test.each([
  "void f(int x) { (void)x; int y __attribute__((unused)); }",
  "static inline void f(void) {}",
  "int f(void) { int a[3]; return sizeof a; }",
  "int f(int c) { int x; if (c) x = 1; return c ? x : 0; }",
  "int f(int c) { int x; if (c) x = 1; return x; }",
  "int f(int *p) { int x; if (p) x = *p; if (!p) return 0; return x; }",
  "int f(int n) { int x; for (int i = 0; i < n; i++) { if (i) n -= x; x = i; } return n; }",
  'int f(void) { int a[2]; scanf("%d", a); return a[0]; }',
  "int f(int a, int b) { return (a & b) == 1 || (a && b) || a + b < 1 << a; }",
  "int f(int i, unsigned u) { return sizeof(i < u) + (0 && i < u); }",
  'void f(int n) { printf(n == 1 ? "one" : "%d", n); }',
  "int f(int x) { if (x) return 1; abort(); }",
  "int f(int x) { switch (x) { case 1: return 1; default: return 2; } }",
  "int f(int x) { do { return x; } while (0); }",
  "int main(void) {}",
  "int f(unsigned char c, int i) { return c < sizeof c && (i & 7) < 4u && i == 3u; }",
  "void f(int x) { if ((x = 1)) abort(); }",
  'void f(char c, long long n) { printf("%hhx %-8.2f %zu %llu %p %m", c, 1.0f, sizeof c, n, &c); }',
  'void f(char *s, int *n) { scanf("%*d %9[^]x] %n", s, n); }',
  "int f(int x) { return sizeof x == 8 ? x << 32 : 0; }",
  "int f(int *table, char c, unsigned char u) { return table[(int)c] + table['a'] + table[u]; }",
  "int f(int a, int b) { return ((!a) == b) + (!a == !b) + (!!a == b) + (!a == 0); }",
  "int f(int a) {\n  if (a)\n  a++;\n  return 1;\n}",
  "int f(int a) {\n  if (a)\n    a++;\n#if 1\n    return 1;\n#endif\n}",
  "void f(int a) { switch (a) { case 1: a++; /* falls through */ case 2: a--; } }",
  "void f(int a) { switch (a) { case 1: a++; [[fallthrough]]; case 2: a--; } }",
  "void f(int a) { switch (a) { case 1: abort(); case 2: a--; default: break; } }",
  "void *memset(void *, int, unsigned long); void f(void) { int a[2]; memset(a, 0, sizeof(a)); }",
])("stays silent on %s", (source) => {
  expect(warningsOf(source, FLAGS)).toEqual([]);
});

test.each([
  ["shadow", "static void f(int x) { { int x; } }"],
  ["shadow", "int x; static void f(void) { int x, printf; }"],
  ["shadow", "#include <getopt.h>\nint x; static void f(void) { int x, optind; }"],
  ["missing-prototypes", "void f(void); void f(void) {} void g(void) {} int main(void) {}"],
])("-W%s is on only by name: %s", (name, source) => {
  expect(warningsOf(source, [`-W${name}`])).toEqual([name]);
  expect(warningsOf(source, FLAGS)).not.toContain(name);
});

test("-Wextra warns of parameters only along with -Wunused", () => {
  const source = "void f(int x) {}";
  expect(warningsOf(source, ["-Wextra"])).toEqual([]);
  expect(warningsOf(source, ["-Wextra", "-Wunused"])).toEqual(["unused-parameter"]);
});

test("-Werror and the diagnostic pragmas apply to them", () => {
  const source = `#pragma GCC diagnostic push
    #pragma GCC diagnostic ignored "-Wunused-variable"
    void f(void) { int quiet; }
    #pragma GCC diagnostic pop
    void g(void) { int loud; }`;
  expect(messagesOf(source, ["-Wall", "-Werror"])).toEqual(["5: error: unused variable 'loud'"]);
});
