// What distributions' flags, and packages written for gcc alone, ask of the compiler.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { project } from "../support/quern.ts";

const QUIET_SUCCESS = { status: 0, stdout: "", stderr: "" };

describeWith(["readelf", "objdump"], "-fcf-protection", () => {
  const FLOW = `#include <setjmp.h>
jmp_buf place;
int resume(void) { return setjmp(place); }
int jump(int n) {
  static void *targets[] = {&&one, &&two};
  goto *targets[n];
one: return resume();
two: return 7;
}
int choose(int n) {
  switch (n) { case 0: return jump(0); case 1: return jump(1) + 1; case 2: return resume() + 2;
    case 3: return jump(n) * 3; case 4: return jump(n) * 5; case 5: return jump(n) * 9; }
  return __CET__;
}
int main(void) { return choose(1) + choose(9); }`;

  test("marks every target of an indirect branch, and the object", () => {
    const { quern, run } = project({ "a.c": FLOW });
    expect(quern("cc -fcf-protection -c a.c")).toEqual(QUIET_SUCCESS);
    const listing = run("objdump", ["-d", "a.o"]).stdout;
    expect(listing.match(/>:\n.*endbr64/g)).toHaveLength(4);
    expect(listing.match(/endbr64/g)).toHaveLength(4 + 2 + 1);
    expect(run("readelf", ["-n", "a.o"]).stdout).toContain("x86 feature: IBT, SHSTK");
    expect(quern("cc -O2 -fcf-protection -S a.c -o -").stdout).toMatch(/notrack\s+jmp/);
    expect(quern("cc -O2 -fcf-protection a.c")).toEqual(QUIET_SUCCESS);
    expect(run("./a.out").status).toBe(8 + 3);
  });

  test("the output claims a shadow stack only if every input does", () => {
    const { quern, run } = project({
      "a.c": "__int128 part(__int128 a, __int128 b) { return a / b; }",
      "marked.S": "#include <cet.h>\nfirst: _CET_ENDBR\nret",
      "plain.s": "second: ret",
    });
    const segmentsWith = (file) => {
      expect(quern(`cc -fcf-protection -shared -nostartfiles a.c ${file}`)).toEqual(QUIET_SUCCESS);
      return run("readelf", ["-ln", "a.out"]).stdout;
    };
    expect(segmentsWith("marked.S")).toMatch(/GNU_PROPERTY .*x86 feature: SHSTK/s);
    expect(segmentsWith("plain.s")).not.toContain("GNU_PROPERTY");
  });
});

describeWith(["gcc"], "__builtin_cpu_supports", () => {
  test("answers as gcc's does", () => {
    const features =
      `sse4.2 avx2 avx512f avx512vbmi2 gfni vpclmulqdq avx512vnni avx512bitalg adx abm
      cmpxchg16b f16c lzcnt movbe osxsave rdrnd rdseed sha vaes xsave`.split(/\s+/);
    const lines = features.map(
      (name) => `printf("${name} %d\\n", !!__builtin_cpu_supports("${name}"));`,
    );
    const { quern, run } = project({
      "a.c": `#include <stdio.h>\nint main(void) { ${lines.join("")} }`,
    });
    expect(run("gcc", ["a.c", "-o", "theirs"])).toEqual(QUIET_SUCCESS);
    expect(quern("cc a.c")).toEqual(QUIET_SUCCESS);
    expect(run("./a.out")).toEqual(run("./theirs"));
  });
});

