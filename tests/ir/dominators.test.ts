import fc from "fast-check";
import { expect, test } from "vitest";
import { Graph } from "../../src/ir/analysis/graph.ts";
import { Func } from "../../src/ir/function.ts";
import { scalarSignature } from "../../src/ir/signature.ts";
import { X86_64_LINUX } from "../../src/ir/target.ts";
import { Type } from "../../src/ir/types.ts";

function graphOf(successors) {
  const fn = new Func(X86_64_LINUX, 0, scalarSignature([], Type.Void));
  while (fn.blockCount < successors.length) fn.addBlock();
  for (const [block, targets] of successors.entries()) {
    for (const target of targets) fn.addEdge(block, target, []);
  }
  return new Graph(fn);
}

function reachableWithout(successors, removed) {
  const reached = new Set(removed === 0 ? [] : [0]);
  for (const block of reached) {
    for (const target of successors[block]) if (target !== removed) reached.add(target);
  }
  return reached;
}

test("a block dominates exactly those that cannot be reached without it", () => {
  const targets = fc.array(fc.integer({ min: 1, max: 13 }), { minLength: 1, maxLength: 3 });
  const property = fc.property(
    fc.array(targets, { minLength: 14, maxLength: 14 }),
    (successors) => {
      const graph = graphOf(successors);
      for (const above of graph.blocks()) {
        const reached = reachableWithout(successors, above);
        const dominated = graph
          .blocks()
          .filter((below) => graph.dominators().dominates(above, below));
        expect(dominated).toEqual(graph.blocks().filter((below) => !reached.has(below)));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("loops nest, and a cycle with two entries is not one", () => {
  const loops = graphOf([[1], [2], [2, 3], [1, 4], [5, 6], [6], [5]]).loops();
  expect([0, 1, 2, 3, 4, 5, 6].map((block) => loops.depth(block))).toEqual([0, 1, 2, 1, 0, 0, 0]);
});

test("a very long chain of blocks needs no deep recursion", () => {
  const count = 200_000;
  const graph = graphOf(Array.from({ length: count }, (_, block) => [(block % (count - 1)) + 1]));
  expect(graph.dominators().parent(count - 1)).toBe(count - 2);
});
