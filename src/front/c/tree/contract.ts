/** What attributes promise about pointers. Only `quern check` asks for them: they change no code. */

/** The annotations of `<quern/owner.h>`, each of which belongs to one `*`. */
export enum Ownership {
  Owned = 1,
  Borrowed = 2,
  Nullable = 4,
  /** What it points at is empty before a call, and whole after it. */
  Fills = 8,
  /** What it points at is whole before a call, and empty after it. */
  Empties = 16,
}

/** From gcc's `malloc(deallocator, position)`. */
export interface Deallocator {
  readonly name: string;
  /** The argument that it releases, from 0. */
  readonly argument: number;
}

export interface Contract {
  /** The arguments that must not be null, as a bit each; all bits for every pointer. */
  readonly nonNull: number;
  readonly returnsNonNull: boolean;
  /** The functions that may release the result. */
  readonly deallocators: readonly Deallocator[];
  /** A set of `Ownership`s that no `*` has taken yet. */
  readonly ownership: number;
  readonly isUnsafe: boolean;
}

export const NO_CONTRACT: Contract = {
  nonNull: 0,
  returnsNonNull: false,
  deallocators: [],
  ownership: 0,
  isUnsafe: false,
};

/** What two declarations of one function promise together. */
export function combineContracts(first: Contract, second: Contract): Contract {
  if (first === NO_CONTRACT || second === NO_CONTRACT)
    return first === NO_CONTRACT ? second : first;
  return {
    nonNull: first.nonNull | second.nonNull,
    returnsNonNull: first.returnsNonNull || second.returnsNonNull,
    deallocators: [...first.deallocators, ...second.deallocators],
    ownership: first.ownership | second.ownership,
    isUnsafe: first.isUnsafe || second.isUnsafe,
  };
}
