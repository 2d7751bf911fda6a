// Debian source packages that nothing in Quern was written for, each built unedited and tested
// through its own build system. Half are given the flags that Debian builds with.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Project, partsNamed } from "./projects/project.ts";
import { projectSuite } from "./projects/suite.ts";

type Package = Omit<Project, "input">;

const hardened = (command: string): string => `eval "$(dpkg-buildflags --export=sh)" && ${command}`;

const DEBIAN_13_FLAGS =
  "-Werror=implicit-function-declaration -fstack-clash-protection -fcf-protection";

const AUTOMAKE = {
  parts: () => ({ check: "make check" }),
  passed: /^PASS: /,
  failed: /^(?:FAIL|ERROR): (\S+)/,
};
const CTEST = {
  parts: () => ({ ctest: "ctest --test-dir build" }),
  passed: /Test +#\d+: .* Passed/,
  failed: /Test +#\d+: (\S+) \.*\*\*\*/,
};
const MESON = {
  parts: () => ({ test: "meson test -C build --num-processes 1 --timeout-multiplier 10" }),
  passed: /^ *\d+\/\d+ .* OK /,
  failed: /^ *\d+\/\d+ (.*?) +(?:FAIL|ERROR|TIMEOUT) /,
};
const meson = (options = ""): string[] => [`meson setup build ${options}`, "ninja -C build -j1"];
const cmake = (options = ""): string[] => [`cmake -B build ${options}`, "make -C build"];

/** For tests that say nothing when they pass: each part counts as one. */
function byStatus(commands: Record<string, string>): Pick<Project, "parts" | "passed"> {
  const names = Object.keys(commands);
  return {
    parts: () => partsNamed(names, (name) => `${commands[name]} && echo && echo PASSED`),
    passed: /^PASSED$/,
  };
}

const makeTargets = (make: string, targets: string[]): Pick<Project, "parts" | "passed"> =>
  byStatus(partsNamed(targets, (target) => `${make} ${target}`));

const LZ4_TESTS = "basic multiple multiple-legacy frame-concatenation testmode contentSize dict"
  .split(" ")
  .map((name) => `test-lz4-${name}`);

