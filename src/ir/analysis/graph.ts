/** The analyses of one function's control-flow graph, made on demand and kept until it changes. */
import type { Func } from "../function.ts";
import type { Block } from "../ids.ts";
import { Dominators } from "./dominators.ts";
import { Loops } from "./loops.ts";
import { DepthFirstOrder } from "./order.ts";

export class Graph {
  private readonly fn: Func;
  private version = -1;
  private knownOrder: DepthFirstOrder | null = null;
  private knownDominators: Dominators | null = null;
  private knownLoops: Loops | null = null;

  constructor(fn: Func) {
    this.fn = fn;
  }

  order(): DepthFirstOrder {
    if (this.knownOrder === null || this.version !== this.fn.graphVersion) {
      this.version = this.fn.graphVersion;
      this.knownOrder = new DepthFirstOrder(this.fn);
      this.knownDominators = null;
      this.knownLoops = null;
    }
    return this.knownOrder;
  }

  /** The reachable blocks in reverse postorder. */
  blocks(): readonly Block[] {
    return this.order().reversePostorder;
  }

  dominators(): Dominators {
    const order = this.order();
    this.knownDominators ??= new Dominators(this.fn, order);
    return this.knownDominators;
  }

  loops(): Loops {
    const dominators = this.dominators();
    this.knownLoops ??= new Loops(this.fn, this.order(), dominators);
    return this.knownLoops;
  }

  /** As `loops`, with the cycles that have several entries too. */
  cycles(): Loops {
    const loops = this.loops();
    return loops.isComplete ? loops : new Loops(this.fn, this.order(), null);
  }
}
