import { expect, test } from "vitest";
import { emulated } from "../support/emulated.ts";
import { describeWith } from "../support/oracles.ts";
import { project } from "../support/quern.ts";

const CPUS = {
  aarch64: { jump: "b", reach: 2 ** 27 },
  riscv64: { jump: "j", reach: 2 ** 20 },
};

for (const [cpu, { jump, reach }] of Object.entries(CPUS)) {
  const { qemu, prefix, target } = emulated(cpu);
  const forward = (from, to) =>
    `.text\n.globl ${from}\n.type ${from}, @function\n${from}: ${jump} ${to}\n`;
  const gap = `.text\n.zero ${reach}\n`;

  describeWith([qemu], `range thunks on ${cpu}`, () => {
    test("calls reach forward, backward and the PLT across too much code", () => {
      const { quern, run } = project({
        "main.c": 'int there(const char *); int main(void) { return there("far") < 0; }',
        "near.s": forward("there", "back") + forward("again", "out"),
        "gap.s": gap,
        "far.s": forward("back", "again") + forward("out", "puts"),
      });
      expect(quern(`cc ${target} main.c near.s gap.s far.s`).stderr).toBe("");
      expect(run(qemu, [...prefix, "a.out"])).toMatchObject({ status: 0, stdout: "far\n" });
    });
  });

  if (cpu !== "riscv64") continue;
  test("a jump to a label that is no function gets no thunk, which would destroy a register", () => {
    const { quern } = project({
      "near.s": forward("_start", "label"),
      "gap.s": gap,
      "far.s": ".globl label\nlabel: ret\n",
    });
    expect(quern(`cc ${target} -nostdlib near.s gap.s far.s`).stderr).toMatch(
      /label.*does not fit/,
    );
  });
}
