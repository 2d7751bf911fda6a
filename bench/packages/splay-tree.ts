// Inserts, finds and removes keys in a splay tree.
import { Random } from "../samples.ts";
import Tree from "./node_modules/splaytree/src/index.ts";

const random = new Random(1);
const tree = new Tree<number, number>();
let sum = 0;
for (let round = 0; round < 600_000; round++) {
  tree.add(random.below(20_000), round);
  sum += tree.find(random.below(20_000))?.data ?? 0;
  tree.remove(random.below(20_000));
}
console.log(sum, tree.size);
