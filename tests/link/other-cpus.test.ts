// clang's objects for AArch64 and RISC-V, linked against Debian's glibc for them and run under qemu.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { enterFolder, link, program, run, tryQuern, USER_OUTPUT } from "./workspace.ts";

for (const cpu of ["aarch64", "riscv64"]) {
  const clang = `clang-19 --target=${cpu}-linux-gnu -w`;
  const qemu = `qemu-${cpu} -L /usr/${cpu}-linux-gnu`;

  describeWith(["clang-19", "ld.lld-19", `qemu-${cpu}`], `linking for ${cpu}`, () => {
    test.each([
      ["-O2 -g -fPIE", "-pie"],
      ["-O0 -fPIC", "-pie -Wl,-z,now"],
      ["-O2 -fno-pie", "-no-pie"],
      ["-O2 -fPIC -ffunction-sections", "-static -Wl,--gc-sections"],
    ])("an executable compiled with %s and linked with %s", (compileFlags, linkFlags) => {
      enterFolder({ "a.c": program("everyday.c") });
      run(`${clang} -c ${compileFlags} a.c`);
      link(`${clang} a.o ${linkFlags} -lm -o a`);
      expect(run(`${qemu} ./a`)).toBe(program("everyday.txt"));
    });

    test.each([
      ["-fPIC", "-pie"],
      ["-fno-pie", "-no-pie"],
    ])("a shared library and its user compiled with %s", (compileFlags, linkFlags) => {
      // This glibc has no indirect functions on RISC-V.
      const library = program("library.c").replace(
        /^(.*\(void\)) __attribute__\(\(ifunc.*/gm,
        (line, head) => (cpu === "riscv64" ? `${head} { return choose()(); }` : line),
      );
      enterFolder({ "library.c": library, "user.c": program("user.c") });
      run(`${clang} -c -fPIC library.c`);
      run(`${clang} -c -O2 ${compileFlags} user.c`);
      link(`${clang} library.o -shared -o libown.so`);
      link(`${clang} user.o ${linkFlags} -L. -lown -o user`);
      expect(run(`${qemu} ./user`)).toBe(USER_OUTPUT);
    });

    test("an object for another CPU is refused, by name", () => {
      enterFolder();
      writeFileSync("a.c", "int a;");
      run(`${clang} -c a.c`);
      expect(tryQuern("ld -m elf_x86_64 a.o").errors).toMatch(/^a\.o: is for .*, not x86-64/);
    });
  });
}
