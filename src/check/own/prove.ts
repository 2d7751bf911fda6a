/**
 * Proves that annotated code keeps the rules of ownership. Unlike the search for faults in other
 * code, it joins all paths, and runs until nothing changes: what it accepts holds on every path.
 */
import {
  type Global,
  sharesVariables,
  type TranslationUnit,
} from "../../front/c/tree/declarations.ts";
import type { SourceMap } from "../../source/source-map.ts";
import type { Block } from "../flow/graph.ts";
import type { Library } from "../library.ts";
import type { Finding } from "../report/finding.ts";
import { Holds, Ledger } from "./ledger.ts";
import { Lowering, type Step, type Test } from "./lower.ts";
import { Rules, type Violation } from "./rules.ts";
import { AnnotatedUnit } from "./unit.ts";

/** What `<quern/owner.h>` declares. */
const MARKER = "__quern_owner";
/** Loops settle in a few rounds, and a few more for each level of nesting. */
const MOST_ROUNDS = 64;
const ROUNDS_AFTER_MISTAKE = 8;

/** The findings of each function that breaks a rule. */
export function proveOwnership(
  { declarations }: TranslationUnit,
  definitions: readonly Global[],
  sources: SourceMap,
  library: Library,
): Map<Global, Finding[]> {
  const findings = new Map<Global, Finding[]>();
  if (!declarations.some(({ name }) => name === MARKER)) return findings;
  const unit = new AnnotatedUnit(definitions, sources, library);
  for (const global of unit.functions) {
    if (global.definition === null) continue;
    if (sharesVariables(global)) {
      findings.set(global, findingsOf([unfollowed(global)], sources));
      continue;
    }
    const blocks = new Lowering(global, global.definition, unit).lower();
    const violations = settle(blocks, unit) ?? [unsettled(global)];
    if (violations.length > 0) findings.set(global, findingsOf(violations, sources));
  }
  return findings;
}

/** Null if the loops do not settle. */
function settle(blocks: readonly Block<Step, Test>[], unit: AnnotatedUnit): Violation[] | null {
  // What has come back to each loop's head, in any round.
  const returning = new Map<number, Ledger>();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const rules = new Rules(new Ledger(), unit.shapes, unit.statics);
    const arriving = new Map([[0, rules.ledger]]);
    let hasChanged = false;
    for (const block of blocks) {
      const ledger = join(arriving.get(block.index), returning.get(block.index)?.copy());
      arriving.delete(block.index);
      if (ledger === undefined) continue;
      rules.ledger = ledger;
      run(rules, block.steps);
      for (const [{ index }, leaving] of leave(rules, block)) {
        const table = index > block.index ? arriving : returning;
        const before = table.get(index);
        const after = join(before, leaving) ?? leaving;
        table.set(index, after);
        hasChanged ||= table === returning && before?.signature !== after.signature;
      }
    }
    // What a mistake leaves behind may never settle.
    const isRefuted = round >= ROUNDS_AFTER_MISTAKE && rules.violations.length > 0;
    if (!hasChanged || isRefuted) return rules.violations;
  }
  return null;
}

function join(first: Ledger | undefined, second: Ledger | undefined): Ledger | undefined {
  return first === undefined || second === undefined
    ? (first ?? second)
    : Ledger.join(first, second);
}

function run(rules: Rules, steps: readonly Step[]): void {
  for (const step of steps) {
    rules.position = step.position;
    rules.isUnsafe = step.isUnsafe;
    step.run(rules);
  }
}

function leave(
  rules: Rules,
  { test, successors }: Block<Step, Test>,
): [Block<Step, Test>, Ledger][] {
  const { ledger } = rules;
  return successors.flatMap((successor, way): [Block<Step, Test>, Ledger][] => {
    rules.ledger = successors.length > 1 ? ledger.copy() : ledger;
    if (test !== null) {
      rules.position = test.position;
      const isNull = test.isTrueIfNull === (way === 0);
      if (test.slot !== null && !rules.assume(test.slot, isNull ? Holds.Null : Holds.Value))
        return [];
      run(rules, test.after);
    }
    return [[successor, rules.ledger]];
  });
}

function unsettled({ name, position }: Global): Violation {
  const message = `the loops of '${name}' are too involved to be proved`;
  return { rule: "owner-unproved", message, position, cause: null };
}

function unfollowed({ name, position }: Global): Violation {
  const message = `'${name}' shares variables between nested functions, and so cannot be proved`;
  return { rule: "owner-unproved", message, position, cause: null };
}

/** One mistake often breaks several rules at once, so each line gets only its first. */
function findingsOf(violations: readonly Violation[], sources: SourceMap): Finding[] {
  const byLine = new Map<string, Finding>();
  for (const { rule, message, position, cause } of violations) {
    const location = sources.locate(position);
    const path =
      cause === null ? [] : [{ location: sources.locate(cause.position), message: cause.message }];
    const line = `${location.file}:${location.line}:${rule}`;
    if (!byLine.has(line))
      byLine.set(line, { rule, severity: "error", message, location, path, notes: [] });
  }
  return [...byLine.values()];
}
