/** Allocation: many short-lived binary trees beside a long-lived one. */
interface Tree {
  readonly left: Tree | null;
  readonly right: Tree | null;
}

function grow(depth: number): Tree {
  return depth === 0
    ? { left: null, right: null }
    : { left: grow(depth - 1), right: grow(depth - 1) };
}

function count({ left, right }: Tree): number {
  return left === null || right === null ? 1 : 1 + count(left) + count(right);
}

const DEEPEST = 18;
const lasting = grow(DEEPEST);
for (let depth = 4; depth <= DEEPEST; depth += 4) {
  const trees = 2 ** (DEEPEST - depth + 5);
  let nodes = 0;
  for (let index = 0; index < trees; index++) nodes += count(grow(depth));
  console.log(`${trees} trees of depth ${depth}: ${nodes} nodes`);
}
console.log(count(lasting));