const PACKAGES: Record<string, Package> = {
  libdeflate: {
    steps: [hardened("make CC=cc all test_programs")],
    parts: () => ({ check: "sh -x scripts/check.sh" }),
    passed: /^\+ \.\/(test_|benchmark)/,
  },
  xxhash: {
    steps: ["make CC=cc"],
    ...makeTargets("make CC=cc", ["check", "test-xxhsum-c"]),
  },
  lz4: {
    steps: [hardened("make CC=cc && make -C tests CC=cc lz4 datagen")],
    ...makeTargets(hardened("make -C tests CC=cc"), LZ4_TESTS),
  },
  jansson: { steps: cmake("-DJANSSON_BUILD_DOCS=OFF -DCMAKE_BUILD_TYPE=Release"), ...CTEST },
  fribidi: { steps: meson("-Ddocs=false").map(hardened), ...MESON },
  mawk: {
    steps: [hardened("./configure CC=cc"), "make"],
    parts: () => ({ check: "make check" }),
    passed: / OK$/,
  },
  libyaml: { steps: cmake("-DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=MinSizeRel"), ...CTEST },
  ed: { steps: ["./configure CC=cc", "make"], ...makeTargets("make", ["check"]) },
  lmdb: {
    steps: ["make -C libraries/liblmdb CC=cc"],
    ...makeTargets("make -C libraries/liblmdb CC=cc", ["test"]),
  },
  expat: {
    // The other test program is the same tests compiled as C++.
    steps: [
      hardened("cd expat && ./buildconf.sh && ./configure --disable-static --without-docbook"),
      "make -C expat && make -C expat/tests runtests",
    ],
    parts: () => ({ runtests: "expat/tests/runtests -v" }),
    passed: /^PASS: /,
    failed: /^FAIL: (\S+)/,
  },
  gzip: { steps: [hardened("./configure"), "make"], ...AUTOMAKE },
  brotli: { steps: cmake("-DCMAKE_BUILD_TYPE=Release"), ...CTEST },
  libogg: {
    steps: [hardened("./configure --disable-maintainer-mode"), "make"],
    parts: () => ({ check: "make check" }),
    passed: /\bok\.$/,
  },
  "http-parser": {
    steps: ["make CC=cc test_fast library"],
    parts: () => ({ test: "./test_fast" }),
    passed: / okay$/,
  },
  "json-c": { steps: cmake().map(hardened), ...CTEST },
  libmd: { steps: [hardened("./configure --disable-static"), "make"], ...AUTOMAKE },
  clzip: { steps: ["./configure CC=cc", "make"], ...makeTargets("make", ["check"]) },
  libonig: {
    steps: ["autoreconf -fi && ./configure --disable-static", "make"],
    ...AUTOMAKE,
  },
  pcre2: {
    steps: [hardened("./configure --disable-static --enable-jit"), "make"],
    ...AUTOMAKE,
  },
  libsigsegv: { steps: [hardened("./configure"), "make"], ...AUTOMAKE },
  jimtcl: {
    steps: ["./configure CC=cc --disable-docs --disable-ssl", "make"],
    // Those that are left out open sockets.
    parts: (tree) =>
      partsNamed(
        readdirSync(join(tree, "tests")).filter((name) =>
          /^(?!aio|event|interactive|socket|ssl).*\.test$/.test(name),
        ),
        (name) => `cd tests && ../jimsh ${name} -verbose`,
      ),
    passed: /^\S+ OK /,
    failed: /^(\S+) ERR /,
  },
  lzo2: { steps: cmake(), ...CTEST },
  patch: {
    steps: [`export DEB_CFLAGS_APPEND="${DEBIAN_13_FLAGS}" && ${hardened("./configure")}`, "make"],
    ...AUTOMAKE,
  },
  bearssl: {
    steps: ["make"],
    ...byStatus({
      crypto: "build/testcrypto all",
      x509: "cd build && ./testx509",
    }),
  },
  "device-tree-compiler": {
    steps: [hardened("make CC=cc NO_PYTHON=1 all tests")],
    parts: () => ({ check: "make CC=cc NO_PYTHON=1 check" }),
    passed: /:\s+PASS$/,
    failed: /^(.*):\s+FAIL/,
  },
  mksh: {
    // Debian's patches refuse to compile without that macro.
    steps: [hardened(`CC=cc CPPFLAGS="$CPPFLAGS -DMKSH_BUILDMEAT" sh Build.sh -r`)],
    parts: () => ({ test: "./test.sh -v -C regress:no-ctty" }),
    passed: /^pass /,
    failed: /^FAIL (\S+)$/,
  },
  cglm: { steps: cmake("-DCGLM_USE_TEST=ON -DCMAKE_BUILD_TYPE=Release"), ...CTEST },
  libgc: { steps: cmake("-Dbuild_tests=ON").map(hardened), ...CTEST },
  libbsd: { steps: [hardened("./configure --disable-static"), "make"], ...AUTOMAKE },
  sparse: {
    steps: ["make CC=cc HAVE_LLVM=no"],
    ...makeTargets("make CC=cc HAVE_LLVM=no", ["check"]),
  },
  graphene: {
    steps: meson("-Dintrospection=disabled -Dgobject_types=false -Dinstalled_tests=false"),
    ...MESON,
  },
  libsodium: {
    steps: [hardened("autoreconf -fi && ./configure --disable-static"), "make"],
    ...AUTOMAKE,
  },
  talloc: {
    steps: [hardened("CC=cc ./configure --disable-python"), "make JOBS=1"],
    parts: () => ({ test: "LD_LIBRARY_PATH=bin/shared bin/talloc_testsuite" }),
    passed: /^success: /,
    failed: /^failure: (\S+)/,
  },
  cmocka: { steps: cmake("-DUNIT_TESTING=ON"), ...CTEST },
  rhash: {
    steps: [hardened("./configure --cc=cc"), "make"],
    ...makeTargets("make", ["test-lib-shared", "test-full"]),
  },
  byacc: {
    steps: [hardened("./configure CC=cc --enable-btyacc"), "make"],
    parts: () => ({ check: "make check" }),
    passed: /^\.\.\.ok /,
    failed: /^\.\.\.diff (\S+)/,
  },
  "xz-utils": { steps: [hardened("./configure --disable-static"), "make"], ...AUTOMAKE },
  // The only inner make builds the manual, which needs xmlto.
  giflib: { steps: ["make CC=cc MAKE=true"], ...makeTargets("make -C tests", ["test"]) },
  argon2: {
    steps: [hardened("make CC=cc")],
    parts: () => ({ test: hardened("make CC=cc test") }),
    passed: /(OK|PASS)$/,
    failed: /^(.*)ERROR$/,
  },
  uthash: { steps: [], ...makeTargets("make CC=cc -C", ["tests"]) },
  jbigkit: { steps: [hardened("make CC=cc")], ...makeTargets("make CC=cc", ["test"]) },
  serd: { steps: meson("-Ddocs=disabled").map(hardened), ...MESON },
  pigz: { steps: ["make CC=cc"], ...makeTargets("make CC=cc", ["test"]) },
  tinycdb: { steps: ["make staticlib shared"], ...makeTargets("make", ["test", "test-shared"]) },
  libconfuse: { steps: [hardened("autoreconf -fi && ./configure"), "make"], ...AUTOMAKE },
  yajl: { steps: cmake().map(hardened), ...makeTargets("make -C build", ["test", "test-api"]) },
  scdoc: {
    steps: ["make CC=cc"],
    parts: () => ({ check: "make CC=cc check" }),
    passed: / OK$/,
    failed: /^(.*?) +FAIL$/,
  },
  "libjpeg-turbo": { steps: cmake("-DENABLE_STATIC=OFF -DWITH_SIMD=OFF"), ...CTEST },
  libxcrypt: {
    steps: [hardened("./autogen.sh && ./configure --disable-static"), "make"],
    ...AUTOMAKE,
  },
};

export const debian = projectSuite(
  Object.fromEntries(Object.entries(PACKAGES).map(([input, rest]) => [input, { input, ...rest }])),
);
