import { existsSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project } from "../support/quern.ts";
import { buildBytecode, quern, runHere, TIERS } from "../support/vm.ts";

/** Its arguments are verbs, each followed by its paths. It prints `+` for each that works. */
const TOOL = `#include <fcntl.h>
  #include <stdio.h>
  #include <string.h>
  #include <sys/stat.h>
  #include <unistd.h>
  __attribute__((import_module("wasi_snapshot_preview1"), import_name("path_open")))
  int path_open(int, int, const char *, int, int, long long, long long, int, int *);
  int main(int count, char **words) {
    for (int at = 1, result, opened; at < count; putchar(result < 0 ? '-' : '+')) {
      char *verb = words[at++], *path = words[at++];
      struct stat status;
      if (!strcmp(verb, "read")) result = open(path, O_RDONLY);
      else if (!strcmp(verb, "write")) result = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
      else if (!strcmp(verb, "raw")) result = -path_open(3, 1, path, strlen(path), 0, 2, 0, 0, &opened);
      else if (!strcmp(verb, "stat")) result = stat(path, &status);
      else if (!strcmp(verb, "mkdir")) result = mkdir(path, 0777);
      else if (!strcmp(verb, "unlink")) result = unlink(path);
      else if (!strcmp(verb, "symlink")) result = symlink(path, words[at++]);
      else if (!strcmp(verb, "link")) result = link(path, words[at++]);
      else result = rename(path, words[at++]);
    }
  }`;

describe.each(["bytecode", "wasm32-wasi"])("a program for %s", (target) => {
  const tool = buildBytecode(TOOL, { target });
  const setUp = () => {
    const { folder } = project({
      secret: "s",
      "home/own": "o",
      "home/sub/deep": "d",
      "lent/given": "g",
      "home2/near": "n",
    });
    const root = realpathSync(folder);
    const links = {
      out: "../secret",
      up: "..",
      absolute: `${root}/secret`,
      fresh: "../planted",
      loop: "loop",
      within: `${root}/home/sub`,
      across: "../lent",
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, `${root}/home/${name}`);
    const grants = [
      [".", "home"],
      [`${root}/home`, "home"],
      [`${root}/lent`, "lent"],
    ].map(([name, path]) => ({ name, path: `${root}/${path}` }));
    const attempt = (...commands) => {
      const args = ["tool", ...commands.flatMap((command) => command.split(" "))];
      return runHere(tool, TIERS.interpreter, {
        args,
        grants,
        environment: { PWD: `${root}/home` },
      }).output;
    };
    return { root, attempt };
  };

  test("reaches what is in its folders, by any way that stays in them", () => {
    const { root, attempt } = setUp();
    const ways = [
      "own",
      "sub/../own",
      "within/deep",
      "across/given",
      `${root}/lent/given`,
      "up/home/own",
    ];
    expect(
      attempt(
        ...ways.map((path) => `read ${path}`),
        "raw sub/../own",
        "write sub/new",
        "unlink out",
      ),
    ).toBe("+".repeat(9));
    expect(readFileSync(`${root}/secret`, "utf8")).toBe("s");
  });

  test("reaches nothing else, by dots or by links", () => {
    const { root, attempt } = setUp();
    const ways = [
      "../secret",
      "sub/../../secret",
      `${root}/secret`,
      "out",
      "up/secret",
      "absolute",
      "within/../../secret",
      "../home2/near",
      "loop",
    ];
    for (const verb of ["read", "raw", "stat", "write"])
      expect(attempt(...ways.map((path) => `${verb} ${path}`)), verb).toBe("-".repeat(ways.length));
    expect(
      attempt(
        "raw ..",
        "raw up/home2/../home/own",
        "write fresh",
        "mkdir up/made",
        "unlink up/secret",
        "rename own up/moved",
        "rename up/secret got",
        "link out hard",
        "symlink own up/planted",
      ),
    ).toBe("-".repeat(9));
    expect(
      attempt(
        "symlink ../.. sub/way",
        "read sub/way/secret",
        "symlink .. sub/back",
        "read sub/back/own",
        "rename sub/back back",
        "read back/secret",
      ),
    ).toBe("+-+++-");
    expect(["planted", "made", "moved"].filter((name) => existsSync(`${root}/${name}`))).toEqual(
      [],
    );
    expect(readFileSync(`${root}/secret`, "utf8")).toBe("s");
  });

  test("ends when it passes its memory, even if it never looks at what malloc gives", () => {
    const source = (count) => `#include <stdlib.h>
      char *volatile last;
      int main(void) { for (unsigned n = 0; n != ${count}; n++) *(last = malloc(1 << 20)) = 1; }`;
    const within = (count) =>
      runHere(buildBytecode(source(count), { target }), TIERS.mixed, { memoryLimit: 32 << 20 });
    expect([within(10).kind, within(-1).kind]).toEqual(["exit", "memory"]);
  });

  test("ends at its time limit in a tight loop, and what it wrote is kept", async () => {
    const program = buildBytecode(
      '#include <unistd.h>\nint main(void) { write(1, "begun", 5); for (;;); }',
      { target },
    );
    const { stdout, ...result } = await quern.run({ program, timeout: 0.5 });
    expect(result).toMatchObject({
      status: 124,
      ending: "time",
      message: expect.stringContaining("timed out"),
    });
    expect(Buffer.from(stdout).toString()).toBe("begun");
  });
});
