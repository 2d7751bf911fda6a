import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";

const BYTES = Uint8Array.from({ length: 1000 }, (_, index) => (index * 37) % 256);
const FILES = { "long.bin": BYTES, "data/short.txt": "ab\r\n", "empty.bin": "" };

const EMBEDDING = `
    #include <stdio.h>
    #define TWO 1 + 1
    #define NAME "long.bin"
    #define SUM(a, b) a + b
    static const unsigned char whole[] = {
    #embed NAME
    };
    static const char text[] = {
    #embed <short.txt> __prefix__('<', ) suffix(, '>', 0) limit(TWO)
    };
    struct { short first; unsigned char part[70]; struct { long a; float b; } rest[20]; } mixed = {
    #embed "long.bin" limit(111)
    };
    int main(void) {
      signed char local[] = {
    #embed "long.bin" limit(200) suffix(, [100] = 1)
      };
      int wide[][4] = {
    #embed "long.bin" limit(99)
      }, none =
    #embed "empty.bin" prefix(1) if_empty(-7)
      , last = (
    #embed "long.bin"
      );
      unsigned hash = 0;
      for (unsigned i = 0; i < sizeof whole; i++) hash = hash * 31 + whole[i];
      for (unsigned i = 0; i < sizeof local; i++) hash = hash * 31 + local[i];
      printf("%zu %u %s %d %d %zu %d\\n", sizeof whole, hash, text, none, last, sizeof wide, wide[24][2]);
      printf("%d %d %ld %g\\n", mixed.first, mixed.part[69], mixed.rest[0].a, mixed.rest[19].b);
      printf("%d %d %d\\n",
    #embed "long.bin" limit(80)
      );
    #if __has_embed("long.bin" limit(0)) == __STDC_EMBED_EMPTY__ && __has_embed(<short.txt> limit((3))) == 1 \\
        && !__has_embed("absent") && !__has_embed("long.bin" other::thing(1))
      puts("answers");
    #endif
    }`;

const LANGUAGE = `
    #include <float.h>
    #include <limits.h>
    #include <math.h>
    #include <stdarg.h>
    #include <stdckdint.h>
    #include <stddef.h>
    #include <stdio.h>
    enum small : unsigned char { LARGE = 200 };
    constexpr int COUNT = 0b1'01;
    static_assert(COUNT == 5);
    [[nodiscard("why")]] static int first(...) {
      va_list list;
      va_start(list);
      int value = va_arg(list, int);
      va_end(list);
      return value;
    }
    static bool is_null(nullptr_t, int *pointer) { return pointer == nullptr; }
    int main() {
      auto half = 0.5f;
      typeof_unqual(const int) sum, lengths[COUNT] = {};
      unsigned _BitInt(BITINT_MAXWIDTH > 64 ? 7 : 1) narrow = 127uwb;
      bool overflows = ckd_add(&sum, INT_MAX, 1);
    #if true
      switch (sizeof half) { case 4: int declared = u8'a'; printf("%d ", declared); [[fallthrough]]; default: }
    #elifdef false
    #endif
      if (lengths[4]) unreachable();
      printf("%zu %d %d %d %d %d %g\\n", sizeof LARGE, first(3), is_null(nullptr, 0), (int)++narrow, overflows,
             _Generic(u8"x"[0], unsigned char: 1, default: 0), INFINITY);
    }`;

describeWith(["clang-19"], "C23", () => {
  test("the new language means what it does to clang", () => {
    const { quern, run } = project({ "main.c": LANGUAGE });
    expect(run("clang-19", ["-std=c23", "main.c", "-o", "peer", "-w"]).stderr).toBe("");
    expect(quern("run -std=c23 main.c")).toEqual(run("./peer"));
  });
});

test("the bundled library has C23's additions to the headers", () => {
  const { quern } = project({
    "main.c": `
      #include <inttypes.h>
      #include <stdatomic.h>
      #include <stdio.h>
      #include <string.h>
      #line 1'000
      int main() {
        const char *fixed = "ab";
        char loose[] = "cd";
        static_assert(_Generic(strchr(fixed, 'b'), const char *: ATOMIC_CHAR8_T_LOCK_FREE));
        static_assert(_Generic(memchr(loose, 'd', 2), void *: sizeof(atomic_char8_t)));
        printf("%s %s %#" PRIB8 " %d", strchr(fixed++, 'b'), strstr(loose, "d"), 5, __LINE__);
        puts(fixed);
      }`,
  });
  const stdout = "b d 0B101 1005b\n";
  expect(quern("run -std=c23 -Wall main.c")).toEqual({ status: 0, stdout, stderr: "" });
});

