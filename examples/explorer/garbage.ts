// Most trees die young. Those that are kept for a
// while grow old, and wait for a whole cycle.
interface Tree {
  left: Tree | null;
  right: Tree | null;
}

function grow(depth: number): Tree {
  if (depth === 0) return { left: null, right: null };
  return { left: grow(depth - 1), right: grow(depth - 1) };
}

function count(tree: Tree | null): number {
  return tree === null ? 0 : 1 + count(tree.left) + count(tree.right);
}

const kept: Tree[] = [];
let nodes = 0;
for (let round = 0; round < 1200; round++) {
  const tree = grow(10);
  nodes += count(tree);
  if (round % 3 === 0) kept[round % 100] = tree;
}
console.log(`${nodes} nodes were made`);
