/**
 * The x86-64 instruction table, which drives the encoder, printer, assembler and decoder.
 *
 * The table is text, and a name's lines are found and parsed when it is first used, so start-up
 * costs nothing. A line reads: name, sizes, operands, encoding, flags.
 *
 * Name      `CC`, `PP` and `OOO` stand for each condition, comparison predicate and FMA order.
 * Sizes     The suffixes that it takes, or `-`. `w` adds the 66 prefix and `q` REX.W; in a list,
 *           `b` clears the opcode's lowest bit.
 * Operands  In AT&T order, or `-`. A register class alone goes in ModRM.reg. After it, `/m` means
 *           ModRM.rm or memory, `/r` ModRM.rm only, `/o` the opcode, `/v` VEX.vvvv, `/i` a last
 *           byte. Classes: `r` of the operand size, `r8` to `r64`, `e` 32 or 64 bits, `x` xmm,
 *           `y` ymm, `X` xmm that widens to ymm, `mm`, `sti`, `sr`, `cr`, `dr`.
 *           `m` is memory, `a` the accumulator, `i` an immediate of the operand size, `s8` one
 *           that is sign-extended, `rel` a branch target. The rest are in `fixedSlot`.
 * Encoding  Bytes as in Intel's manual, and `/n` for a constant in ModRM.reg.
 * Flags     Those of `FormFlag`, and: `nowide`, the first size needs no prefix; `mmx`, there is an
 *           MMX form without the 66; `avx`, there are VEX forms, named with a `v`; `avx3`, the
 *           same with a separate destination.
 */
import { ABSENT, Form, FormFlag, Role, Slot } from "./form.ts";
import { Fit, RegisterClass } from "./operands.ts";
import { GENERAL_TABLE } from "./table-general.ts";
import { VECTOR_TABLE } from "./table-vector.ts";
import { X87_TABLE } from "./table-x87.ts";

const TABLES = [GENERAL_TABLE, VECTOR_TABLE, X87_TABLE];

/** The spellings of each condition, by its number in the opcode. The first is the usual one. */
export const CONDITIONS: readonly string[] =
  "o,no,b c nae,ae nb nc,e z,ne nz,be na,a nbe,s,ns,p pe,np po,l nge,ge nl,le ng,g nle".split(",");

const PREDICATES = (
  "eq eq_oq,lt lt_os,le le_os,unord unord_q,neq neq_uq,nlt nlt_us,nle nle_us,ord ord_q," +
  "eq_uq,nge nge_us,ngt ngt_us,false false_oq,neq_oq,ge ge_os,gt gt_os,true true_uq," +
  "eq_os,lt_oq,le_oq,unord_s,neq_us,nlt_uq,nle_uq,ord_s," +
  "eq_us,nge_uq,ngt_uq,false_os,neq_os,ge_oq,gt_oq,true_us"
).split(",");

/** Names that differ in one part, which selects a number. */
interface Family {
  readonly placeholder: string;
  /** Splits a member's name around that part. */
  readonly pattern: RegExp;
  readonly members: readonly string[];
  /** What each member adds to the opcode; 0 if its number is a last byte instead. */
  readonly opcodeStep: number;
}

const FAMILIES: readonly Family[] = [
  { placeholder: "CC", pattern: /^(j|set|cmov)(\w+)()$/, members: CONDITIONS, opcodeStep: 1 },
  { placeholder: "PP", pattern: /^(cmp)(\w+)([ps][sd])$/, members: PREDICATES, opcodeStep: 0 },
  {
    placeholder: "OOO",
    pattern: /^(vf[a-z]+)(\d+)([ps][sd])$/,
    members: ["132", "213", "231"],
    opcodeStep: 16,
  },
];

