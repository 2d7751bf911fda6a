/** `using` and `await using`: the scope that holds one disposes of its values on every way out. */
import type * as t from "@babel/types";
import type { Value } from "../../../ir/ids.ts";
import type { Context } from "./context.ts";
import { awaitValue } from "./suspension.ts";

function kindOf(node: t.Node | null | undefined): string {
  return node?.type === "VariableDeclaration" ? node.kind : "";
}

/** Notes the value of a declaration, if that is a `using`. */
export function noteDisposable(context: Context, node: t.VariableDeclaration, value: Value): void {
  if (!node.kind.endsWith("using")) return;
  const isAsync = context.builder.flag(node.kind === "await using");
  context.at(node).runtime("addDisposable", context.disposals, value, isAsync);
}

/** Lowers a scope's code, where `declarations` are what it holds directly. */
export function withDisposal(
  context: Context,
  declarations: readonly (t.Node | null | undefined)[],
  lower: () => void,
): void {
  if (!declarations.some((node) => kindOf(node).endsWith("using"))) {
    lower();
    return;
  }
  const { builder, control, fn } = context;
  const outer = context.disposals;
  const disposals = context.runtime("makeDisposals");
  context.disposals = disposals;
  const noteFailure = (exception: Value): void => {
    context.runtime("noteDisposalFailure", disposals, exception);
  };
  const dispose = (): void => {
    if (declarations.some((node) => kindOf(node) === "await using")) {
      const head = fn.addBlock();
      const done = fn.addBlock();
      context.fallInto(head);
      const pending = context.runtime("disposeUntilAwait", disposals);
      context.leaveIf(context.isAbsent(pending), done);
      control.tryCatch(() => awaitValue(context, pending), noteFailure);
      builder.jump(head);
      builder.atEnd(done);
    }
    context.runtime("finishDisposal", disposals);
  };
  control.tryFinally(() => control.tryCatch(lower, noteFailure), dispose);
  context.disposals = outer;
}
