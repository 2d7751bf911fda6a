import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BuildError, build } from "../src/index.ts";
import { project } from "./support/quern.ts";

test("builds an executable from files in memory", () => {
  const { output, diagnostics } = build({
    inputs: ["main.c", "lib/scale.c"],
    files: {
      "main.c": "#include <scale.h>\nint main(void) { return scale(BASE); }",
      "lib/scale.h": new TextEncoder().encode("int scale(int);"),
      "lib/scale.c": '#include "scale.h"\n#warning rough\nint scale(int n) { return n * 6; }',
    },
    includeFolders: ["lib"],
    defines: { BASE: 7 },
  });
  const { path, run } = project();
  writeFileSync(path("program"), output, { mode: 0o755 });
  expect(run("./program").status).toBe(42);
  const location = { file: "lib/scale.c", line: 2, column: 2 };
  expect(diagnostics).toEqual([
    { severity: "warning", message: "#warning rough", name: "cpp", location },
  ]);
});

test.each([
  [{ files: { "a.c": "int x = y;" } }, { file: "a.c", line: 1, column: 9 }],
  [{}, null],
  [{ flags: ["-fbogus"] }, null],
])("throws a BuildError with diagnostics for %j", (options, location) => {
  const failing = () => build({ inputs: ["a.c"], ...options });
  expect(failing).toThrow(BuildError);
  const diagnostics = [expect.objectContaining({ severity: "error", location })];
  expect(failing).toThrow(expect.objectContaining({ diagnostics }));
});