const FLAGS = new Map([
  ["wide", FormFlag.Wide],
  ["vex", FormFlag.Vex],
  ["long", FormFlag.Long],
  ["wait", FormFlag.Wait],
  ["alias", FormFlag.Alias],
  ["relax", FormFlag.Relax],
  ["got", FormFlag.Got],
  ["suffixed", FormFlag.Suffixed],
  ["prefix", FormFlag.Prefix],
  ["exchange", FormFlag.Exchange],
]);

const SUFFIXES = "bwlq";
const SIZED_CLASSES = ["r8", "r16", "r32", "r64"];
const ACCUMULATORS = ["al", "ax", "eax", "rax"];

/** Every form that a name can mean, in order of preference. Empty for an unknown name. */
export function formsNamed(name: string): Form[] {
  const stems = SUFFIXES.includes(name.slice(-1)) ? [name.slice(0, -1), name] : [name];
  const keys = name.startsWith("v") ? [...stems.map((stem) => stem.slice(1)), ...stems] : stems;
  const forms: Form[] = [];
  for (const key of keys) {
    const found = linesNamed(key).flatMap((line) => expandLine(line));
    for (const family of FAMILIES) {
      const parts = family.pattern.exec(key);
      if (parts === null) continue;
      for (const line of linesNamed(parts[1] + family.placeholder + parts[3])) {
        found.push(...expandMember(line, family, parts[2]));
      }
    }
    for (const form of found) {
      if (form.name === name || form.name + form.suffix === name) forms.push(form);
    }
  }
  markReversible(forms);
  return forms;
}

/** The whole table. */
export function allForms(): Form[] {
  const forms: Form[] = [];
  for (const line of TABLES.join("").split("\n")) {
    if (line === "") continue;
    const family = FAMILIES.find(({ placeholder }) => line.includes(placeholder));
    if (family === undefined) {
      forms.push(...expandLine(line));
      continue;
    }
    for (const spelling of family.members.join(" ").split(" ")) {
      forms.push(...expandMember(line, family, spelling));
    }
  }
  return forms;
}

function linesNamed(name: string): string[] {
  const start = `\n${name} `;
  const lines: string[] = [];
  for (const table of TABLES) {
    for (let at = table.indexOf(start); at >= 0 && table.startsWith(start, at); ) {
      const end = table.indexOf("\n", at + 1);
      lines.push(table.slice(at + 1, end));
      at = end;
    }
    if (lines.length > 0) break;
  }
  return lines;
}

function markReversible(forms: readonly Form[]): void {
  for (const form of forms) {
    if (!form.has(FormFlag.Vex) || form.rmAt !== 0) continue;
    const mirrors = (other: Form): boolean =>
      other.regAt === 0 &&
      other.slots.length === form.slots.length &&
      other.slots.every((slot, at) => (slot.accepts & form.slots[at].accepts & ~Fit.Memory) !== 0);
    if (forms.some(mirrors)) form.flags |= FormFlag.Reversible;
  }
}

function expandMember(line: string, family: Family, spelling: string): Form[] {
  const number = family.members.findIndex((member) => member.split(" ").includes(spelling));
  if (number < 0) return [];
  const isAlias = family.members[number].split(" ")[0] !== spelling;
  let named = line.replace(family.placeholder, spelling);
  if (family.opcodeStep === 0) named += " " + number.toString(16).padStart(2, "0");
  const forms = expandLine(isAlias ? named + " alias" : named);
  for (const form of forms) form.opcode += number * family.opcodeStep;
  // SSE has only the first eight predicates, in their short spellings.
  const needsVex = family.opcodeStep === 0 && (number >= 8 || isAlias);
  return needsVex ? forms.filter((form) => form.has(FormFlag.Vex)) : forms;
}

