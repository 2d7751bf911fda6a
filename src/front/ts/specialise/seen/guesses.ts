/**
 * The layouts that a profile or inference foretells, and what the program's code claims of each. The
 * runtime checks the claims before it lets that code see a layout; see runtime/js/profile/guesses.ts.
 */
import type { Constant, PlainCell, Reference, StaticKey } from "../../image/cells.ts";
import type { Image } from "../../image/image.ts";

/** That of a shared shape with no overflow. Those of literals have `Object` for their owner. */
const INSTANCE_NAME = /^(?!Object\{)([^{]+)\{([^;.]*)\}$/;

export interface Claim {
  readonly key: StaticKey;
  /** Members of the runtime's `AccessMode` and `Way`. */
  readonly mode: string;
  readonly way: string;
  /** Undefined if the runtime is to fill it in. */
  readonly place: number | undefined;
  /** The constant or the accessor, if the code takes it to be this very function. */
  readonly value: Reference | undefined;
}

interface Guess {
  readonly number: number;
  readonly cell: PlainCell;
  readonly claims: Map<string, [Claim, Reference]>;
  readonly claimCells: Constant[];
}

export class Guesses {
  private readonly byName = new Map<string, Guess>();

  constructor(private readonly image: Image) {}

  /** What a layout of this name bears once it has been found to fit. */
  numberOf(name: string): number {
    return this.guessFor(name).number;
  }

  cellOf(name: string): Reference {
    return { id: this.guessFor(name).cell.id };
  }

  /** The claim's cell, or undefined if another access has claimed otherwise of the same property. */
  claim(name: string, claim: Claim): Reference | undefined {
    const { image } = this;
    const { claims, claimCells } = this.guessFor(name);
    const { key, mode, way, place, value } = claim;
    const identity = `${mode} ${typeof key === "string" ? `.${key}` : key.id}`;
    const known = claims.get(identity);
    if (known !== undefined) {
      const [other, cell] = known;
      const agrees = other.way === way && other.place === place && other.value?.id === value?.id;
      return agrees ? cell : undefined;
    }
    const cell = image.cell("Claim", {
      key,
      place: place ?? 0,
      namesPlace: place !== undefined,
      mode: image.runtimeNumber(`AccessMode.${mode}`),
      way: image.runtimeNumber(`Way.${way}`),
      value: value ?? 0,
      namesValue: value !== undefined,
    });
    claims.set(identity, [claim, cell]);
    claimCells.push(cell);
    return cell;
  }

  /** Gives the list that the runtime searches. */
  finish(): Reference {
    const mostSlots = this.image.runtimeNumber("MOST_INLINE_SLOTS");
    for (const [name, { claims }] of [...this.byName]) {
      const [, owner, keys] = INSTANCE_NAME.exec(name) ?? [];
      if (owner === undefined) continue;
      const grows = [...claims.values()].some(([{ way }]) => way === "Add");
      const slots = (keys === "" ? 0 : keys.split(",").length) + Number(grows);
      const { fields } = this.guessFor(`${owner}{}`).cell;
      fields.slots = Math.min(Math.max(Number(fields.slots ?? 0), slots), mostSlots);
    }
    return this.image.list([...this.byName.keys()].sort().map((name) => this.guessFor(name).cell));
  }

  private guessFor(name: string): Guess {
    const known = this.byName.get(name);
    if (known !== undefined) return known;
    const { image } = this;
    const number = this.byName.size + 1;
    const claimCells: Constant[] = [];
    const cell = image.cell("Guess", {
      name: image.text(name),
      number,
      claims: image.list(claimCells),
      bearers: undefined,
    });
    const guess = { number, cell, claims: new Map(), claimCells };
    this.byName.set(name, guess);
    return guess;
  }
}
