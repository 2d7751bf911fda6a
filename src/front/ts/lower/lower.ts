/**
 * A user's program, from its files to IR with dynamic operations. `js.main` runs the modules one
 * after another, or with top-level `await` or `import()`, hands them to the runtime's evaluator.
 */
import type { FolderReader } from "../../../host/host.ts";
import { Graph } from "../../../ir/analysis/graph.ts";
import { GlobalKind } from "../../../ir/module.ts";
import { Type } from "../../../ir/types.ts";
import { removeUnreachableBlocks } from "../../../opt/clean-graph.ts";
import type { Diagnostics } from "../../../source/diagnostics.ts";
import type { Image } from "../image/image.ts";
import { type ManagedBuilder, managedSignature } from "../managed.ts";
import { type Entry, type LoadedProgram, type LoadOptions, loadProgram } from "../modules/load.ts";
import { evaluationOrder, type Unit } from "../modules/unit.ts";
import type { ScriptObserver } from "../observer.ts";
import { Goal } from "../parse.ts";
import type { ScriptProgram } from "../program.ts";
import { BEFORE_EVALUATION, Evaluating, expected } from "../scopes/model.ts";
import { Context, ProgramContext } from "./context.ts";
import { makeDeclaredFunctions } from "./declarations.ts";
import { makeClosure } from "./functions.ts";
import { environmentOf } from "./late-code.ts";
import { lowerUnitBody, recordOf } from "./modules.ts";

export interface LowerOptions extends LoadOptions {
  readonly mainName?: string;

  readonly isInterruptible?: boolean;
  readonly observer?: ScriptObserver;
  /** Makes the program divisible, if it has several files and they share nothing but imports. */
  readonly wantsParts?: boolean;
}

/** Entries run in the order given. Throws a `QuernError` at the first fault. */
export function lowerProgram(
  given: readonly Entry[],
  files: FolderReader,
  image: Image,
  diagnostics: Diagnostics,
  options: LowerOptions = {},
): ScriptProgram {
  const loaded = loadProgram(given, files, diagnostics, options);
  return lowerLoaded(loaded, image, diagnostics, options);
}

export function lowerLoaded(
  { analysis, entries, units }: LoadedProgram,
  image: Image,
  diagnostics: Diagnostics,
  { mainName = "js.main", isInterruptible = false, observer, wantsParts, cImports }: LowerOptions,
): ScriptProgram {
  const { module } = image;
  const program = new ProgramContext(
    image,
    analysis,
    units,
    expected(entries.at(-1)),
    isInterruptible,
  );
  program.observer = observer;
  observer?.loaded(units);
  const isDivisible = wantsParts === true && !cImports?.files.size && canBeDivided(units);
  program.isDivisible = isDivisible;
  const firstOwn = module.globals.length;
  const main = module.declare(mainName, GlobalKind.Function);
  const result = program.entry.late === null ? Type.Void : Type.Ref;
  lowerMain(program, entries, program.startBody(main, managedSignature([], result, true)));
  for (const lower of program.pending) lower();
  for (const { body: fn } of [main, ...module.globals.slice(firstOwn)]) {
    if (fn !== null) removeUnreachableBlocks({ fn, graph: new Graph(fn) });
    fn?.releaseSideTables();
  }
  const { sources } = diagnostics;
  const { owners, patterns } = program;
  patterns.keepPropertyTables();
  module.locate = (position) => {
    if (position === 0) return null;
    const { file, line, column } = sources.locate(position);
    return { file, line, column, owner: owners.at(position) };
  };
  const functions = [...program.functions.values()];
  return { module, main, functions, isOpenWorld: false, isDivisible, patterns, observer };
}

function canBeDivided(units: readonly Unit[]): boolean {
  const isSeveral = units.some(({ path }) => path !== units[0].path);
  return isSeveral && units.every(({ goal }) => goal !== Goal.Script);
}

function lowerMain(
  program: ProgramContext,
  entries: readonly Unit[],
  builder: ManagedBuilder,
): void {
  const { units } = program;
  const needsEvaluator = units.some(
    (unit) => unit.hasTopLevelAwait || unit.dynamicImports.size + unit.requires.size > 0,
  );
  for (const unit of units) {
    const isDefined = needsEvaluator && unit.goal !== Goal.Script;
    if (!program.isDivisible)
      prepareUnit(new Context(program, unit, unit.code, builder), isDefined);
    else if (isDefined || unit.code.body.creations?.has(BEFORE_EVALUATION)) {
      callOwnFunction(program, unit, builder, "prepare", (context) => {
        prepareUnit(context, isDefined);
        context.control.return(context.undefined());
      });
    }
  }
  const { entry, analysis } = program;
  const context = new Context(program, entry, entry.code, builder);
  if (entry.late !== null) {
    builder.returnNormally(makeClosure(context, entry.code, ""));
    return;
  }
  if (analysis.evaluating === Evaluating.Both && analysis.global.bindings.size > 0) {
    context.runtime("shareGlobalScope", ...environmentOf(context, analysis.global));
  }
  builder.position = 0;
  for (const unit of needsEvaluator ? entries : evaluationOrder(entries)) {
    if (needsEvaluator && unit.goal !== Goal.Script)
      builder.callRuntime("runModule", [builder.tagged(recordOf(program, unit))]);
    else callOwnFunction(program, unit, builder, "module", lowerUnitBody);
  }
  // Node runs a CommonJS entry outside any job, so the ticks come first.
  if (entry.goal === Goal.CommonJs) builder.callRuntime("finishTurn");
  builder.returnNormally();
}

/** What must be done for a module before any runs. `isDefined` if the runtime's evaluator is to run it. */
function prepareUnit(context: Context, isDefined: boolean): void {
  const { program, unit, builder } = context;
  context.scope = unit.code.body;
  makeDeclaredFunctions(context, BEFORE_EVALUATION);
  if (!isDefined) return;
  const requests = builder.image.list([...unit.requests].map((other) => recordOf(program, other)));
  const body = makeClosure(context, unit.code, "");
  const record = builder.tagged(recordOf(program, unit));
  const isAsync = builder.flag(unit.hasTopLevelAwait);
  context.runtime("defineModule", record, body, builder.tagged(requests), isAsync);
}

/** Calls a new function of a unit's, which `lower` will write. */
function callOwnFunction(
  program: ProgramContext,
  unit: Unit,
  caller: ManagedBuilder,
  name: string,
  lower: (context: Context) => void,
): void {
  const body = program.declareFunction(name, unit);
  const signature = managedSignature([], Type.Ref, true);
  caller.check(caller.callAddress(caller.addressOf(body), signature, [], true).status);
  program.pending.push(() => {
    const builder = program.startBody(body, signature);
    lower(new Context(program, unit, unit.code, builder));
    builder.unreachable();
  });
}
