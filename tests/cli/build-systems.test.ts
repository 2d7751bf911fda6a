import { spawn } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { describeWith, runTool } from "../support/oracles.ts";
import { project, ROOT } from "../support/quern.ts";
import { toolchainFreePath } from "../support/toolchain-free-path.ts";

const FILES = {
  "greet.c": `#include <assert.h>
#include <string.h>
#define TWICE(action) { int round = 1; action; } { long round = 2; action; }
char *greet(char *to, const char *name) {
  assert(name &&
         to);
  TWICE(*to = round +
              *name)
  return strcat(strcpy(to, "hello, "), name);
}`,
  "main.c": `#include <stdio.h>
char *greet(char *, const char *);
int main(int count, char **words) { char text[16]; puts(greet(text, count > 1 ? words[1] : __FILE__)); }`,
  Makefile: "main: main.o greet.o\n",
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.21)
project(greet C)
add_library(greet greet.c)
add_executable(main main.c)
target_link_libraries(main greet)
enable_testing()
add_test(NAME greets COMMAND main you)`,
  "meson.build": `project('greet', 'c')
test('greets', executable('main', 'main.c', link_with: static_library('greet', 'greet.c')), args: 'you')`,
};
const TOOLCHAINS = join(ROOT, "examples/toolchains");

/** A project, and a shell in it that has Quern's tools and no others. */
function shell(variables = {}) {
  const made = project(FILES);
  const env = {
    PATH: toolchainFreePath(made.path("path"), join(ROOT, "bin")),
    HOME: made.folder,
    ...variables,
  };
  return {
    ...made,
    env,
    sh: (command) => runTool("/bin/sh", ["-c", command], { cwd: made.folder, env }),
  };
}

async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

const isListening = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy())));
    socket.on("error", () => resolve(false));
  });

describeWith(
  ["make", "ccache", "distccd", "cmake", "meson", "ninja", "dpkg-buildflags", "qemu-riscv64"],
  "build systems",
  () => {
    test("a second build through ccache is all hits", () => {
      const { sh, path } = shell({
        CCACHE_COMPILERCHECK: "%compiler% --version",
        CCACHE_SLOPPINESS: "include_file_mtime,include_file_ctime",
      });
      const build = 'make CC="ccache quern-cc" CFLAGS="-O2 -g -MD" main.o greet.o';
      sh(build);
      const first = readFileSync(path("greet.o"));
      sh(`rm *.o; ccache --zero-stats; ${build}`);
      expect(sh("ccache --print-stats")).toMatch(/^cache_miss\t0$.*^direct_cache_hit\t2$/ms);
      expect(readFileSync(path("greet.o"))).toEqual(first);
    });

    test("a build through distccd gives the same objects", async () => {
      const port = await freePort();
      const { sh, path, env } = shell({ DISTCC_HOSTS: `127.0.0.1:${port}`, DISTCC_FALLBACK: "0" });
      const objects = () => ["main.o", "greet.o"].map((name) => readFileSync(path(name)));
      const listed = project({ commands: `${path("path/quern-cc")}\n` });
      // The daemon gives up root, and must still reach the compiler.
      sh(`chmod a+rx . ${listed.folder}`);
      const options = [
        "--daemon",
        "--no-detach",
        "--log-stderr",
        "--listen=127.0.0.1",
        "--allow=127.0.0.1",
        `--port=${port}`,
      ];
      const daemon = spawn("distccd", options, {
        env: { ...env, DISTCC_CMDLIST: listed.path("commands") },
        stdio: "ignore",
      });
      onTestFinished(() => daemon.kill());
      while (daemon.exitCode === null && !(await isListening(port))) await sleep(20);
      for (const flags of ["-O2", "-O2 -g", "-g"]) {
        sh(`make -B CC=quern-cc CFLAGS="${flags}" main.o greet.o`);
        const local = objects();
        sh(`make -B CC="distcc quern-cc" CFLAGS="${flags}" main.o greet.o`);
        expect(objects(), flags).toEqual(local);
      }
    });

    test("Debian's flags harden a program", () => {
      const { sh, run, folder, path } = shell();
      const flags = runTool("dpkg-buildflags", ["--export=cmdline"], {
        cwd: folder,
        env: { ...process.env, DEB_BUILD_MAINT_OPTIONS: "hardening=+all" },
      });
      expect(sh(`make CC=quern-cc ${flags.trim()} && ./main you`)).toContain("hello, you");
      expect(readFileSync(path("main"), "latin1")).not.toContain(folder);
      expect(run("./main", ["a name that is far too long for its buffer"]).stderr).toMatch(
        /stack smashing|buffer overflow/,
      );
    });

    test("CMake cross-builds with the toolchain file", () => {
      const { sh } = shell();
      sh(
        `cmake -B build --toolchain ${TOOLCHAINS}/quern.cmake -DQUERN_TARGET=riscv64-linux && make -C build`,
      );
      expect(sh("qemu-riscv64 build/main you && ctest --test-dir build")).toMatch(
        /^hello, you\n.*100% tests passed/s,
      );
    });

    test("Meson cross-builds with the cross file", () => {
      const { sh, path } = shell();
      rmSync(path("Makefile"));
      expect(
        sh(`meson setup build --cross-file ${TOOLCHAINS}/quern.ini && meson test -C build`),
      ).toMatch(/Ok:\s+1/);
      expect(sh("qemu-aarch64 build/main you")).toBe("hello, you\n");
    });
  },
);

test("an undefined symbol of a well-known library suggests it", () => {
  const { quern } = project({
    "main.c":
      "double cbrt(double);\nint inflate(void);\nint main(int n, char **v) { return cbrt(n) + inflate(); }",
  });
  expect(quern("cc main.c").stderr).toMatch(/cbrt.*link with -lm\?.*inflate.*link with -lz\?/s);
});
