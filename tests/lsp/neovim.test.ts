import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { project, ROOT } from "../support/quern.ts";

describeWith(["nvim"], "Neovim", () => {
  test("shows an error, renames, hovers and jumps, after text that is not ASCII", () => {
    const manual = readFileSync(join(ROOT, "docs/reference/editors.md"), "utf8");
    const { folder, path, run } = project({
      "set-up.lua": /```lua\n(.*?)```/s.exec(manual)[1],
      "compile_commands.json": "[]",
      "shape.h": "/* Größe 😀 */ int area(int side);\n",
      "shape.c": '#include "shape.h"\n/* 面積 😀 */ int area(int side) { return side * side; }\n',
      "main.c": '#include "shape.h"\nint main(void) { return sizeof "é😀" + (&aera)(2); }\n',
    });
    const PATH = join(ROOT, "bin") + delimiter + process.env.PATH;
    const env = { ...process.env, PATH, HOME: folder, XDG_STATE_HOME: folder };
    const script = join(import.meta.dirname, "neovim.lua");
    const { stdout, stderr } = run("nvim", ["--headless", "--clean", "-n", "-l", script], { env });
    expect(stdout, stderr).not.toBe("");
    expect(JSON.parse(stdout)).toEqual({
      underlined: "aera",
      hover: expect.stringContaining("int surface(int side)"),
      definition: "shape.c surface",
    });
    expect(readFileSync(path("shape.h"), "utf8")).toBe("/* Größe 😀 */ int surface(int side);\n");
    expect(readFileSync(path("main.c"), "utf8")).toContain('"é😀" + (&surface)(2)');
  });
});
