// The projects, each built as its own instructions say and with its own optimisation flags.

import { git } from "./git.ts";
import { type Project, partsNamed } from "./project.ts";
import { python } from "./python.ts";
import { redis } from "./redis.ts";

const lua: Project = {
  input: "lua",
  steps: ['make linux CC="cc -std=gnu99"'],
  parts: () => ({ arithmetic: `src/lua -e 'print(("%d"):format(6 * 7))'` }),
  passed: /^42$/,
};

const bzip2: Project = {
  input: "bzip2",
  steps: ["make -f Makefile-libbz2_so CC=cc", "make clean && make bzip2 CC=cc"],
  parts: () => ({
    static: "make test CC=cc",
    shared: "LD_LIBRARY_PATH=. ./bzip2-shared -1 < sample1.ref | cmp - sample1.bz2",
  }),
  passed: /^cmp sample/,
};

const zlib: Project = {
  input: "zlib",
  steps: ["CC=cc ./configure", "make"],
  parts: () => ({ test: "make test" }),
  passed: /zlib .*test OK \*\*\*$/,
};

const cjson: Project = {
  input: "cjson",
  steps: ["cmake -B build -DENABLE_CJSON_UTILS=On", "make -C build"],
  parts: () => ({ ctest: "ctest --test-dir build" }),
  passed: /Test +#\d+: .* Passed/,
  failed: /Test +#\d+: (\S+) \.*\*\*\*/,
};

const libpng: Project = {
  input: "libpng",
  steps: ["./configure --disable-static --disable-maintainer-mode", "make"],
  parts: () => ({ check: "make check" }),
  passed: /^PASS: /,
  failed: /^(?:FAIL|ERROR): (\S+)/,
};

const WITHOUT_DESKTOP = ["docs", "x11", "wayland", "xkbregistry"]
  .map((option) => `-Denable-${option}=false`)
  .join(" ");

const xkbcommon: Project = {
  input: "xkbcommon",
  steps: [`meson setup build ${WITHOUT_DESKTOP}`, "ninja -C build -j1"],
  parts: () => ({ test: "meson test -C build --num-processes 1 --timeout-multiplier 10" }),
  passed: /^ *\d+\/\d+ .* OK /,
  failed: /^ *\d+\/\d+ (.*?) +(?:FAIL|ERROR|TIMEOUT) /,
};

const ZSTD_TESTS =
  "zstd cli-tests fullbench fuzzer zstream invalidDictionaries legacy decodecorpus pool";
/** The fuzzers run for as long as they are told to. */
const ZSTD_LIMITS = "ZSTDRTTEST= FUZZERTEST=-T15s ZSTREAM_TESTTIME=-T10s DECODECORPUS_TESTTIME=-T5";

const zstd: Project = {
  input: "zstd",
  steps: ["make"],
  parts: () =>
    partsNamed(
      ZSTD_TESTS.split(" "),
      (name) => `make -C tests test-${name} ${ZSTD_LIMITS} && echo "target passed"`,
    ),
  passed: /^target passed$/,
  failed: /^FAIL: (\S+)$/,
};

const quickjs: Project = {
  input: "quickjs",
  steps: ["make CC=cc"],
  parts: () => ({ test: "make test CC=cc" }),
  // make stops at the first script that fails.
  passed: /^\.\/qjs .*\.js$/,
};

export const PROJECTS: Record<string, Project> = {
  lua,
  bzip2,
  zlib,
  cjson,
  libpng,
  xkbcommon,
  zstd,
  quickjs,
  redis,
  git,
  python,
};
