/** The calls that only a module written for imported C makes; see ../foreign/thunks.ts. */
import type * as t from "@babel/types";
import type { Value } from "../../../ir/ids.ts";
import { GlobalKind } from "../../../ir/module.ts";
import { scalarSignature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { finisherOf, PROVED_IN } from "../foreign/thunks.ts";
import { managedSignature } from "../managed.ts";
import type { Context } from "./context.ts";
import { lowerExpression } from "./expressions.ts";

/** Gives nothing for an ordinary call. The others take and give tagged words until specialised. */
export function lowerCallOfC(
  context: Context,
  node: t.CallExpression | t.OptionalCallExpression,
): Value | undefined {
  const name = node.callee.type === "Identifier" ? node.callee.name : "";
  const thunk = context.unit.thunks?.get(name);
  if (thunk === undefined && name !== PROVED_IN) return undefined;
  const { builder } = context;
  const { module, thunks } = builder.image;
  const callee = module.declare(thunk === undefined ? name : `${name}.gate`, GlobalKind.Function);
  const values = node.arguments.map((argument) => lowerExpression(context, argument));
  const signature = scalarSignature(
    values.map(() => Type.Ref),
    Type.Ref,
  );
  const value = builder.call(builder.addressOf(callee), signature, values);
  if (thunk === undefined) return value;
  thunks.set(callee.id, thunk);
  const finisher = builder.addressOf(finisherOf(module, thunk));
  builder.check(builder.call(finisher, managedSignature([], Type.Void, true), []));
  return value;
}
