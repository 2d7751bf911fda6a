import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Profile } from "../../src/profile/format.ts";
import { describeWith } from "../support/oracles.ts";
import { scrambleProfile } from "../support/profiles.ts";
import { project } from "../support/quern.ts";

const read = (path) => readFileSync(join(import.meta.dirname, path), "utf8");
const DISPATCH = read("programs/dispatch.c");
const SURPRISES = read("programs/surprises.js");
const FROZEN = read("fixtures/version-1.qprof");
const USUAL_OUTPUT = "1001000\n";

function parse(text) {
  const profile = new Profile();
  profile.add("p", new TextEncoder().encode(text));
  return profile;
}

function countsOf(text, name) {
  return [...parse(text).functions].find(([identity]) => identity.startsWith(`${name}#`))[1].counts;
}

function succeeding({ status, stdout, stderr }) {
  expect([status, stderr]).toEqual([0, ""]);
  return stdout;
}

function recorded(files, command) {
  const folder = project(files);
  const output = succeeding(folder.quern(command));
  return { ...folder, output, text: () => readFileSync(folder.path("p.qprof"), "utf8") };
}

describe("the file", () => {
  test("of the first format opens whole", () => {
    const { functions } = parse(FROZEN);
    expect(functions.size).toBe(FROZEN.match(/^function /gm).length);
    expect(countsOf(FROZEN, "twice")).toEqual([1000]);
    const labels = [...functions.values()].flatMap(({ seen }) => [...seen.values()]);
    expect(labels.flatMap((site) => [...site.keys()])).toContain("field 1 Point{x,y} y");
  });

  test("adds its runs together, however it was saved", () => {
    const saved = `\ufeff${FROZEN}${FROZEN}`.replaceAll("\n", "\r\n").trimEnd();
    expect(countsOf(saved, "twice")).toEqual([2000]);
  });

  test.each([
    ["", "p: is not a profile"],
    ["int main;", "p: is not a profile"],
    ["quern-profile 2\nend\n", "p: the profile has format 2"],
    ["quern-profile 1\nfunction f#0 1", "p: the profile is cut short"],
    ["quern-profile 1\nfunction f#0 -1\nend", "p:2: the profile is damaged"],
    ["quern-profile 1\nseen 0 1 other\nend", "p:2: the profile is damaged"],
    ["quern-profile 1\nend\nend", "p:3: the profile is damaged"],
  ])("%j is refused", (text, message) => {
    expect(() => parse(text)).toThrow(message);
  });

  test("is never added to something else", () => {
    const { quern, path } = project({ "main.c": DISPATCH });
    const { status, stderr } = quern("run main.c --write-profile main.c");
    expect([status, stderr]).toEqual([1, expect.stringContaining("main.c: is not a profile")]);
    expect(readFileSync(path("main.c"), "utf8")).toBe(DISPATCH);
  });

  test("that cannot be written is reported, and the program's result stands", () => {
    const outcome = project({ "main.c": DISPATCH }).quern("run main.c --write-profile no/p");
    expect(outcome).toMatchObject({ status: 0, stdout: USUAL_OUTPUT });
    expect(outcome.stderr).toContain("cannot write the profile no/p");
  });
});

