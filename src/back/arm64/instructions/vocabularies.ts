/** The operands that are written as words: conditions, barriers, prefetches, system registers. */
import type { Vocabulary } from "./operands.ts";

/** In the order of their codes. Flipping the lowest bit of a code negates it. */
export const CONDITIONS = "eq ne cs cc mi pl vs vc hi ls ge lt gt le al nv";

/** Each with its op0, op1, CRn, CRm and op2, a hexadecimal digit apiece. */
const SYSTEM_REGISTERS = `
  nzcv 33420  daif 33421  fpcr 33440  fpsr 33441  tpidr_el0 33d02  tpidrro_el0 33d03
  ctr_el0 33001  dczid_el0 33007  cntfrq_el0 33e00  cntpct_el0 33e01  cntvct_el0 33e02
  cntp_tval_el0 33e20  cntp_ctl_el0 33e21  cntp_cval_el0 33e22
  cntv_tval_el0 33e30  cntv_ctl_el0 33e31  cntv_cval_el0 33e32  cntkctl_el1 30e10
  pmcr_el0 339c0  pmcntenset_el0 339c1  pmccntr_el0 339d0  pmuserenr_el0 339e0
  midr_el1 30000  mpidr_el1 30005  revidr_el1 30006  id_aa64pfr0_el1 30040  id_aa64pfr1_el1 30041
  id_aa64dfr0_el1 30050  id_aa64isar0_el1 30060  id_aa64isar1_el1 30061  id_aa64mmfr0_el1 30070
  id_aa64mmfr1_el1 30071  ccsidr_el1 31000  clidr_el1 31001  csselr_el1 32000  mdscr_el1 20022
  sctlr_el1 30100  cpacr_el1 30102  ttbr0_el1 30200  ttbr1_el1 30201  tcr_el1 30202
  spsr_el1 30400  elr_el1 30401  sp_el0 30410  spsel 30420  currentel 30422  esr_el1 30520
  far_el1 30600  par_el1 30740  mair_el1 30a20  vbar_el1 30c00  contextidr_el1 30d01
  tpidr_el1 30d04  sctlr_el2 34100  hcr_el2 34110  cptr_el2 34112  spsr_el2 34400  elr_el2 34401
  sp_el1 34410  esr_el2 34520  far_el2 34600  vbar_el2 34c00  tpidr_el2 34d02  cntvoff_el2 34e03
  cnthctl_el2 34e10  sctlr_el3 36100  scr_el3 36110  spsr_el3 36400  elr_el3 36401  vbar_el3 36c00`;

/** Words that stand for their positions; `-` is a gap and `a/b` has two spellings. */
function listed(text: string): Vocabulary {
  const spellings = text.split(" ").map((entry) => (entry === "-" ? [] : entry.split("/")));
  const values = new Map(spellings.flatMap((words, value) => words.map((word) => [word, value])));
  return { valueFor: (word) => values.get(word), wordFor: (value) => spellings[value]?.[0] };
}

export function conditions(): Vocabulary {
  return listed(CONDITIONS.replace("cs cc", "cs/hs cc/lo"));
}

export function barriers(): Vocabulary {
  return listed("- oshld oshst osh - nshld nshst nsh - ishld ishst ish - ld st sy");
}

export function prefetches(): Vocabulary {
  const policies = "*l1keep *l1strm *l2keep *l2strm *l3keep *l3strm - -";
  return listed(["pld", "pli", "pst"].map((kind) => policies.replaceAll("*", kind)).join(" "));
}

export function controlRegisters(): Vocabulary {
  return listed(Array.from({ length: 16 }, (_, number) => `c${number}`).join(" "));
}

function packSystemRegister([op0, op1, crn, crm, op2]: readonly number[]): number {
  return ((op0 - 2) << 14) | (op1 << 11) | (crn << 7) | (crm << 3) | op2;
}

/** Any register can be written by its numbers, as `s3_3_c13_c0_2`. */
export function systemRegisters(): Vocabulary {
  const values = new Map<string, number>();
  const words = new Map<number, string>();
  for (const [, word, digits] of SYSTEM_REGISTERS.matchAll(/(\w+) (\w+)/g)) {
    const value = packSystemRegister([...digits].map((digit) => Number.parseInt(digit, 16)));
    values.set(word, value);
    words.set(value, word);
  }
  return {
    valueFor(word: string): number | undefined {
      const parts = /^s([23])_([0-7])_c(\d|1[0-5])_c(\d|1[0-5])_([0-7])$/.exec(word);
      return parts === null ? values.get(word) : packSystemRegister(parts.slice(1).map(Number));
    },
    wordFor: (value) =>
      words.get(value) ??
      `s${2 + (value >> 14)}_${(value >> 11) & 7}_c${(value >> 7) & 15}_c${(value >> 3) & 15}_${value & 7}`,
  };
}
