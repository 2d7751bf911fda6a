import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { describeWith } from "../support/oracles.ts";
import { enterFolder, link, program, quern, run, runUtility } from "./workspace.ts";

const ROUNDS = Number(process.env.QUERN_MUTATIONS ?? 250);
const EXTREMES = [0, 1, 2, 8, 0x7f, 0x80, 0xff];

function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}

function mutate(original, seed) {
  const random = seededRandom(seed);
  if (random(12) === 0) return Uint8Array.from(original.subarray(0, random(original.length)));
  const bytes = Uint8Array.from(original);
  for (let count = 1 + random(4); count > 0; count--) {
    const at = random(bytes.length);
    const value = [random(256), EXTREMES[random(EXTREMES.length)], bytes[random(bytes.length)]][
      random(3)
    ];
    bytes.fill(value, at, at + (random(4) === 0 ? 4 : 1));
  }
  return bytes;
}

/** Runs commands on files in memory, and returns the crashes: anything but a result or a message. */
function crashesOf(files, victim, lines) {
  const crashes = [];
  let refusals = 0;
  for (let seed = 0; seed < ROUNDS; seed++) {
    const contents = { ...files, [victim]: mutate(files[victim], seed) };
    const host = {
      readFile: (path) => (Object.hasOwn(contents, path) ? contents[path] : undefined),
      status: (path) =>
        Object.hasOwn(contents, path) ? { kind: "file", identity: path } : undefined,
      openFile() {},
      writeFile() {},
      writeOutput() {},
      writeError() {},
    };
    for (const line of lines) {
      try {
        refusals += runUtility(line.split(" "), host);
      } catch (error) {
        crashes.push(`seed ${seed}, ${line}: ${error.stack}`);
      }
    }
  }
  expect(refusals).toBeGreaterThan(0);
  expect(refusals).toBeLessThan(ROUNDS * lines.length);
  return crashes.slice(0, 3);
}

describeWith(["gcc"], "damaged input gives a message, never a crash", () => {
  test.each([
    [
      "library.o",
      "ld -shared library.o",
      "ld --gc-sections --eh-frame-hdr --build-id -e bump --unresolved-symbols=ignore-all -Map=map library.o",
      "ld -r library.o user.o",
      "nm -a library.o",
      "strip -g library.o",
    ],
    [
      "lib.a",
      "ld -shared -u bump lib.a",
      "ld -r --whole-archive lib.a",
      "ar tv lib.a",
      "ar r lib.a user.o",
      "nm -s lib.a",
      "strip lib.a",
    ],
    [
      "lib.so",
      "ld -e main --unresolved-symbols=ignore-all user.o lib.so",
      "nm -D lib.so",
      "strip lib.so",
      "strip -g lib.so",
    ],
    ["script", "ld -shared script"],
    ["versions", "ld -shared library.o --version-script versions"],
  ])(
    "in %s",
    (victim, ...lines) => {
      enterFolder({
        "library.c": program("library.c"),
        "user.c": program("user.c"),
        script:
          'GROUP(lib.a AS_NEEDED("lib.so")) /* c */ EXTERN(bump) x = bump + 4; VERSION { V { *; }; }',
        versions:
          'A { global: bump; call[A-Z]*; extern "C" { "shared"; }; local: *; }; # c\nB { } A;',
      });
      run("gcc -c -O2 -g1 -fPIC -ffunction-sections library.c");
      run("gcc -c -O2 -fno-pie user.c");
      run("cp library.o a-member-with-a-long-name.o");
      quern("ar rc lib.a a-member-with-a-long-name.o");
      link("gcc -shared library.o -Wl,-S,--version-script=versions -o lib.so");
      const names = ["library.o", "user.o", "lib.a", "lib.so", "script", "versions"];
      const files = Object.fromEntries(
        names.map((name) => [name, Uint8Array.from(readFileSync(name))]),
      );
      expect(crashesOf(files, victim, lines)).toEqual([]);
    },
    600_000,
  );
});
