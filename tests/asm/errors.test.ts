import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeObject } from "../../src/object/write.ts";
import { tryAssembling } from "./support.ts";

const messagesOf = (source, files = {}) => tryAssembling(source, files).messages;

describe("faults are named, with their line", () => {
  test.each([
    ["frobnicate %eax", "the instruction 'frobnicate' is unknown"],
    ["vpternlogd $1, %xmm0, %xmm1, %xmm2", "the instruction 'vpternlogd' is unknown"],
    ["vaddps %zmm0, %zmm1, %zmm2", "the register '%zmm0' is unknown"],
    [".intel_syntax noprefix", "the directive '.intel_syntax' is unknown"],
    [".code32", "the directive '.code32' is unknown"],
    ["movl %rax, %ebx", "'movl' does not take these operands"],
    ["movl (%rax), (%rbx)", "'movl' does not take these operands"],
    ["addq $0x80000000, %rax", "'addq' does not take these operands"],
    ["movb %ah, %sil", "needs a REX prefix"],
    ["movb %ah, (%r8)", "needs a REX prefix"],
    ["movl (%rax,%rsp), %eax", "cannot be the index"],
    ["movl (%rax,%ebx), %eax", "cannot be the index"],
    ["movl (%rax,%rbx,3), %eax", "the scale must be"],
    ["movl 0x80000000(%rax), %eax", "does not fit in 32 signed bits"],
    ["shll $256, %eax", "out of range"],
    ["movl *%eax, %ebx", "takes no '*'"],
    ["movsb (%rax), (%rdi)", "a string instruction"],
    [".long 1 2", "expected the end of the statement"],
    ["call f@NOPE", "unknown relocation operator '@NOPE'"],
    ["movb $a@tpoff, %al", "no relocation of this kind"],
    ["a: a:", "'a' is already defined"],
    ["jmp 1b", "no label '1:' precedes"],
    ["jmp 1f", "the local label '1f' is not defined"],
    ["jmp .Lmissing", "the local label '.Lmissing' is not defined"],
    ["loop 1f; .skip 200; 1:", "does not fit in its field"],
    [".byte 2f - 1f; 1: .skip 300; 2:", "does not fit in its field"],
    [".long a * 2", "'a' can only be added to or subtracted"],
    [".long a + b", "cannot be added to another"],
    [".long a - b", "no relocation can subtract 'b'"],
    [".long 1 / 0", "division by zero"],
    [".long 09", "not a valid number"],
    ["a = b; b = a; .long a", "circular"],
    ['.ascii "open', "no closing quote"],
    ["/* open", "this comment has no end"],
    [".balign 3", "not a power of two"],
    [".long 0; .org 2", "cannot move backwards"],
    ["1: .skip 2f - 1b + 1; 2:", "depends on itself"],
    [".if unknown; .endif", "must be a constant known here"],
    [".if 1", "no .endif follows"],
    [".if 0", "no .endif follows"],
    [".else", "no .if is open"],
    [".macro m", "no .endm follows"],
    [".macro m a:req; .endm; m", "needs a value for 'a'"],
    [".macro m; bogus; .endm; m", "(in the expansion 'bogus"],
    [".popsection", "no .pushsection is open"],
    ['.section a, "q"', "unknown section flag 'q'"],
    [".cfi_offset 6, -16", "no .cfi_startproc is open"],
    [".cfi_startproc", "no .cfi_endproc follows"],
    [".loc 1 1", "no .file has the number 1"],
    ['.include "absent.s"', "cannot find the file 'absent.s'"],
    ['.error "my words"', "my words"],
    ["\0\x01", "expected an instruction, but found the byte 0x0"],
  ])("%j", (line, message) => {
    const [first] = messagesOf(`nop\n${line}\n`);
    expect(first).toMatch(/^a\.s:2: error: /);
    expect(first).toContain(message);
  });

  test("several are reported in one run", () => {
    expect(messagesOf("bad\nnop\nworse %eax\n")).toHaveLength(2);
  });

  test("the preprocessor's line markers are followed", () => {
    const messages = messagesOf('# 40 "real.S"\nnop\nbad\n# 0 "" 2\nbad\n');
    expect(messages.map((message) => message.split(": ")[0])).toEqual(["real.S:41", "a.s:5"]);
  });

  test("data in .bss is refused", () => {
    expect(messagesOf(".bss\n.long 1")[0]).toContain("'.bss' can hold only zeros");
  });

  test.each([
    ["inc (%rax)", "taken as 'incl'"],
    [".byte 256", "256 is cut to 8 bits"],
  ])("%j is a warning", (line, message) => {
    expect(messagesOf(line)).toEqual([expect.stringContaining("warning")]);
    expect(messagesOf(line)[0]).toContain(message);
  });
});

describe("limits", () => {
  test.each([
    [".macro m\nm\nm\n.endm\nm", "nested more than 256 deep"],
    ['.include "self.s"', "nested more than 256 deep"],
    [".rept 1000000000\nnop\n.endr", "at most 64 MiB"],
    [".rept 100000\n.rept 100000\n.endr\n.endr", "at most 64 MiB"],
    [".macro m a\nm \\a\\a\n.endm\nm x", "at most 64 MiB"],
    [".fill 1 << 40, 4, 1", "at most 256 MiB"],
    [".zero 1 << 40", "limit of 1 GiB"],
    [".org 1 << 40", "limit of 1 GiB"],
    [".zero 1 << 60", "too large"],
    [".p2align 40", "the alignment must be from 0 to 28"],
    [`.long ${"(".repeat(5000)}1${")".repeat(5000)}`, "nested too deeply"],
    [`.long a${"+1".repeat(5000)}`, "nested too deeply"],
    [`.long ${"9".repeat(5000)}`, "too long"],
  ])("%#: refused", (source, message) => {
    expect(messagesOf(source, { "self.s": '.include "self.s"' })[0]).toContain(message);
  });
});

test("mutated files give an object or a message, and nothing else", { timeout: 120_000 }, () => {
  const folder = join(import.meta.dirname, "cases");
  const sources = readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"));
  const words = [...new Set(sources.join("").match(/[\w.$%@\\]+|[^\w]/g))];
  const edit = fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom("", "\0", "\xff", ...words));
  const runs = Number(process.env.MUTATIONS ?? 1500);
  fc.assert(
    fc.property(
      fc.constantFrom(...sources),
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      (source, edits) => {
        let text = source;
        for (const [where, length, word] of edits) {
          const at = (where * 7919) % text.length;
          text = text.slice(0, at) + word + text.slice(at + length);
        }
        const { object, messages } = tryAssembling(Buffer.from(text, "latin1"));
        if (object === undefined) expect(messages).not.toEqual([]);
        else expect(writeObject(object).length).toBeGreaterThan(0);
      },
    ),
    { seed: 1, numRuns: runs },
  );
});
