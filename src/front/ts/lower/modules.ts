/** What modules add to lowering: their bodies, namespaces, `import()` and `import.meta`. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Constant, Reference as StaticCell } from "../image/cells.ts";
import { managedSignature } from "../managed.ts";
import { namespaceEntries } from "../modules/link.ts";
import { isMissing, Unit } from "../modules/unit.ts";
import { Goal } from "../parse.ts";
import { NEW_TARGET, THIS } from "../scopes/model.ts";
import { readWrapped, supplyWrapper } from "./commonjs.ts";
import { Context, type ProgramContext } from "./context.ts";
import { declareOutside } from "./declarations.ts";
import { lowerExpression } from "./expressions.ts";
import { lowerBody } from "./statements.ts";
import { enterScope, globalObject, readVariable, supply } from "./variables.ts";

export function lowerUnitBody(context: Context): void {
  const { unit } = context;
  const { code, goal } = unit;
  enterScope(context, code.parameters);
  supply(context, NEW_TARGET, () => context.undefined());
  supply(context, THIS, () => {
    if (goal === Goal.Module) return context.undefined();
    return goal === Goal.Script ? globalObject(context) : readWrapped(context, unit, "exports");
  });
  supplyWrapper(context);
  enterScope(context, code.body);
  declareOutside(context, false);
  if (code.node.type === "Program") lowerBody(context, code.node.body);
  context.control.return(context.undefined());
}

function cached<Key>(cells: Map<Key, StaticCell>, key: Key, make: () => StaticCell): StaticCell {
  const cell = cells.get(key) ?? make();
  cells.set(key, cell);
  return cell;
}

/** The exports' names, and a function that reads the one at an index, for inference to see. */
function exportsOf(program: ProgramContext, unit: Unit): StaticCell {
  return cached(program.namespaces, unit, () => {
    const { image } = program;
    const entries = namespaceEntries(unit);
    const read = program.declareFunction("exports", unit);
    program.pending.push(() => {
      const builder = program.startBody(read, managedSignature([Type.I64], Type.Ref, true));
      const context = new Context(program, unit, unit.code, builder);
      const wanted = builder.fn.parameter(ENTRY, 0);
      for (const [index, [name, binding]] of entries.entries()) {
        context.when(builder.withConstant(Op.Eq, wanted, index), () => {
          const value = readVariable(context, binding);
          builder.returnNormally(
            context.emit(Dynamic.CheckInitialized, value, context.constant(name)),
          );
          builder.continueUnreachable();
        });
      }
      builder.unreachable();
    });
    const names = image.list(entries.map(([name]) => name));
    return image.cell("ModuleExports", { names, read, namespace: undefined });
  });
}

export function namespaceOf(context: Context, unit: Unit): Value {
  return context.runtime("namespaceOf", context.builder.tagged(exportsOf(context.program, unit)));
}

/** The runtime's record of a module, in a program whose modules do not simply run in a row. */
export function recordOf(program: ProgramContext, unit: Unit): StaticCell {
  return cached(program.records, unit, () => program.image.box(undefined, "module"));
}

export function lowerImportCall(context: Context, node: t.ImportExpression): Value {
  const { builder, program } = context;
  const specifier = lowerExpression(context, node.source);
  const options = node.options ? lowerExpression(context, node.options) : context.undefined();
  const targets = [...context.unit.dynamicImports].map(([name, target]) => {
    const fields: Record<string, Constant> =
      target instanceof Unit
        ? { record: recordOf(program, target), exports: exportsOf(program, target), failure: "" }
        : { record: undefined, exports: undefined, failure: target.message };
    return builder.image.cell("ImportTarget", { ...fields, name, isMissing: isMissing(target) });
  });
  const known = builder.tagged(builder.image.list(targets));
  return context.at(node).runtime("importModule", known, specifier, options);
}

export function lowerImportMeta(context: Context): Value {
  const { builder, program, unit } = context;
  const cache = cached(program.importMetas, unit, () =>
    builder.image.box(undefined, "import.meta"),
  );
  return context.runtime("importMeta", builder.tagged(cache), context.constant(unit.location));
}
