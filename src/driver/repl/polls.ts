/**
 * Lets Ctrl-C stop C code. Each function and each turn of a loop counts down, and now and then asks
 * the host. The C library's own code has no such polls, so it is never left half way.
 */
import { Graph } from "../../ir/analysis/graph.ts";
import { Builder } from "../../ir/builder.ts";
import { Func } from "../../ir/function.ts";
import { ENTRY } from "../../ir/ids.ts";
import { Attribute, GlobalKind, type Module } from "../../ir/module.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { scalarSignature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";

export const POLL_IMPORT = { module: "repl", name: "poll" };
const COUNTDOWN = "__quern_polls";
const POLLS_BETWEEN_CHECKS = 20_000;

/** What the first entry must hold. */
export const POLL_SUPPORT = `int ${COUNTDOWN};`;

const SIGNATURE = scalarSignature([], Type.Void);

export function insertPolls(module: Module): void {
  const bodies = module.globals.flatMap(({ body }) => body ?? []);
  const poll = definePoll(module);
  for (const fn of bodies) {
    const graph = new Graph(fn);
    const builder = new Builder(fn);
    for (const block of graph.blocks()) {
      if (block !== ENTRY && !graph.order().headsCycle(block)) continue;
      builder.at(fn.firstInstruction(block)).call(fn.globalAddress(poll), SIGNATURE, []);
    }
  }
}

function definePoll(module: Module): number {
  const host = module.declare("repl.poll", GlobalKind.Function);
  Object.assign(host, { importModule: POLL_IMPORT.module, importName: POLL_IMPORT.name });
  const poll = module.declareUnique("poll", GlobalKind.Function);
  poll.attributes |= Attribute.AlwaysInline;
  const fn = new Func(module.target, poll.id, SIGNATURE);
  poll.body = fn;
  const builder = new Builder(fn);
  const countdown = fn.globalAddress(module.declare(COUNTDOWN, GlobalKind.Data).id);
  const left = builder.withConstant(Op.Sub, builder.load(Type.I32, countdown), 1);
  builder.store(countdown, left);
  const [check, done] = [fn.addBlock(), fn.addBlock()];
  builder.branch(builder.withConstant(Op.SLt, left, 0), check, done, BranchHint.Unlikely);
  builder.atEnd(check).store(countdown, fn.integer(Type.I32, POLLS_BETWEEN_CHECKS));
  builder.call(fn.globalAddress(host.id), SIGNATURE, []);
  builder.jump(done);
  builder.atEnd(done).return();
  return poll.id;
}
