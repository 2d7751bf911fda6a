/**
 * Places: a variable, and the steps that lead from it into members, to elements, and through
 * pointers. What is owned forms trees, so two places overlap only if one path starts the other.
 */

export enum RootKind {
  /** A variable or a temporary of the function. */
  Local,
  /** The pointer that a caller lent, whatever the parameter has been set to since. */
  Lender,
  /** All of static storage. */
  Static,
}

export interface Root {
  readonly id: number;
  readonly kind: RootKind;
  readonly name: string;
  /** For a local: the paths of its own pointers, with their steps run together. */
  readonly fields: readonly string[];
}

/** Follows a pointer. An element step comes next, since a pointer may be to an array. */
export const THROUGH = "*";
export const SOME_ELEMENT = "[?]";
export const EVERY_ELEMENT = "[...]";
export const FIRST_ELEMENT = "[0]";

export function elementStep(index: number | bigint | Root): string {
  return typeof index === "object" ? `[${index.name}#${index.id}]` : `[${index}]`;
}

function isElement(step: string): boolean {
  return step.startsWith("[");
}

function mayBeSameStep(first: string, second: string): boolean {
  const isConstant = (step: string): boolean => /^\[-?\d+\]$/.test(step);
  if (first === second) return true;
  return isElement(first) && isElement(second) && !(isConstant(first) && isConstant(second));
}

export function extendKey(key: string, steps: readonly string[]): string {
  return steps.length === 0 ? key : `${key}${steps.join(" ")} `;
}

export class Place {
  constructor(
    readonly root: Root,
    readonly steps: readonly string[] = [],
    /** Starts with the key of each place that leads to this one. */
    readonly key = extendKey(`${root.id} `, steps),
  ) {}

  /** How many pointers the path follows. */
  get depth(): number {
    return this.steps.filter((step) => step === THROUGH).length;
  }

  /** What the pointer here points at. */
  get pointee(): Place {
    return this.followedBy(THROUGH, FIRST_ELEMENT);
  }

  /** It is one of a local's own pointers, by the path that the ledger lists it under while it lives. */
  get isDirect(): boolean {
    return !this.steps.includes(THROUGH) && this.root.fields.includes(this.steps.join(""));
  }

  /** As C would write it. */
  get name(): string {
    const { root, steps } = this;
    let text = root.name;
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index];
      if (step !== THROUGH) text += step.replace(/#\d+/, "");
      else if (steps[index + 1] === FIRST_ELEMENT && text.startsWith("&")) {
        text = text.slice(1);
        index++;
      } else if (steps[index + 1] === FIRST_ELEMENT) {
        const member = steps.at(++index + 1);
        if (member?.startsWith(".")) text += `->${steps[++index].slice(1)}`;
        else text = member === undefined ? `*${text}` : `(*${text})`;
      }
    }
    return root.kind === RootKind.Static ? text.replace(".", "") : text;
  }

  followedBy(...steps: readonly string[]): Place {
    return steps.length === 0
      ? this
      : new Place(this.root, this.steps.concat(steps), extendKey(this.key, steps));
  }

  prefix(length: number): Place {
    return new Place(this.root, this.steps.slice(0, length));
  }

  /** Whether `other` is surely this place, or lies in it or beyond it. */
  leadsTo(other: Place): boolean {
    return other.key.startsWith(this.key);
  }

  /** This place, with its start `from` replaced by `to`. */
  rebased(from: Place, to: Place): Place {
    return to.followedBy(...this.steps.slice(from.steps.length));
  }

  /** Another element of the array that this is an element of, `step` further on. */
  displaced(step: string): Place {
    const last = this.steps.at(-1) ?? "";
    if (step === FIRST_ELEMENT || !isElement(last)) return this;
    return this.prefix(-1).followedBy(last === FIRST_ELEMENT ? step : SOME_ELEMENT);
  }

  /** Whether the two paths may agree for as long as both go on. */
  mayAgreeWith({ root, steps }: Place): boolean {
    return (
      root === this.root &&
      steps.every((step, at) => mayBeSameStep(step, this.steps.at(at) ?? step))
    );
  }

  /** The longest path that may start both. */
  commonStart({ steps }: Place): Place {
    const common: string[] = [];
    for (const [index, step] of this.steps.entries()) {
      const other = steps.at(index);
      if (other === undefined || (step !== other && !(isElement(step) && isElement(other)))) break;
      common.push(step === other ? step : SOME_ELEMENT);
    }
    return new Place(this.root, common);
  }
}
