import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";

const SOURCE = readFileSync(join(import.meta.dirname, "shapes.c"), "utf8");
const lineOf = (comment) =>
  SOURCE.split("\n").findIndex((line) => line.endsWith(`// ${comment}`)) + 1;

function build(flags, files = { "shapes.c": SOURCE }) {
  const made = project(files);
  expect(made.quern(`${flags} -o program`)).toMatchObject({ status: 0, stderr: "" });
  return made;
}

/** Runs gdb's commands on the program, under qemu if it is for another CPU. Addresses are left out. */
async function debug({ run, folder, path }, commands, { cpu = "x86_64", args = [] } = {}) {
  let start = `starti ${args.join(" ")} >/dev/null`;
  if (cpu !== "x86_64") {
    spawn(`qemu-${cpu}`, ["-g", "socket", "program", ...args], { cwd: folder, stdio: "ignore" });
    while (!existsSync(path("socket"))) await sleep(10);
    start = "target remote socket";
  }
  const script = ["set width 0", start, ...commands, "kill"];
  const { stdout, stderr } = run("gdb-multiarch", [
    "-nx",
    "-batch",
    ...script.flatMap((each) => ["-ex", each]),
    "program",
  ]);
  return (stdout + stderr).replace(/0x[0-9a-f]+( in)? ?/g, "");
}

function expectInOrder(text, pieces) {
  let from = 0;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    expect(at, `${piece}\nin\n${text}`).toBeGreaterThanOrEqual(0);
    from = at + piece.length;
  }
}

const CPUS = ["x86_64", "aarch64", "riscv64"];