function expandLine(line: string): Form[] {
  const [name, sizes, operandText, ...words] = line.trim().split(/ +/);
  const operands = operandText === "-" ? [] : operandText.split(",");
  const forms: Form[] = [];
  const add = (formName: string, formOperands: string[], formWords: string[]): void => {
    for (const suffix of sizes) {
      forms.push(makeForm(formName, sizes, suffix, formOperands, formWords));
    }
  };
  const addBothLengths = (formName: string, formOperands: string[], formWords: string[]): void => {
    add(formName, formOperands, formWords);
    if (!operandText.includes("X")) return;
    const widened = formOperands.map((operand) => operand.replace("X", "y"));
    add(formName, widened, [...formWords, "long"]);
  };
  if (words.includes("vex")) addBothLengths(name, operands, words);
  else add(name, operands, words);
  if (words.includes("mmx")) {
    const narrowed = operands.map((operand) => operand.replace(/^x/i, "mm"));
    add(name, narrowed, words.slice(1));
  }
  if (words.includes("avx")) addBothLengths("v" + name, operands, [...words, "vex"]);
  if (words.includes("avx3")) addBothLengths("v" + name, withVvvv(operands), [...words, "vex"]);
  return forms;
}

/** Splits the operand that SSE both reads and writes in two. VEX.vvvv takes the new one. */
function withVvvv(operands: readonly string[]): string[] {
  const last = operands[operands.length - 1];
  const extra = last[0] + "/v";
  return last.endsWith("/r") ? [...operands, extra] : [...operands.slice(0, -1), extra, last];
}

function makeForm(
  name: string,
  sizes: string,
  suffix: string,
  operands: readonly string[],
  words: readonly string[],
): Form {
  const sizeLog = SUFFIXES.indexOf(suffix);
  const slots = operands.map((operand) => makeSlot(operand.replace("*", ""), sizeLog));
  const form = new Form(name, sizeLog < 0 ? "" : suffix, sizeLog < 0 ? 0 : 1 << sizeLog, slots);
  const bytes: number[] = [];
  for (const word of words) {
    if (word[0] === "/") form.extension = Number(word[1]);
    else if (word.length === 2) bytes.push(Number.parseInt(word, 16));
    else form.flags |= FLAGS.get(word) ?? 0;
  }
  setOpcode(form, bytes);
  const isFirstSize = suffix === sizes[0];
  if (suffix === "b" && sizes.length > 1) form.opcode &= ~1;
  if (!(isFirstSize && words.includes("nowide"))) {
    if (suffix === "w") form.flags |= FormFlag.Word;
    if (suffix === "q") form.flags |= FormFlag.Wide;
  }
  if (isFirstSize && words.includes("bare")) form.flags |= FormFlag.Bare;
  if (operands[0]?.startsWith("*")) form.flags |= FormFlag.Indirect;
  operands.forEach((operand, at) => {
    if (/^(a$|r$|r\/)/.test(operand)) form.sizedOperands |= 1 << at;
  });
  return form.complete();
}

function setOpcode(form: Form, bytes: readonly number[]): void {
  let at = 0;
  if (bytes.length > 1 && [0x66, 0xf2, 0xf3].includes(bytes[0])) form.prefix = bytes[at++];
  if (bytes[at] === 0x0f) {
    at++;
    form.map = bytes[at] === 0x38 ? 2 : bytes[at] === 0x3a ? 3 : 1;
    if (form.map > 1) at++;
  }
  form.opcode = bytes[at];
  form.fixedByte = bytes[at + 1] ?? ABSENT;
}

function makeSlot(operand: string, sizeLog: number): Slot {
  const fixed = fixedSlot(operand === "a" ? ACCUMULATORS[sizeLog] : operand, sizeLog);
  if (fixed !== undefined) return fixed;
  const [className, place] = operand.split("/");
  const [accepts, registers] = registerClass(
    className === "r" ? SIZED_CLASSES[sizeLog] : className,
  );
  switch (place) {
    case "m":
      return new Slot(accepts | Fit.Memory, Role.Rm, registers);
    case "r":
      return new Slot(accepts, Role.Rm, registers);
    case "both":
      return new Slot(accepts, Role.RegAndRm, registers);
    case "o":
      return new Slot(accepts, Role.Opcode, registers);
    case "v":
      return new Slot(accepts, Role.Vvvv, registers);
    case "i":
      return new Slot(accepts, Role.ImmediateRegister, registers, 1);
    default:
      return new Slot(accepts, Role.Reg, registers);
  }
}