describe("in C", () => {
  const record = (flags = "") =>
    recorded({ "main.c": DISPATCH }, `run main.c --write-profile p.qprof${flags}`);

  test("each run adds its counts", () => {
    const { quern, text, output } = record();
    expect(output).toBe(USUAL_OUTPUT);
    succeeding(quern("run main.c -O0 --write-profile p.qprof -- more"));
    expect(
      ["twice", "negated", "complain", "main"].map((name) => countsOf(text(), name)[0]),
    ).toEqual([1000, 1000, 1, 2]);
  });

  test.each(["--target=wasm32-wasi", "--vm"])("%s records the same", (flag) => {
    expect(record(` ${flag}`).text()).toBe(record().text());
  });

  describeWith(["qemu-aarch64", "qemu-riscv64"], "other CPUs", () => {
    test.each(["aarch64-linux", "riscv64-linux"])("%s records the same", (target) => {
      expect(record(` --target=${target}`).text()).toBe(record().text());
    });
  });

  test("the seen callee is inlined and what never ran is cold, after edits elsewhere too", () => {
    const { quern, path } = record();
    writeFileSync(path("main.c"), `int added(int x) { return x ? 1 : 2; }\n\n${DISPATCH}`);
    const ir = succeeding(quern("build main.c --profile p.qprof --emit ir"));
    expect(ir).toMatch(/eq %\d+, @twice/);
    expect(ir).not.toMatch(/call @twice/);
    expect(ir).toMatch(/function @complain .*cold/);
    expect(ir).not.toMatch(/function @added .*cold/);
  });

  test("the cases of a switch are tested in the order of their counts", () => {
    const source = `volatile int seen;
      int main(void) {
        for (int i = 0; i < 1000; i++) {
          seen = i % 10 < 5 ? 9000 : i % 10 < 9 ? 100 : 5000;
          switch (seen) {
            case 100: seen += 1; break;
            case 5000: seen *= 3; break;
            case 9000: seen ^= i; break;
          }
        }
      }`;
    const { quern } = recorded({ "main.c": source }, "run main.c --write-profile p.qprof");
    const ir = succeeding(quern("build main.c --verify --profile p.qprof --emit ir"));
    const tested = [...ir.matchAll(/= eq %\d+, i32 (\d{3,})/g)].map(([, value]) => value);
    expect(tested).toEqual(["9000", "100", "5000"]);
  });

  test("a profile of other runs, or a wrong one, changes no result", () => {
    const { quern, path, text } = record();
    const expected = succeeding(quern("run main.c -- more"));
    for (const profile of [text(), FROZEN, scrambleProfile(text(), 1)]) {
      writeFileSync(path("used"), profile);
      expect(succeeding(quern("run main.c --verify --profile used -- more"))).toBe(expected);
    }
  });

  test("gcc's flags cover separate objects, and a change of folder", () => {
    const { quern, run, path } = project({
      "main.c": 'int chdir(const char *), half(int); int main() { return half(chdir("/")); }',
      "half.c": "int half(int x) { return x / 2; }",
    });
    succeeding(quern("cc -O2 -fprofile-generate -c main.c half.c"));
    succeeding(quern("cc -fprofile-generate main.o half.o"));
    succeeding(run(path("a.out")));
    expect(countsOf(readFileSync(path("default.qprof"), "utf8"), "half")).toEqual([1]);
    succeeding(quern("cc -O2 -fprofile-use main.c half.c"));
  });
});

describe("in a script", () => {
  test("code that meets what its profile never saw prints what Node does", () => {
    const { quern, run, path, text, output } = recorded(
      { "main.cjs": SURPRISES },
      "run main.cjs --write-profile p.qprof",
    );
    expect(output).toBe(run(process.execPath, ["main.cjs"]).stdout);
    const expected = run(process.execPath, ["main.cjs", "more"]).stdout;
    for (const profile of [text(), scrambleProfile(text(), 1)]) {
      writeFileSync(path("used"), profile);
      expect(succeeding(quern("run main.cjs --verify --profile used -- more"))).toBe(expected);
    }
  }, 120_000);

  test("a profile made at -O0 serves, and integers that outgrow it stay exact", () => {
    const { quern, run } = recorded(
      { "main.cjs": read("programs/integers.js") },
      "run main.cjs -O0 --write-profile p.qprof",
    );
    const expected = run(process.execPath, ["main.cjs", "more"]).stdout;
    expect(succeeding(quern("run main.cjs --verify --profile p.qprof -- more"))).toBe(expected);
  }, 60_000);

  test("a seen method is inlined behind one test of the layout, from a run in the VM too", () => {
    const source = `
      function Pair(a, b) { this.a = a; this.b = b; }
      Pair.prototype.sum = function () { return this.a + this.b; };
      function total(pair) { return pair.sum() + pair.a; }
      let sum = 0;
      for (let i = 0; i < 1000; i++) sum += total.bind(null)(new Pair(i, 1));
      console.log(sum);`;
    const { quern, text } = recorded(
      { "main.cjs": source },
      "run main.cjs --vm --write-profile p.qprof",
    );
    expect(text()).toMatch(/^seen \d+ 1000 field 0 Pair\{a,b\} a$/m);
    const ir = succeeding(quern("build main.cjs --profile p.qprof --emit ir"));
    const [body] = ir.match(/^function @total\.\d+\.entry.*?^\}/ms);
    const [hotPart] = body.split("return");
    expect(hotPart).not.toContain("call");
    expect(hotPart.match(/= eq %\d+, i32 \d+\n.*second_general/g)).toHaveLength(1);
  }, 60_000);
});