describe("packages written for gcc", () => {
  test.each(["", '__asm__("nop");'])(
    "'retain' keeps a section from the linker's collection %s",
    (assembly) => {
      const { quern } = project({
        "a.c": `${assembly}
int dropped = 1;
__attribute__((used, retain)) static int kept = 2;
__attribute__((retain)) void kept_too(void) {}
int main(void) {}`,
      });
      expect(quern("cc -fdata-sections -ffunction-sections -Wl,--gc-sections a.c")).toEqual(
        QUIET_SUCCESS,
      );
      expect(quern("nm a.out").stdout.match(/kept\w*|dropped/g)).toEqual(["kept", "kept_too"]);
    },
  );

  test("_FORTIFY_SOURCE stops overflows with the bundled libc", () => {
    const { quern, run } = project({
      "a.c": `#include <stdio.h>
#include <string.h>
int main(int count, char **words) {
  static char text[8] = "ab";
  char *word = words[2];
  switch (*words[1]) {
  case 'c': strcpy(text, word); break;
  case 'a': strcat(text, word + 2); break;
  case 'm': memcpy(text, word, strlen(word) + 1); break;
  case 'p': sprintf(text, "%s", word); break;
  case 'n': snprintf(text, strlen(word) + 1, "%s", word); break;
  }
  return fputs(text, stdout) < 0;
}`,
    });
    expect(quern("build -Wall -D_FORTIFY_SOURCE=2 a.c")).toEqual(QUIET_SUCCESS);
    for (const way of "campn") {
      expect(run("./a", [way, "abcdefg"]).stdout).toBe("abcdefg");
      expect(run("./a", [way, "abcdefgh"]).stderr).toContain("buffer overflow detected");
    }
  });

  test.each(["", "-static", "--libc=bundled"])("<unwind.h> walks the stack %s", (flag) => {
    const { quern, run } = project({
      "a.c": `#include <unwind.h>
static _Unwind_Reason_Code count(struct _Unwind_Context *frame, void *total) {
  int isExact;
  *(int *)total += _Unwind_GetIPInfo(frame, &isExact) == _Unwind_GetIP(frame);
  return _URC_NO_REASON;
}
static int depth(int more) {
  int total = 0;
  if (more > 0) return depth(more - 1);
  _Unwind_Backtrace(count, &total);
  return total;
}
int main(void) { return depth(5) - depth(0); }`,
    });
    expect(quern(`cc a.c ${flag}`.trim())).toEqual(QUIET_SUCCESS);
    expect(run("./a.out").status).toBe(5);
  });

  test("a program may define an intrinsic that older compilers lacked", () => {
    const { quern, run } = project({
      "a.c": `#include <immintrin.h>
static inline __m256i _mm256_loadu2_m128i(const __m128i *high, const __m128i *low) { return _mm256_set1_epi32(7); }
extern inline __attribute__((gnu_inline)) int offset(void) { return 1; }
static int offset(void) { return 20; }
int main(void) { return _mm256_extract_epi32(_mm256_loadu2_m128i(0, 0), 5) + offset(); }`,
    });
    expect(quern("cc a.c")).toEqual(QUIET_SUCCESS);
    expect(run("./a.out").status).toBe(27);
  });

  test("-mavx refuses to pass a 256-bit vector where another compiler's code may receive it", () => {
    const { quern } = project({
      "a.c": `typedef float wide __attribute__((vector_size(32)));
static wide own(wide a) { return a; }
wide foreign(wide);
void use(wide *p) { *p = foreign(own(*p)); }`,
    });
    expect(quern("cc -c a.c")).toEqual(QUIET_SUCCESS);
    const places = quern("cc -mavx2 -c a.c").stderr.match(/a\.c:\d+(?=.*by value)/g);
    expect(new Set(places)).toEqual(new Set(["a.c:4"]));
  });

  test("256-bit intrinsics stay in vector registers", () => {
    const { quern } = project({
      "a.c": `#include <immintrin.h>
void twice(__m256i *p) { __m256i a = _mm256_loadu_si256(p); *p = _mm256_add_epi32(a, a); }`,
    });
    const { stdout } = quern("cc -O2 -S a.c -o -");
    expect(stdout.match(/paddd|pslld/g)).toHaveLength(2);
    expect(stdout).not.toMatch(/movq|%rsp/);
  });

  test("dpkg's spec files turn position independence off, except in a library", () => {
    const { quern, path } = project({ "a.c": "int main(void) {}\n#ifdef __PIC__\n#error\n#endif" });
    const specs =
      "-specs=/usr/share/dpkg/no-pie-compile.specs -specs=/usr/share/dpkg/no-pie-link.specs";
    expect(quern(`cc ${specs} a.c`)).toEqual(QUIET_SUCCESS);
    const isFixedAddress = readFileSync(path("a.out"))[16] === 2;
    expect(isFixedAddress).toBe(true);
    expect(quern(`cc -fPIC ${specs} -c a.c`).stderr).toContain("#error");
  });

  test("-fms-extensions makes a named record an anonymous member", () => {
    const { quern } = project({
      "a.c":
        "typedef struct { int x; } A; struct B { int y; }; struct { A; struct B; } c = {.x = 1, .y = 2};",
    });
    expect(quern("cc -c a.c").status).toBe(1);
    expect(quern("cc -fms-extensions -c a.c")).toEqual(QUIET_SUCCESS);
  });

  test("-flax-vector-conversions lets integer vectors of one size mix", () => {
    const { quern } = project({
      "a.c":
        "int __attribute__((vector_size(16))) a; char __attribute__((vector_size(16))) b; void f(void) { a = b; }",
    });
    expect(quern("cc -c a.c").status).toBe(1);
    expect(quern("cc -flax-vector-conversions -c a.c")).toEqual(QUIET_SUCCESS);
  });
});
