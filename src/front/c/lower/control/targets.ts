/** The blocks that jumps lead to. Each is made when it is first asked for. */
import type { Func } from "../../../../ir/function.ts";
import { type Block, NO_BLOCK } from "../../../../ir/ids.ts";
import { resultTypes } from "../../../../ir/signature.ts";
import { Type } from "../../../../ir/types.ts";
import type { Cleanup, Label } from "../../tree/declarations.ts";

/** Where `break` or `continue` goes. */
export class Exit {
  /** `NO_BLOCK` while nothing goes there. */
  block = NO_BLOCK;
  readonly cleanup: Cleanup | null;

  constructor(cleanup: Cleanup | null) {
    this.cleanup = cleanup;
  }

  target(fn: Func): Block {
    if (this.block === NO_BLOCK) this.block = fn.addBlock();
    return this.block;
  }
}

export class JumpTargets {
  /** Whether a `goto` could make a loop. */
  readonly hasNamedLabels: boolean;
  readonly hasLabels: boolean;
  /** The labels lowered so far that a computed goto may reach. */
  readonly indirect: Label[] = [];
  /** Every computed goto jumps here with its address, so edges stay linear in number. */
  dispatch = NO_BLOCK;
  /** The one block that returns, where returns are to share it. */
  exit = NO_BLOCK;
  private readonly fn: Func;
  private readonly blocks: Block[];

  constructor(fn: Func, labels: readonly Label[]) {
    this.fn = fn;
    this.blocks = new Array<Block>(labels.length).fill(NO_BLOCK);
    this.hasLabels = labels.length > 0;
    this.hasNamedLabels = labels.some((label) => label.name !== "");
  }

  blockOf(label: Label): Block {
    if (this.blocks[label.index] === NO_BLOCK) this.blocks[label.index] = this.fn.addBlock();
    return this.blocks[label.index];
  }

  dispatchBlock(): Block {
    if (this.dispatch === NO_BLOCK) {
      this.dispatch = this.fn.addBlock();
      this.fn.addParameter(this.dispatch, Type.Ptr);
    }
    return this.dispatch;
  }

  exitBlock(): Block {
    const { fn } = this;
    if (this.exit === NO_BLOCK) {
      this.exit = fn.addBlock();
      for (const type of resultTypes(fn.signature)) fn.addParameter(this.exit, type);
    }
    return this.exit;
  }

  computedGotoCount(): number {
    return this.dispatch === NO_BLOCK ? 0 : this.fn.incomingCount(this.dispatch);
  }
}
