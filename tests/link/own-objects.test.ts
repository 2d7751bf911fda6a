// Quern's objects, libraries and start-up code, mixed with everyone else's.

import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { main } from "../../src/index.ts";
import { describeWith } from "../support/oracles.ts";
import { enterFolder, link, program, run } from "./workspace.ts";

const cc = (line) => expect(main(["cc", ...line.split(" ").filter((word) => word !== "")])).toBe(0);
const LLD = "-B/usr/lib/llvm-19/bin -fuse-ld=lld";

describeWith(["gcc", "ld", "ld.lld-19", "musl-gcc"], "Quern's objects", () => {
  test.each([
    ["-O0", ""],
    ["-O2 -fPIC", ""],
    ["-O2 -fno-pie", "-no-pie"],
    ["-O2 -ffunction-sections -fdata-sections", "-static -Wl,--gc-sections,-z,nostart-stop-gc"],
  ])("built with %s link with GNU ld, lld and quern ld %s", (compileFlags, linkFlags) => {
    enterFolder({ "a.c": program("everyday.c") });
    cc(`-w -c ${compileFlags} a.c`);
    const line = `gcc a.o ${linkFlags} -lm -Wl,--fatal-warnings -o a`;
    for (const linkIt of [() => run(line), () => run(`${line} ${LLD}`), () => link(line)]) {
      linkIt();
      expect(run("./a")).toBe(program("everyday.txt"));
    }
  });

  test("link statically against musl", () => {
    enterFolder({ "a.c": program("everyday.c") });
    cc("-w -c -O2 -nostdinc -isystem /usr/include/x86_64-linux-musl a.c");
    link("musl-gcc -static a.o -o a");
    expect(run("./a")).toBe(program("everyday.txt"));
  });

  test.each(["", "-no-pie", "-static", "-static-pie"])(
    "link without gcc's files: cc %s",
    (flags) => {
      enterFolder({ "a.c": program("everyday.c"), "cancel.c": program("cancel.c") });
      cc(`-w -O2 ${flags} a.c -lm -o a`);
      expect(run("./a")).toBe(program("everyday.txt"));
      cc(`-w -O2 ${flags} cancel.c -o cancel`);
      expect(run("./cancel")).toBe("inner\nouter\ninitialised\n7\ncancelled\n1 0 4\n");
    },
  );

  test("make libraries for gcc's programs, and programs for gcc's libraries", () => {
    enterFolder({ "library.c": program("library.c"), "user.c": program("user.c") });
    const gcc = (line) => run(`gcc ${line}`);
    for (const [buildLibrary, buildUser] of [
      [cc, gcc],
      [gcc, cc],
      [cc, cc],
    ]) {
      buildLibrary("-O2 -shared -fPIC -fsemantic-interposition library.c -o libown.so");
      buildUser("-O2 user.c -L. -lown -o user");
      expect(run("./user")).toBe("43 9 12 2\n102 1 42 84\n");
    }
  });

  test.each(["", "-static"])("abort on a smashed stack, by default: cc %s", (flags) => {
    enterFolder({
      "a.c":
        "#include <string.h>\nint main(void) { char line[8]; volatile int size = 64; memset(line, 1, size); return line[size - 60] - 1; }",
    });
    cc(`-O2 ${flags} a.c -o a`);
    expect(spawnSync("./a", { encoding: "utf8" })).toMatchObject({
      signal: "SIGABRT",
      stderr: expect.stringContaining("stack smashing"),
    });
  });
});
