/** Everything that is worked out about a function before registers are chosen, in one bundle. */

import type { MachineFunction } from "../../machine/function.ts";
import { Coalescer } from "./coalesce.ts";
import { delayIncrements } from "./delay-increments.ts";
import { FlowGraph } from "./flow-graph.ts";
import { Liveness } from "./liveness.ts";
import { Loops } from "./loops.ts";
import { Occupancy } from "./occupancy.ts";
import { Occurrences } from "./occurrences.ts";
import { Values } from "./values.ts";
import { Webs } from "./webs.ts";

export class Analyses {
  readonly graph = new FlowGraph();
  readonly loops = new Loops(this.graph);
  readonly values = new Values(this.graph, this.loops);
  readonly occupancy = new Occupancy();
  readonly occurrences = new Occurrences(this.graph, this.values, this.occupancy);
  readonly liveness = new Liveness(this.graph, this.loops, this.values, this.occurrences);
  readonly coalescer = new Coalescer(this.graph, this.values, this.occurrences, this.liveness);
  readonly webs = new Webs(
    this.graph,
    this.values,
    this.occurrences,
    this.liveness,
    this.coalescer,
  );

  build(fn: MachineFunction): void {
    this.graph.build(fn);
    this.loops.build();
    this.values.build(fn);
    delayIncrements(fn, this.graph, this.values);
    this.occupancy.reset(this.graph.positionCount);
    this.occurrences.build(fn);
    this.occupancy.closeReservations();
    this.liveness.build(fn.registerCount);
    this.coalescer.run(fn);
    this.webs.build(fn);
  }
}
