/**
 * One name space with nested scopes. The visible binding of each name sits in an array, so a
 * look-up is one read; leaving a scope puts back what its bindings hid.
 */
import type { NameId } from "../lex/names.ts";

export interface Binding<Value> {
  readonly name: NameId;
  readonly value: Value;
  /** The depth of its scope; file scope is 0. */
  depth: number;
  readonly hidden: Binding<Value> | null;
}

export class Scopes<Value> {
  private readonly visible: (Binding<Value> | null)[];
  /** The bindings of all open scopes, oldest first. */
  readonly open: Binding<Value>[] = [];

  constructor(nameCount: number) {
    this.visible = new Array(nameCount).fill(null);
  }

  find(name: NameId): Value | null {
    const binding = this.visible[name];
    return binding === null ? null : binding.value;
  }

  /** The binding made in the scope at `depth`, which must be the innermost. */
  findAt(name: NameId, depth: number): Value | null {
    const binding = this.visible[name];
    return binding === null || binding.depth !== depth ? null : binding.value;
  }

  bind(name: NameId, value: Value, depth: number): void {
    const binding = { name, value, depth, hidden: this.visible[name] };
    this.visible[name] = binding;
    this.open.push(binding);
  }

  /** The bindings of the innermost scope, which is at `depth`. */
  boundAt(depth: number): Binding<Value>[] {
    let start = this.open.length;
    while (start > 0 && this.open[start - 1].depth === depth) start--;
    return this.open.slice(start);
  }

  /** Puts some of the bindings of file scope outside it, so that their names may be declared again. */
  moveOutside(isMoved: (value: Value) => boolean): void {
    for (const binding of this.open) if (isMoved(binding.value)) binding.depth = -1;
  }

  /** Closes every scope deeper than `depth`. */
  closeTo(depth: number): void {
    const open = this.open;
    while (open.length > 0 && open[open.length - 1].depth > depth) {
      const { name, hidden } = open[open.length - 1];
      this.visible[name] = hidden;
      open.pop();
    }
  }
}