describeWith(
  ["gdb-multiarch", "qemu-aarch64", "qemu-riscv64", "llvm-dwarfdump-19", "valgrind", "addr2line"],
  "-g",
  () => {
    // Inline assembly takes the file through the assembler.
    test.each([...CPUS.map((cpu) => [cpu, ""]), ...CPUS.map((cpu) => [cpu, " -DWITH_ASM"])])(
      "gdb breaks, steps, prints and traces unoptimised code on %s%s",
      async (cpu, more) => {
        const made = build(`build -O0 -g --target ${cpu}-linux shapes.c${more}`);
        const session = [
          [`break ${lineOf("after the copies")}`, ""],
          ["continue", "main (argc=1, argv="],
          ["print shapes[2]", '{name = "box", colour = GREEN, filled = 1, layer = 9, {radius = '],
          ["next", "shapes[2].sides[0] ="],
          ["print shapes[0].next->sides", "{3, 4}"],
          ["print *shapes[0].area", "{int (const struct shape *)}"],
          [`until ${lineOf("the call")}`, "created = total"],
          ["print lengths[1]", "= 42"],
          ["step", "total (list=, count=3, copy=...)"],
          ["print copy.layer", "= 9"],
          ["break square", `line ${lineOf("in square") - 1}`],
          ["continue", "square (side=3)"],
          [
            "backtrace",
            `#1  area (shape=) at shapes.c:${lineOf("in area")}\n#2  total (list=, count=3, copy=...) at shapes.c:${lineOf("in the loop")}\n#3  main`,
          ],
          ["set var side = 6", ""],
          ["finish", "= 36"],
          ["delete", ""],
          [`break ${lineOf("in the block")} if i == 2`, ""],
          ["continue", "puts(part)"],
          ["print part[0]", "50 '2'"],
          ["info locals", "part = 26\ni = 2\nsum = 73\ncalls = 1"],
          ["print scale", "1.5"],
          ["print (int)BLUE", "= -1"],
          ["whatis created", "long"],
          ["ptype Shape", "unsigned int layer : 4;"],
        ];
        expectInOrder(
          await debug(
            made,
            session.map(([command]) => command),
            { cpu },
          ),
          session.map(([, shown]) => shown),
        );
      },
    );

    test.each(CPUS)(
      "a crash in optimised code on %s shows inlined calls and live variables",
      async (cpu) => {
        const made = build(`build -O2 -g --target ${cpu}-linux shapes.c`);
        const commands = [
          "break area",
          "continue",
          "print shape->sides",
          "delete",
          "continue",
          "backtrace",
          "frame function total",
          "print i",
          "print count",
          "print sum",
        ];
        expectInOrder(await debug(made, commands, { cpu, args: ["large"] }), [
          "{3, 4}",
          "SIGABRT",
          `square (side=`,
          `at shapes.c:${lineOf("in square")}`,
          `at shapes.c:${lineOf("in area")}`,
          `at shapes.c:${lineOf("in the loop")}`,
          `at shapes.c:${lineOf("the call")}`,
          "= 2\n",
          "= 3\n",
          "= 20\n",
        ]);
        expect(made.run("llvm-dwarfdump-19", ["--verify", "program"]).stdout).toContain(
          "No errors",
        );
      },
    );

    test("unoptimised code stops at each jump and at the closing brace", async () => {
      const source = `int sign(int n) {
        for (int i = 0; ; i++) {
          if (i == 0)
            continue;
          break;
        }
        if (n > 0)
          goto positive;
        return -1;
      positive:
        return 1;
      }
      int main(void) { return sign(1) + sign(-1); }`;
      const made = build("cc -g jumps.c", { "jumps.c": source });
      const breaks = [4, 5, 8, 9, 12].map((line) => `break ${line}`);
      const shown = await debug(made, ["list sign", ...breaks, ...Array(8).fill("continue")]);
      const stops = [...shown.matchAll(/^Breakpoint \d, sign .*:(\d+)$/gm)].map(([, line]) => line);
      expect(stops.join(" ")).toBe("4 5 8 12 4 5 9 12");
    });

    test("it changes no optimised code", () => {
      const { quern } = project({ "shapes.c": SOURCE });
      const code = (flags) =>
        quern(`cc -O2 -S -o - shapes.c${flags}`)
          .stdout.split("\n")
          .filter((line) => /^\t[a-z]/.test(line))
          .map((line) => line.replace(/\.L\w+/g, "L"));
      expect(code(" -g")).toEqual(code(""));
    });

    test("GNU's assembler and linker take it, and gdb finds a thread's variable", async () => {
      const made = build("cc -g -S shapes.c");
      expect(made.run("gcc", ["-x", "assembler", "program", "-o", "linked"])).toMatchObject({
        status: 0,
        stderr: "",
      });
      made.run("mv", ["linked", "program"]);
      expectInOrder(
        await debug(made, ["break area", "continue", "print depth", "print shape->name"]),
        ["= 7", '"box"'],
      );
    });

    test("valgrind names the line of a fault", () => {
      const { run } = build("cc -O1 -g -w shapes.c", {
        "shapes.c": SOURCE.replace("? 99", "? 5").replace("argc + 2 - (argc > 1)", "3"),
      });
      const { stderr } = run("valgrind", ["-q", "./program", "a", "b"]);
      expect(stderr).toMatch(
        new RegExp(`Invalid read.*\n.* main \\(shapes.c:${lineOf("the overrun")}\\)`),
      );
    });

    test("a prefix map keeps the folder out, also by way of preprocessed text", () => {
      const { quern, folder, path, run } = project({ "shapes.c": SOURCE, "elsewhere/empty": "" });
      const map = `-ffile-prefix-map=${folder}=/build`;
      quern(["cc", "-g", "-c", map, path("shapes.c")]);
      expect(readFileSync(path("shapes.o"), "latin1")).not.toContain(folder);
      quern("cc -g -E shapes.c -o elsewhere/text.i");
      quern(["cc", "-g", "-c", map, "text.i"], { cwd: path("elsewhere") });
      for (const object of ["shapes.o", "elsewhere/text.o"])
        expect(run("addr2line", ["-e", object, "0"]).stdout).toMatch(/^\/build\/shapes\.c:\d+/);
    });

    test("a script has its functions and lines", async () => {
      const script = `function check(n: number): number {
  if (n > 2) console.log(n);
  return n;
}
class Walker {
  walk(n: number): number {
    return n === 0 ? check(process.argv.length + 2) + 1 : this.walk(n - 1) + 1;
  }
}
console.log(new Walker().walk(1));
`;
      for (const level of ["-O0", "-O2"]) {
        const made = build(`build ${level} -g app.ts`, { "app.ts": script });
        const shown = await debug(made, ["break app.ts:2", "continue", "backtrace"]);
        expectInOrder(shown, ["#0  check () at app.ts:2", "walk () at app.ts:7", "app.ts:10"]);
      }
    });
  },
);