test("a selection is a scope only since C99", () => {
  const { quern } = project({
    "main.c":
      "struct s { char a; }; int main(void) { if (sizeof(struct s { int a; })); return sizeof(struct s); }",
  });
  expect(["c89", "c99"].map((name) => quern(`run -std=${name} main.c`).status)).toEqual([4, 1]);
});

test("#embed gives a file's bytes to any list, also by way of preprocessed text", () => {
  const local = new Int8Array(BYTES.subarray(0, 200)).with(100, 1);
  const hash = [...BYTES, ...local].reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0);
  const stdout = `1000 ${hash} <ab> -7 ${BYTES[999]} 400 ${BYTES[98]}
0 ${BYTES[70]} ${BYTES[71]} ${BYTES[110]}\n0 37 74\nanswers\n`;
  const { quern } = project({ ...FILES, "main.c": EMBEDDING });
  expect(quern("run --embed-dir=data main.c")).toEqual({ status: 0, stdout, stderr: "" });
  quern("cc -E -I data main.c -o main.i");
  expect(quern("run -w main.i").stdout).toBe(stdout);
});

test("#embed lists its file as a dependency, and refuses what it cannot read", () => {
  const refusals = {
    '"absent"': "'absent' file not found",
    '"data"': "not a regular file",
    '"/dev/zero" limit(1)': "not a regular file",
    '"long.bin" limit(-1)': "negative",
    '"long.bin" offset(1)': "does not take 'offset'",
    '"long.bin" prefix((1)': "expected ')'",
    '"long.bin" 3': "expected a parameter",
  };
  const { quern, path } = project({ ...FILES, "good.c": 'char a[] = {\n#embed "long.bin"\n};' });
  quern("cc -c -MMD good.c");
  expect(readFileSync(path("good.d"), "utf8")).toContain("long.bin");
  for (const [request, message] of Object.entries(refusals)) {
    const { stderr } = quern("cc -E -", { input: `#embed ${request}\n` });
    expect(stderr).toMatch(/^<stdin>:1:\d+: error/);
    expect(stderr).toContain(message);
  }
});

test("<stdbit.h> agrees with counting the digits", () => {
  const measures = {
    leading_zeros: (digits) => /^0*/.exec(digits)[0].length,
    leading_ones: (digits) => /^1*/.exec(digits)[0].length,
    trailing_zeros: (digits) => /0*$/.exec(digits)[0].length,
    trailing_ones: (digits) => /1*$/.exec(digits)[0].length,
    first_leading_zero: (digits) => digits.indexOf("0") + 1,
    first_leading_one: (digits) => digits.indexOf("1") + 1,
    first_trailing_zero: (digits) => [...digits].reverse().indexOf("0") + 1,
    first_trailing_one: (digits) => [...digits].reverse().indexOf("1") + 1,
    count_zeros: (digits) => digits.replaceAll("1", "").length,
    count_ones: (digits) => digits.replaceAll("0", "").length,
    has_single_bit: (digits) => Number(/^0*10*$/.test(digits)),
    bit_width: (digits) => digits.replace(/^0*/, "").length,
    bit_floor: (digits) => `0b${digits.replace(/(?<=1.*)1/g, "0")}uwb`,
  };
  const types = [
    ["char", 8, "uc"],
    ["int", 32, "ui"],
    ["long long", 64, "ull"],
    ["_BitInt(11)", 11],
    ["__int128", 128],
  ];
  const checks = types.flatMap(([type, width, suffix]) =>
    ["0", "1", "01", "110", "0".repeat(width - 1) + "1"].flatMap((pattern) => {
      const digits = pattern.repeat(width).slice(0, width);
      const value = `(unsigned ${type})0b${digits}uwb`;
      return Object.entries(measures).flatMap(([name, measure]) =>
        [name, ...(suffix ? [`${name}_${suffix}`] : [])].map(
          (each) => `stdc_${each}(${value}) == ${measure(digits)}`,
        ),
      );
    }),
  );
  checks.push("stdc_bit_ceil(0u) == 1", "stdc_bit_ceil_us(5) == 8", "stdc_bit_ceil(64ul) == 64");
  const lines = checks.map((check) => `if (!(${check})) puts("${check}");`);
  const { quern } = project({
    "main.c": `#include <stdbit.h>\n#include <stdio.h>\nint main() {${lines.join("\n")} puts("end"); }`,
  });
  expect(quern("run -std=c23 -Wall -Wextra main.c")).toEqual({
    status: 0,
    stdout: "end\n",
    stderr: "",
  });
});
