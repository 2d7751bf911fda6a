import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tryAssembling } from "../support.ts";
import { RISCV64, randomNumbers } from "./support.ts";

const messagesFor = (source) => tryAssembling(source, {}, RISCV64).messages;

test.each([
  ["vadd.vv v0, v1, v2", "'vadd.vv' is not a user-mode instruction of RV64GC"],
  ["mret", "'mret' is not a user-mode instruction of RV64GC"],
  ["addi a0, a0, 2048", "'addi' needs a constant from -2048 to 2047 here"],
  ["addi a0, a0, 0x100000000", "'addi' needs a constant from -2048 to 2047 here"],
  ["addi a0, a0, a1", "'addi' needs a constant from -2048 to 2047 here"],
  ["addi a0, a0, later", "'addi' needs a constant from -2048 to 2047 here"],
  ["add a0, a0, -2049", "'add' needs a constant from -2048 to 2047 here"],
  ["add a0, fa0, a1", "'add' needs an integer register here"],
  ["add a0, a1", "'add' needs ',' here"],
  ["ret a0", "'ret' needs no more operands here"],
  ["slliw a0, a0, 32", "'slliw' needs a constant from 0 to 31 here"],
  ["lui a0, -1", "'lui' needs a constant from 0 to 1048575 here"],
  ["ld a0, 4096(sp)", "'ld' needs a constant from -2048 to 2047 here"],
  ["ld a0, symbol(sp)", "'ld' needs a constant from -2048 to 2047 here"],
  ["ld a0, 8", "'ld' needs a register in parentheses here"],
  ["sd a0, symbol", "expected ','"],
  ["lr.w a0, 4(a1)", "'lr.w' needs a register in parentheses here"],
  ["fadd.s fa0, fa0, fa0, up", "'fadd.s' needs a rounding mode here"],
  ["fence wr, r", "'fence' needs some of the letters 'iorw', in that order, here"],
  ["csrr a0, mstatus", "'csrr' needs a user-mode control register"],
  ["c.lw t0, 0(a0)", "'c.lw' needs an integer register from s0 to a5 here"],
  ["c.ld a0, 4(a0)", "'c.ld' needs a multiple of 8 from 0 to 248 here"],
  [".option norvc; c.nop", "'c.nop' is compressed, and compression is turned off"],
  ["li a0, 0x10000000000000000", "does not fit in 64 bits"],
  ["li a0, symbol", "the value must be a constant known here"],
  ["li fa0, 1", "expected an integer register"],
  ["call 16", "the target must be a symbol"],
  ["lui a0, %lo(x)", "'%lo' cannot be used here"],
  ["slli a0, a0, %lo(x)", "'%lo' cannot be used here"],
  ["lui a0, %high(x)", "unknown operator '%high'"],
  ["auipc a0, %pcrel_hi(4)", "'%pcrel_hi' needs a symbol"],
  ["j 1f; .skip 1 << 20; 1:", "the target is over 1 MiB away"],
  ["1: .skip 1 << 20; beqz a0, 1b", "the target is over 1 MiB away"],
  ["j 1f; .byte 0; 1:", "the target is an odd distance away"],
  ["j .Lnowhere", "the local label '.Lnowhere' is not defined"],
  [".option pop", "'.option pop' has no '.option push'"],
  [".option arch, +zba", "the extension 'zba' is not supported"],
  [".option exact", "the option 'exact' is unknown or not supported"],
  ['.attribute arch, "rv64gcv"', "the extension 'v' is not supported"],
  ['.attribute arch, "rv64gc_zvl128b1p0"', "the extension 'zvl128b' is not supported"],
  ['.attribute arch, "rv32gc"', "the architecture 'rv32gc' is not supported"],
  ['.attribute arch, "rv64imac"', "the architecture 'rv64imac' is not supported"],
  [".insn r 0x33, 0, 0, a0, a1, a2", "the directive '.insn' is unknown or not supported"],
])("%s is refused", (line, message) => {
  const messages = messagesFor(`nop\n${line}\n`);
  expect(messages).toEqual([expect.stringContaining(message)]);
  expect(messages[0]).toMatch(/^a\.s:2: error: /);
});

test("damaged input gives an object or messages, never a crash", () => {
  const folder = join(import.meta.dirname, "cases");
  const sources = readdirSync(folder).map((name) => readFileSync(join(folder, name)));
  const random = randomNumbers(2);
  for (let round = 0; round < Number(process.env.MUTATIONS ?? 400); round++) {
    const source = Buffer.from(sources[round % sources.length]);
    for (let count = 1 + random(3); count > 0; count--) {
      source[random(source.length)] = source[random(source.length)];
    }
    const { object, messages } = tryAssembling(source, {}, RISCV64);
    expect(object !== undefined || messages.length > 0).toBe(true);
  }
});
