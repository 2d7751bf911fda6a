import { expect, test } from "vitest";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";
import { outputOnWasm } from "../../support/wasm.ts";

const COMMON = "a+b a-b a*b a/b -a a==b a!=b a<b a>b a<=b a>=b a+b[1] (a[1]=b[0],a)".split(" ");
const INTEGER = "a%b a&b a|b a^b ~a a<<n a>>n a>>(b&7) __builtin_shuffle(a,b,(T){1,2})".split(" ");
const INTEGERS = ["char", "short", "int", "long long"].flatMap((lane) => [
  `signed ${lane}`,
  `unsigned ${lane}`,
]);

const functions = [...INTEGERS, "float", "double"].map((lane, index) => {
  const expressions = INTEGERS.includes(lane) ? [...INTEGER, ...COMMON] : COMMON;
  return `
    #define T T${index}
    typedef ${lane} T __attribute__((vector_size(16)));
    __attribute__((noinline)) void try${index}(T a, T b, int n) {
      ${expressions.map((expression) => `show("${lane} ${expression}", (Words)(${expression}));`).join("\n")}
    }
    #undef T`;
});

const SOURCE = `
  #include <stdio.h>
  typedef unsigned Words __attribute__((vector_size(16)));
  void show(const char *name, Words v) { printf("%s: %x %x %x %x\\n", name, v[0], v[1], v[2], v[3]); }
  ${functions.join("\n")}
  int main(int count, char **words) {
    Words a = {0x81234566 + count, 0x19abcdef, 0xf1f2f3f4, 0x01020304};
    Words b = {0x81234567, 0xa1b2c3d4, 0x11223344, 0x51627384};
    ${functions.map((_, index) => `try${index}((T${index})a, (T${index})b, count + 2);`).join("\n")}
    T8 floats = {1.5 * count, 3e9, 7, 0};
    show("from unsigned", (Words)__builtin_convertvector(a, T8));
    show("from signed", (Words)__builtin_convertvector((T4)a, T8));
    show("to unsigned", __builtin_convertvector(floats, Words));
    show("to signed", (Words)__builtin_convertvector(floats / -4, T4));
  }`;

describeWith(["gcc", "wasm-validate"], "vectors on WebAssembly", () => {
  test.each(["-O0", "-O2"])(
    "every operation on every kind of lane agrees with gcc at %s",
    (level) => {
      const { run } = project({ "main.c": SOURCE });
      expect(run("gcc", ["main.c", "-o", "main"]).stderr).toBe("");
      expect(outputOnWasm(SOURCE, [level])).toBe(run("./main").stdout);
    },
  );
});
