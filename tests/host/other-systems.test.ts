// Cross-building as on macOS and Windows: a host whose names ignore case, with no C library of use.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runCommandLine } from "../../src/cli/main.ts";
import { createNodeHost } from "../../src/host/node.ts";
import { TARGETS } from "../../src/ir/target.ts";
import { project, ROOT } from "../support/quern.ts";

const MACOS = { system: "aarch64-darwin", home: "/Users/Zoë/My App", separator: /\// };
const WINDOWS = { system: "x86_64-win32", home: "C:/Users/Zoë/My App", separator: /[\\/]/ };
const PACKAGE = "/npm/quern";

/** A machine with these files in its current folder, Quern's package, and headers of its own. */
function machine({ system, home, separator }, files, environment = {}) {
  const real = createNodeHost();
  const drive = /^\w:/.exec(home)?.[0] ?? "";
  const resolve = (path) => {
    const hasDrive = drive !== "" && /^\w:/.test(path);
    const whole = hasDrive ? path : separator.test(path[0]) ? drive + path : `${home}/${path}`;
    const parts = [];
    for (const part of whole.split(separator)) {
      if (part === "..") parts.pop();
      else if (part !== "." && (part !== "" || parts.length === 0)) parts.push(part);
    }
    return parts.join("/");
  };
  const key = (path) => resolve(path).toLowerCase();
  const inPackage = (path) =>
    key(path).startsWith(key(PACKAGE))
      ? ROOT + resolve(path).slice(resolve(PACKAGE).length)
      : undefined;
  const all = { "/usr/include/stdio.h": "#error not for Linux", ...files };
  const disk = new Map(
    Object.entries(all).map(([path, text]) => [key(path), new TextEncoder().encode(text)]),
  );
  let messages = "";
  const host = Object.setPrototypeOf(
    {
      system,
      packageFolder: drive + PACKAGE,
      readFile: (path) => (inPackage(path) ? real.readFile(inPackage(path)) : disk.get(key(path))),
      openFile: () => undefined,
      status(path) {
        if (inPackage(path)) return real.status(inPackage(path));
        const identity = key(path);
        const isFolder = [...disk.keys()].some((name) => name.startsWith(`${identity}/`));
        if (!isFolder && !disk.has(identity)) return undefined;
        const size = disk.get(identity)?.length ?? 0;
        return {
          kind: isFolder ? "directory" : "file",
          identity,
          size,
          isExecutable: false,
          modifiedMilliseconds: 0,
        };
      },
      writeFile: (path, bytes) => disk.set(key(path), bytes),
      writeError: (text) => (messages += text),
      environment: (name) => environment[name],
      startWorkers: () => undefined,
    },
    real,
  );
  const attempt = (...args) => {
    messages = "";
    return { status: runCommandLine(args, host), messages };
  };
  return {
    attempt,
    quern: (...args) => expect(attempt(...args)).toEqual({ status: 0, messages: "" }),
    bytes: (path) => disk.get(key(path)),
    text: (path) => new TextDecoder().decode(disk.get(key(path))),
  };
}

const FILES = {
  "src/main.c":
    '#include <stdio.h>\r\n#include "shape.h"\r\n#include <Size.h>\r\nint main(void) { printf("%d\\n", area(SIZE)); }',
  "src/shape.h": "#pragma once\nint area(int);\nstruct once { int only; };\n",
  "lib.d/shape.c": "int area(int side) { return side * side; }",
  "include/Size.h": "#define SIZE 7\n",
};

describe.each([MACOS, WINDOWS])("on $system", (kind) => {
  test.each(TARGETS.map(({ name }) => name))(
    "%s gets the bytes that it gets on Linux",
    (target) => {
      const flags = [
        `--target=${target}`,
        "-s",
        "-Iinclude",
        "src/main.c",
        "lib.d/shape.c",
        "-o",
        "app",
      ];
      const { quern, bytes } = machine(kind, FILES);
      quern("cc", ...flags);
      const linux = project(FILES);
      expect(linux.quern(["cc", "--libc=bundled", ...flags]).status).toBe(0);
      expect(Buffer.from(bytes("app")).equals(readFileSync(linux.path("app")))).toBe(true);
    },
  );

  test("#pragma once knows a header under any case", () => {
    const source = '#include "src/shape.h"\n#include "SRC/Shape.H"\n#include <../src/SHAPE.h>\n';
    machine(kind, { ...FILES, "a.c": source }).quern("cc", "-c", "-IInclude", "a.c");
  });

  test("an output does not replace an input that differs only in case", () => {
    const { attempt, text } = machine(kind, { "main.c": "int x;", "start.S": "nop" });
    expect(attempt("cc", "-c", "main.c", "-o", "MAIN.C").messages).toContain(
      "would replace the input",
    );
    expect(attempt("cc", "-E", "start.S", "-o", "start.s").messages).toContain(
      "would replace the input",
    );
    expect([text("main.c"), text("start.S")]).toEqual(["int x;", "nop"]);
  });

  test("the machine's own headers and programs are not taken for Linux's", () => {
    const { attempt } = machine(kind, FILES);
    expect(attempt("cc", "--libc=system", "lib.d/shape.c").messages).toContain(
      "name one with --sysroot",
    );
    expect(attempt("run", "--target=x86_64-linux", "lib.d/shape.c").messages).toContain(
      `cannot run on ${kind.system}`,
    );
  });
});

describe("on Windows", () => {
  const HOME = "C:\\Users\\Zoë\\My App";

  test("backslashes and drive letters name sources, folders, libraries and outputs", () => {
    const { quern, bytes } = machine(WINDOWS, {
      ...FILES,
      "D:/sdk/extra.h": "",
      "a.c": '#include "src\\shape.h"\n#include "d:\\sdk\\extra.h"',
    });
    quern("cc", "-c", ".\\lib.d\\shape.c", "a.c");
    quern("ar", "rc", "D:\\sdk\\libshape.a", `${HOME}\\shape.o`);
    quern(
      "cc",
      `-I${HOME}\\include\\`,
      `${HOME}\\src\\main.c`,
      "-LD:\\sdk",
      "-lshape",
      "-o",
      "lib.d\\app",
    );
    expect(bytes("lib.d/app")).toBeDefined();
  });

  test("a dependency file has slashes, and leaves the drive's colon alone", () => {
    const { quern, text } = machine(WINDOWS, FILES);
    quern("cc", "-c", "-MMD", `-I${HOME}\\include`, "src\\main.c", "-o", "lib.d\\main");
    expect(text("lib.d/main.d")).toBe(
      "lib.d/main: src/main.c src/shape.h C:/Users/Zoë/My\\ App/include/Size.h\n",
    );
  });

  test("lists of folders have semicolons, and response files keep their backslashes", () => {
    const files = {
      ...FILES,
      "flags.rsp": `\uFEFF-c "${HOME}\\src\\main.c"\r\n-o lib.d\\\\main.o -DNAME=\\"x\\"\r\n`,
    };
    const { quern, bytes } = machine(WINDOWS, files, { CPATH: `D:\\none;${HOME}\\include` });
    quern("cc", "@flags.rsp");
    expect(bytes("lib.d/main.o")).toBeDefined();
  });
});

test("every file of the package can exist on those systems", () => {
  for (const folder of ["bin", "docs", "runtime", "src"]) {
    const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map(
      (name) => name.toLowerCase(),
    );
    expect(new Set(names).size).toBe(names.length);
    expect(
      names.filter((name) => /(^|\/)(aux|con|nul|prn|com\d|lpt\d)(\.|\/|$)|[<>:"|?*]/.test(name)),
    ).toEqual([]);
  }
});

test("a Linux machine's own headers do not serve another CPU", () => {
  const linux = { system: "x86_64-linux", home: "/home", separator: /\// };
  machine(linux, FILES).quern("cc", "--target=riscv64-linux", "-Iinclude", "-c", "src/main.c");
});

test("the default target is the machine's own, where that is one", () => {
  const linux = { system: "aarch64-linux", home: "/home", separator: /\// };
  const { quern } = machine(linux, {
    "a.c": "int is_arm = __aarch64__;",
    "b.s": "ldp x0, x1, [sp]",
  });
  quern("cc", "-c", "a.c");
  quern("as", "b.s", "-o", "b.o");
});
