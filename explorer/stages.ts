/** The table of views, in the order that a program passes through them. */
import { AssemblyView } from "./views/assembly.ts";
import { GraphView } from "./views/graph.ts";
import { HeapView } from "./views/heap.ts";
import { OutputView } from "./views/output.ts";
import { PassesView } from "./views/passes.ts";
import { PlaygroundView } from "./views/playground.ts";
import { RegistersView } from "./views/registers.ts";
import { SizeView } from "./views/size.ts";
import { StepView } from "./views/step.ts";
import { TablesView } from "./views/tables.ts";
import { TiersView } from "./views/tiers.ts";
import { TokensView } from "./views/tokens.ts";
import { TreeView } from "./views/tree.ts";
import type { Surroundings, View } from "./views/view.ts";

export interface Stage {
  readonly title: string;
  readonly group: string;
  readonly summary: string;
  create(surroundings: Surroundings): View;
}

export const STAGES = {
  tokens: {
    title: "Tokens",
    group: "Front end",
    summary: "The words that the parser reads. In C, macros have been expanded.",
    create: (around) => new TokensView(around),
  },
  tree: {
    title: "Tree",
    group: "Front end",
    summary: "The program's structure, with the type of each expression.",
    create: (around) => new TreeView(around),
  },
  passes: {
    title: "Passes",
    group: "Optimiser",
    summary: "The IR after each pass that changed it.",
    create: (around) => new PassesView(around),
  },
  graph: {
    title: "Graph",
    group: "Optimiser",
    summary: "Blocks, and the ways between them.",
    create: (around) => new GraphView(around),
  },
  playground: {
    title: "Playground",
    group: "Optimiser",
    summary: "Edit the IR, and run one pass at a time.",
    create: (around) => new PlaygroundView(around),
  },
  registers: {
    title: "Registers",
    group: "Back end",
    summary: "Where each value lives, at each instruction.",
    create: (around) => new RegistersView(around),
  },
  assembly: {
    title: "Assembly",
    group: "Back end",
    summary: "The same source, as instructions and bytes for four targets.",
    create: (around) => new AssemblyView(around),
  },
  object: {
    title: "Object",
    group: "Linker",
    summary: "What the compiler hands to the linker.",
    create: (around) => new TablesView(around, { view: "object", scope: "file" }),
  },
  link: {
    title: "Link",
    group: "Linker",
    summary: "Each hole that the linker fills, and where it puts things.",
    create: (around) => new TablesView(around, { view: "link", scope: "program" }),
  },
  size: {
    title: "Size",
    group: "Linker",
    summary: "What every byte of the executable is for.",
    create: (around) => new SizeView(around),
  },
  output: {
    title: "Output",
    group: "Run",
    summary: "The program runs in Quern's VM, inside this page.",
    create: (around) => new OutputView(around),
  },
  tiers: {
    title: "Tiers",
    group: "Run",
    summary: "Functions are interpreted at first, and compiled once they are hot.",
    create: (around) => new TiersView(around),
  },
  heap: {
    title: "Heap",
    group: "Run",
    summary: "The program's memory over time.",
    create: (around) => new HeapView(around),
  },
  step: {
    title: "Step",
    group: "Run",
    summary: "The interpreter, one instruction at a time.",
    create: (around) => new StepView(around),
  },
} satisfies Record<string, Stage>;

export type StageName = keyof typeof STAGES;
