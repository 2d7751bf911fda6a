/** What CommonJS adds to lowering: the variables of its wrapper, and calls of `require`. */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { isGivenByDefault, REQUIRED_EXPORT } from "../modules/facades.ts";
import { resolveExport } from "../modules/link.ts";
import { isMissing, type Target, Unit } from "../modules/unit.ts";
import { WRAPPER_NAMES } from "../scopes/functions.ts";
import { Binding } from "../scopes/model.ts";
import type { Context } from "./context.ts";
import { namespaceOf, recordOf } from "./modules.ts";
import { readChecked, readVariable, supply } from "./variables.ts";

/** Undefined if nothing needs the variable to have a value. */
export function readWrapped(context: Context, { companion }: Unit, name: string): Value {
  const binding = companion?.exports.get(name);
  return binding instanceof Binding ? readVariable(context, binding) : context.undefined();
}

export function supplyWrapper(context: Context): void {
  const { unit, finish } = context;
  for (const name of WRAPPER_NAMES) supply(context, name, () => readWrapped(context, unit, name));
  if (unit.companion === null) return;
  context.finish = (value): void => {
    const module = readWrapped(context, unit, "module");
    context.emit(Dynamic.SetSloppy, module, context.constant("loaded"), context.constant(true));
    finish(value);
  };
}

export function lowerRequire(context: Context, target: Target): Value {
  const { builder, program } = context;
  if (!(target instanceof Unit)) {
    context.runtime(
      "throwUnloadable",
      context.constant(target.message),
      builder.flag(isMissing(target)),
    );
    return context.undefined();
  }
  context.runtime("requireModule", builder.tagged(recordOf(program, target)));
  if (target.isCommonJs) {
    return context.emit(
      Dynamic.Get,
      readWrapped(context, target, "module"),
      context.constant("exports"),
    );
  }
  const given = resolveExport(target, isGivenByDefault(target) ? "default" : REQUIRED_EXPORT);
  return given instanceof Binding ? readChecked(context, given) : namespaceOf(context, target);
}
