/** An ordered map as a B-tree, with a million insertions, lookups and range scans. */
import { Random } from "./random.ts";

const MOST_KEYS = 31;

class BTreeNode<Key, Item> {
  constructor(
    readonly keys: Key[] = [],
    readonly items: Item[] = [],
    /** Empty in a leaf. */
    readonly children: BTreeNode<Key, Item>[] = [],
  ) {}

  get isLeaf(): boolean {
    return this.children.length === 0;
  }

  /** Splits a full child around its middle key, which moves up here. */
  splitChild(index: number): void {
    const child = this.children[index];
    const half = (MOST_KEYS + 1) / 2;
    const sibling = new BTreeNode(
      child.keys.splice(half),
      child.items.splice(half),
      child.children.splice(half),
    );
    this.keys.splice(index, 0, child.keys.pop() as Key);
    this.items.splice(index, 0, child.items.pop() as Item);
    this.children.splice(index + 1, 0, sibling);
  }
}

class BTree<Key, Item> {
  size = 0;
  private root = new BTreeNode<Key, Item>();

  constructor(private readonly compare: (one: Key, other: Key) => number) {}

  get(key: Key): Item | undefined {
    for (let node = this.root; ; ) {
      const index = this.position(node, key);
      if (this.holds(node, index, key)) return node.items[index];
      if (node.isLeaf) return undefined;
      node = node.children[index];
    }
  }

  set(key: Key, item: Item): void {
    if (this.root.keys.length === MOST_KEYS) {
      this.root = new BTreeNode<Key, Item>([], [], [this.root]);
      this.root.splitChild(0);
    }
    for (let node = this.root; ; ) {
      const index = this.position(node, key);
      if (this.holds(node, index, key)) {
        node.items[index] = item;
        return;
      }
      if (node.isLeaf) {
        node.keys.splice(index, 0, key);
        node.items.splice(index, 0, item);
        this.size++;
        return;
      }
      if (node.children[index].keys.length === MOST_KEYS) node.splitChild(index);
      else node = node.children[index];
    }
  }

  /** Visits the entries from `low` up to `high`, in order. */
  forRange(low: Key, high: Key, visit: (key: Key, item: Item) => void, node = this.root): void {
    for (let index = this.position(node, low); ; index++) {
      if (!node.isLeaf) this.forRange(low, high, visit, node.children[index]);
      if (index === node.keys.length || this.compare(node.keys[index], high) >= 0) return;
      visit(node.keys[index], node.items[index]);
    }
  }

  /** Of the first key that is not below this one. */
  private position({ keys }: BTreeNode<Key, Item>, key: Key): number {
    let low = 0;
    let high = keys.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.compare(keys[middle], key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private holds({ keys }: BTreeNode<Key, Item>, index: number, key: Key): boolean {
    return index < keys.length && this.compare(keys[index], key) === 0;
  }
}

const random = new Random(11);
const tree = new BTree<number, number>((one, other) => one - other);
for (let count = 0; count < 1_000_000; count++) tree.set(random.below(4_000_000), count);

let hits = 0;
for (let count = 0; count < 2_000_000; count++) {
  if (tree.get(random.below(4_000_000)) !== undefined) hits++;
}

let total = 0;
for (let count = 0; count < 20_000; count++) {
  const low = random.below(4_000_000);
  tree.forRange(low, low + 2000, (key, item) => {
    total = (total + key + item) % 1_000_000_007;
  });
}
console.log(`${tree.size} keys, ${hits} hits, checksum ${total}`);
