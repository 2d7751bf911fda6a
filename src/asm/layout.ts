/**
 * Gives every label its offset. Branches are settled by each code buffer; data whose size is an
 * expression (`.uleb128 b - a`, `.org`) is settled by laying out again until nothing changes.
 */
import { Binding, SectionType, SymbolType, Visibility } from "../object/elf.ts";
import { QuernError } from "../source/error.ts";
import {
  type Assembly,
  type Branch,
  type Gap,
  GapKind,
  MAX_CONTENTS,
  MAX_SPACE,
} from "./assembly.ts";
import { offsetOfSymbol } from "./evaluate.ts";
import { lebSize } from "./integers.ts";
import type { AsmSection } from "./sections.ts";
import type { AsmSymbol } from "./symbols.ts";

const MAX_ROUNDS = 100;

/** `afterEachRound` may define symbols that depend on offsets. */
export function layOut(assembly: Assembly, afterEachRound: () => void): void {
  const outward = assembly.branches.filter((branch) => !bindBranch(assembly, branch));
  assembly.outwardBranches = outward;
  for (let round = 1; ; round++) {
    layOutSections(assembly);
    afterEachRound();
    assembly.evaluator.noteLayout();
    let changed: Gap | undefined;
    for (const gap of assembly.gaps) if (resize(assembly, gap)) changed = gap;
    if (changed === undefined) break;
    if (round === MAX_ROUNDS) {
      assembly.reject(changed.reference, "the size of this data depends on itself");
      return;
    }
  }
  for (const gap of assembly.gaps) if (gap.isAtFault) rejectGap(assembly, gap);
}

export function layOutSections(assembly: Assembly): void {
  let total = 0;
  for (const section of assembly.sections.all) {
    layOutSection(section);
    if (section.type !== SectionType.NoBits) total += section.size + section.alignment;
    if (total > MAX_CONTENTS) {
      throw new QuernError(`section '${section.name}' takes the output past its limit of 1 GiB`);
    }
  }
}

function layOutSection(section: AsmSection): void {
  section.size = 0;
  for (const { code } of section.orderedSubsections()) {
    code.origin = section.size;
    section.size += code.layOut();
    section.alignment = Math.max(section.alignment, code.alignment);
  }
}

/** Returns false if the target is beyond the code buffer's reach. */
function bindBranch(assembly: Assembly, branch: Branch): boolean {
  const { evaluator, references } = assembly;
  const code = branch.subsection.code;
  const value = evaluator.evaluate(references[branch.reference]);
  const label = value?.plus;
  const addend = Number(value?.constant);
  const isNear =
    label?.subsection === branch.subsection &&
    label.type !== SymbolType.Indirect &&
    value?.minus === undefined &&
    Math.abs(addend) < MAX_CONTENTS &&
    !isReplaceable(evaluator.evaluateAsTarget(references[branch.reference])?.plus ?? label, branch);
  if (isNear) code.bindLike(branch.label, label.label, addend);
  else code.bindOutside(branch.label);
  return isNear;
}

/** Whether the linker or the loader may send the branch to some other definition. */
function isReplaceable(target: AsmSymbol, branch: Branch): boolean {
  if (target.type === SymbolType.Indirect || target.binding === Binding.Weak) return true;
  return !target.isLocal && target.visibility === Visibility.Default && branch.isPreemptible;
}

/** The size that a gap should have now; negative or undefined if its expression is at fault. */
function wantedSize(assembly: Assembly, gap: Gap): number | undefined {
  const expression = assembly.references[gap.reference];
  if (gap.kind === GapKind.Origin) {
    const value = assembly.evaluator.evaluate(expression);
    if (value === undefined || value.minus !== undefined) return undefined;
    const { constant, plus } = value;
    if (plus !== undefined && plus.subsection?.section !== gap.subsection.section) return undefined;
    const base = plus === undefined ? 0 : offsetOfSymbol(plus);
    return base + Number(constant) - gap.subsection.offsetOf(gap.start);
  }
  const value = assembly.evaluator.knownValue(expression);
  if (value === undefined) return undefined;
  if (gap.kind === GapKind.Space) return Number(value);
  gap.value = value;
  // A LEB128 number can be padded, and one that never shrinks cannot make layout oscillate.
  return Math.max(gap.size, lebSize(value, gap.kind === GapKind.SignedLeb));
}

function resize(assembly: Assembly, gap: Gap): boolean {
  const wanted = wantedSize(assembly, gap);
  const size = Math.min(Math.max(wanted ?? 0, 0), MAX_SPACE);
  gap.isAtFault = size !== wanted;
  if (size === gap.size) return false;
  gap.size = size;
  gap.subsection.code.resizeGap(gap.number, size);
  return true;
}

function rejectGap(assembly: Assembly, gap: Gap): void {
  const size = wantedSize(assembly, gap);
  let message = "this size is negative or too large";
  if (size === undefined) message = "the value must be a constant, or a distance within a section";
  else if (gap.kind === GapKind.Origin && size < 0) message = "the location cannot move backwards";
  assembly.reject(gap.reference, message);
}