function registerClass(name: string): [number, RegisterClass] {
  switch (name) {
    case "r8":
      return [Fit.R8, RegisterClass.Byte];
    case "r16":
      return [Fit.R16, RegisterClass.Word];
    case "r32":
      return [Fit.R32, RegisterClass.Long];
    case "r64":
      return [Fit.R64, RegisterClass.Quad];
    case "e":
      return [Fit.R32 | Fit.R64, RegisterClass.Long];
    case "x":
    case "X":
      return [Fit.Xmm, RegisterClass.Xmm];
    case "y":
      return [Fit.Ymm, RegisterClass.Ymm];
    case "mm":
      return [Fit.Mmx, RegisterClass.Mmx];
    case "sti":
      return [Fit.X87, RegisterClass.X87];
    case "sr":
      return [Fit.Segment, RegisterClass.Segment];
    case "cr":
      return [Fit.Control, RegisterClass.Control];
    case "dr":
      return [Fit.Debug, RegisterClass.Debug];
    default:
      throw new Error(`the instruction table has an unknown operand '${name}'`);
  }
}

function immediateSlot(accepts: Fit, bytes: number): Slot {
  return new Slot(accepts, Role.Immediate, RegisterClass.General, bytes);
}

function fixedSlot(operand: string, sizeLog: number): Slot | undefined {
  switch (operand) {
    case "m":
      return new Slot(Fit.Memory, Role.Rm);
    case "xmemory":
      return new Slot(Fit.XmmIndexed, Role.Rm);
    case "ymemory":
      return new Slot(Fit.YmmIndexed, Role.Rm);
    case "absolute":
      return new Slot(Fit.Memory, Role.Absolute);
    case "(si)":
      return new Slot(Fit.Memory, Role.StringSource);
    case "(di)":
      return new Slot(Fit.Memory, Role.StringDestination);
    case "i":
      return sizeLog === 3
        ? immediateSlot(Fit.Signed32, 4)
        : immediateSlot(Fit.Immediate, 1 << sizeLog);
    case "s8":
      return immediateSlot(Fit.Signed8, 1);
    case "i8":
      return immediateSlot(Fit.Immediate, 1);
    case "i16":
      return immediateSlot(Fit.Immediate, 2);
    case "i64":
      return immediateSlot(Fit.Immediate, 8);
    case "rel":
      return new Slot(Fit.Target, Role.Relative, RegisterClass.General, 4);
    case "rel8":
      return new Slot(Fit.Target, Role.Relative, RegisterClass.General, 1);
    case "1":
      return new Slot(Fit.One, Role.Implied);
    case "al":
      return new Slot(Fit.Al, Role.Implied, RegisterClass.Byte);
    case "ax":
      return new Slot(Fit.Ax, Role.Implied, RegisterClass.Word);
    case "eax":
      return new Slot(Fit.Eax, Role.Implied, RegisterClass.Long);
    case "rax":
      return new Slot(Fit.Rax, Role.Implied, RegisterClass.Quad);
    case "cl":
      return new Slot(Fit.Cl, Role.Implied, RegisterClass.Byte);
    case "dx":
      return new Slot(Fit.Dx, Role.Implied, RegisterClass.Word);
    case "xmm0":
      return new Slot(Fit.Xmm0, Role.Implied, RegisterClass.Xmm);
    case "st":
      return new Slot(Fit.St0, Role.Implied, RegisterClass.X87);
    case "fs":
      return new Slot(Fit.Fs, Role.Implied, RegisterClass.Segment);
    case "gs":
      return new Slot(Fit.Gs, Role.Implied, RegisterClass.Segment);
    default:
      return undefined;
  }
}
