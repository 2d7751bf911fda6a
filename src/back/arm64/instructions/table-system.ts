/** Hints, barriers, exceptions and system registers. `table.ts` explains the rows. */
import { variant } from "./rows.ts";

/** A row for each keyword, which comes with the bits that it adds to the opcode. */
function keywordRows(line: string, rest: string, keywords: string): string {
  const rows = [...keywords.matchAll(/(\w+) (\w+)/g)].map(
    ([, keyword, bits]) => `x: ${keyword}${rest}\n${variant(line, Number.parseInt(bits, 16))}`,
  );
  return rows.join("\n");
}

export function systemRows(): string {
  return `
x:
  nop d503201f  yield d503203f  wfe d503205f  wfi d503207f  sev d503209f  sevl d50320bf
  xpaclri d50320ff  csdb d503229f  paciasp d503233f  pacibsp d503237f  autiasp d50323bf
  autibsp d50323ff  bti d503241f  clrex d5033f5f  isb d5033fdf  eret d69f03e0  drps d6bf03e0
${keywordRows("bti d503241f", "", "c 40  j 80  jc c0")}
${keywordRows("isb d50330df", "", "sy f00")}
x: <x7@5>
  hint d503201f
x: <barrier>
  dsb d503309f  dmb d50330bf
x: <x4@8>
  clrex d503305f  dsb d503309f  dmb d50330bf  isb d50330df
x: <x16@5>
  svc d4000001  hvc d4000002  smc d4000003  brk d4200000  hlt d4400000
x: <u16@0>
  udf 00000000

x: Xd, <systemRegister>
  mrs d5300000
x: <systemRegister>, Xd
  msr d5100000
${keywordRows("msr d500401f", ", <x4@8>", "daifset 300c0  daifclr 300e0  spsel a0")}
${keywordRows("msr d5100000", ", Xd", "spsel 84200")}
${keywordRows("dc d5087000", ", Xd", "zva 30420  cvac 30a20  cvau 30b20  civac 30e20")}
${keywordRows("dc d5087000", ", Xd", "ivac 620  isw 640  csw a40  cisw e40")}
${keywordRows("ic d5087000", ", Xd", "ivau 30520")}
${keywordRows("ic d508701f", "", "ialluis 100  iallu 500")}
${keywordRows("at d5087800", ", Xd", "s1e1r 0  s1e1w 20  s1e0r 40  s1e0w 60")}
${keywordRows("tlbi d508801f", "", "vmalle1is 300  vmalle1 700  alle2 40700  alle1 40780")}
${keywordRows("tlbi d5088300", ", Xd", "vae1is 20  aside1is 40  vaae1is 60  vale1is a0")}
${keywordRows("tlbi d5088700", ", Xd", "vae1 20  aside1 40  vaae1 60  vale1 a0")}
x: <u3@16>, <crn>, <crm>, <u3@5>
  sys d508001f
x: <u3@16>, <crn>, <crm>, <u3@5>, Xd
  sys d5080000
x: Xd, <u3@16>, <crn>, <crm>, <u3@5>
  sysl d5280000`;
}
