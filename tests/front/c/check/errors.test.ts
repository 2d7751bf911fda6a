import { expect, test } from "vitest";
import { messagesOf } from "../checked.ts";

const inFunction = (text) =>
  `struct S { int field, bits : 3; } s, *p; int i; void f(void) { ${text} }`;

function expectOneError(source, message) {
  const messages = messagesOf(source, ["-w"]);
  expect(messages).toHaveLength(1);
  expect(messages[0]).toContain(message);
}

test.each([
  ["void f(void) { auto int g(void); g(); }", "declared but never defined"],
  ["void f(void) { static int g(void) { return 1; } }", "invalid storage class"],
  ["void f(void) { void g(void) { goto out; } out:; }", "undeclared label 'out'"],
  ["void f(int n) { __label__ l; void g(void) { goto l; } int a[n]; l:; }", "cannot jump into"],
  ["void f(void) { __label__ l; void g(void) { l:; } }", "belongs to an enclosing function"],
  ["void f(void) { void g(void) {} static void (*p)(void) = g; }", "constant"],
  ["int counter; countr = countr + 1;", "undeclared identifier 'countr'; did you mean 'counter'?"],
  ["s.feild = 1;", "no member named 'feild' in 'struct S'; did you mean 'field'?"],
  ["p.field = 1;", "did you mean to use '->'?"],
  ["s->field = 1;", "did you mean to use '.'?"],
  ["S t; t.field = 1;", "unknown type name 'S'; did you mean 'struct S'?"],
  ["i = s + 1;", "invalid operands to binary expression ('struct S' and 'int')"],
  ["i = s;", "incompatible types assigning to 'int' from 'struct S'"],
  ["i + 1 = 2;", "expression is not assignable"],
  ["(int)i = 2;", "expression is not assignable"],
  ["const int c = 1; c++;", "cannot assign to variable 'c' with const-qualified type 'const int'"],
  ["*i;", "indirection requires pointer operand"],
  ["&s.bits;", "address of bit-field requested"],
  ["register int r; &r;", "address of register variable 'r'"],
  ["i();", "called object type 'int' is not a function"],
  ["f(1);", "too many arguments to function call, expected 0, have 1"],
  ["if (s) {}", "used type 'struct S' where a scalar is required"],
  ["(float)p;", "cannot cast 'struct S *' to 'float'"],
  ["struct T *t; t + 1;", "pointer to an incomplete type 'struct T'"],
  ["int a; char a;", "redefinition of 'a'"],
  ["break;", "'break' statement not in loop or switch"],
  ["switch (i) { case 1 ... 5: case 3:; }", "duplicate case value '3'"],
  ["switch (i) { case i:; }", "not an integer constant expression"],
  ["goto missing;", "use of undeclared label 'missing'"],
  ["goto in; { int a[i]; in:; }", "cannot jump into the scope of a variable-length array"],
  ["goto in; ({ in:; });", "cannot jump into a statement expression"],
  ["goto in; _Defer i++; in:;", "cannot jump into the scope of a deferred statement"],
  ["_Defer return;", "'return' is not allowed in a deferred statement"],
  ["for (;;) { _Defer break; }", "'break' statement not in loop or switch"],
  ["static int n = i;", "not a compile-time constant"],
  ["int a[2] = { [2] = 1 };", "exceeds array bounds"],
  ["_Generic(i, long: 1);", "no generic association matches 'int'"],
  ['__asm__("" : "r"(i));', "an output constraint must have '=' or '+'"],
  ["__atomic_load_n(p, 5);", "must be a pointer to an integer or a pointer"],
  ["__builtin_clz();", "too few arguments"],
])("in a function: %s", (text, message) => expectOneError(inFunction(text), message));

test.each([
  ["int f(int); int f(long);", "conflicting types for 'f'"],
  ["int x = 1; int x = 2;", "redefinition of 'x'"],
  ["int x; static int x;", "static declaration of 'x' follows non-static declaration"],
  ["typedef int T; typedef long T;", "typedef redefinition with different types"],
  ["struct S { int a, a; };", "duplicate member 'a'"],
  ["struct S { struct S self; };", "field 'self' has incomplete type"],
  ["struct S { char c : 9; };", "exceeds the width of its type"],
  ["struct S { int a[], b; };", "not at the end"],
  ["struct S; union S u;", "tag type that does not match"],
  ["int a[-1];", "negative size"],
  ["int n; int a[n];", "not allowed at file scope"],
  ["long float f;", "invalid combination of type specifiers"],
  ["int n = 09;", "invalid digit in octal constant"],
  ["int n = 1lul;", "invalid suffix 'lul'"],
  ["int n; struct { int a[n]; } s;", "variable size"],
  ['_Static_assert(sizeof(int) == 2, "small");', "static assertion failed: small"],
  ['int f(void) __attribute__((alias("g")));', "alias of 'g', which is not defined"],
])("at file scope: %s", (source, message) => {
  expect(messagesOf(source, ["-w"])[0]).toContain(message);
});

test.each([
  ["void g(); void f(int n) { struct { int a[n]; } s; g(s); }", "has a variable size"],
  ["void f(int n) { struct { char a[n]; int b : 3; } s; }", "bit-field after"],
  [
    'struct __attribute__((scalar_storage_order("big-endian"))) S { int a; };',
    "scalar_storage_order",
  ],
  ["__attribute__((naked)) void f(void) {}", "naked"],
  ['__attribute__((optimize("trapv"))) void f(void) {}', "-ftrapv"],
  ['register long sp __asm__("rsp");', "global register variables"],
  ["struct pair { _Float16 x, y; }; void f(struct pair p) {}", "holds a '_Float16', by value"],
  ["typedef _Float16 halves __attribute__((vector_size(16)));", "a vector of '_Float16'"],
  ["_Atomic _Float16 half;", "an atomic '_Float16'"],
  ["void f(void) { __builtin_apply_args(); }", "__builtin_apply_args"],
])("refuses by name: %s", (source, name) => {
  expectOneError(source, name);
  expectOneError(source, "not supported");
});
