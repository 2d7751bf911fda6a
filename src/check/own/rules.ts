/**
 * The rules of ownership, as operations on a ledger. An owner's value moves when it is assigned,
 * and leaves nothing behind. A borrow dangles once what it points into has moved, or may have been
 * changed by a call. Memory may be broken for a while, holding nothing or a null that its type
 * does not allow, but only the path that broke it may come near until it is mended.
 *
 * After a complaint each operation goes on as if all had been well, which is also how unsafe code runs.
 */
import { Ownership } from "../../front/c/tree/contract.ts";
import type { Type } from "../../front/c/types/type.ts";
import {
  type Cause,
  type Entry,
  Holds,
  isBroken,
  type Ledger,
  type Loan,
  STATIC_LOAN,
} from "./ledger.ts";
import { elementStep, Place, type Root, RootKind, THROUGH } from "./places.ts";
import { type Field, has, type Shapes } from "./shapes.ts";

export type Rule = "owner-leak" | "owner-moved" | "owner-borrow" | "owner-null" | "owner-unproved";

export interface Violation {
  readonly rule: Rule;
  readonly message: string;
  readonly position: number;
  readonly cause: Cause | null;
}

export enum Role {
  Owner,
  /** A variable whose address is never taken, and that does not own. */
  Borrow,
  /** Any other pointer in memory. It may point only at what lives for ever. */
  Stored,
}

/** A place that holds a pointer. */
export interface Slot {
  readonly place: Place;
  readonly type: Type;
  readonly role: Role;
}

const USABLE = Holds.Value | Holds.Null;

export function slotOf(object: Place, { steps, type }: Field): Slot {
  const role = has(type, Ownership.Owned) ? Role.Owner : Role.Stored;
  return { place: object.followedBy(...steps), type, role };
}

export function declaredHolds(type: Type): number {
  return has(type, Ownership.Nullable) ? USABLE : Holds.Value;
}

function declaredOf({ role, type }: Slot): number {
  return role === Role.Borrow ? Holds.Anything : declaredHolds(type);
}

function subjectOf({ name }: Place): string {
  return name === "" ? "the pointer" : `'${name}'`;
}

export class Rules {
  readonly violations: Violation[] = [];
  /** Of the step being run. */
  position = 0;
  isUnsafe = false;

  constructor(
    public ledger: Ledger,
    readonly shapes: Shapes,
    readonly statics: Place,
  ) {}

  complain(rule: Rule, message: string, cause: Cause | null = null): void {
    if (!this.isUnsafe) this.violations.push({ rule, message, position: this.position, cause });
  }

  because(message: string): Cause {
    return { position: this.position, message };
  }

  /** What a pointer may hold, whether or not it may be read. */
  peek(slot: Slot): Entry {
    const { ledger } = this;
    const place = ledger.resolve(slot.place);
    const declared = declaredOf(slot);
    const isOwner = slot.role === Role.Owner;
    const holds = ledger.holds(place, declared);
    return (
      ledger.entries.get(place.key) ?? {
        place,
        holds,
        declared,
        isOwner,
        cause: null,
        resized: null,
      }
    );
  }

  read(slot: Slot): Entry {
    const entry = this.peek(slot);
    this.checkAliases(entry.place);
    if ((entry.holds & ~USABLE) === 0) return entry;
    this.complainOfBroken({ ...entry, place: slot.place }, "is used");
    const mended = { ...entry, holds: Holds.Value, cause: null };
    this.ledger.set(mended);
    return mended;
  }

  /** The pointer is dereferenced, or must be fit to be. */
  follow(slot: Slot, deed = "is dereferenced"): void {
    const entry = this.read(slot);
    if (entry.holds === Holds.Value) return;
    const verdict = entry.holds === Holds.Null ? "is null" : "may be null";
    this.complain("owner-null", `${subjectOf(slot.place)} ${deed}, but ${verdict}`, entry.cause);
    this.ledger.set({ ...entry, holds: Holds.Value });
  }

  /** Narrows a pointer by a test. Returns false if it cannot be so. */
  assume(slot: Slot, holds: Holds.Value | Holds.Null): boolean {
    const { ledger } = this;
    const entry = this.peek(slot);
    if ((entry.holds & holds) === 0) return false;
    ledger.set({
      ...entry,
      holds,
      resized: null,
      cause: holds === Holds.Null ? this.because("it is found to be null here") : entry.cause,
    });
    const { resized } = entry;
    if (
      resized !== null &&
      ledger.entries.get(resized.place.key)?.holds === (resized.holds | Holds.Nothing)
    ) {
      const cause = this.because("'realloc' has succeeded here");
      ledger.set(holds === Holds.Null ? resized : { ...resized, holds: Holds.Nothing, cause });
    }
    const loan = slot.role === Role.Borrow ? ledger.loans.get(slot.place.root) : undefined;
    if (loan?.mirrors && loan.origin !== null && entry.holds === USABLE) {
      const place = loan.origin.prefix(-2);
      const source = ledger.entries.get(place.key) ?? {
        ...entry,
        place,
        declared: USABLE,
        isOwner: true,
      };
      if (source.holds === USABLE) ledger.set({ ...source, holds });
    }
    return true;
  }

  /** Gives a pointer a value that nothing else has. An owner must have let go of its old one. */
  write(slot: Slot, holds: number, cause: Cause | null = null): Entry {
    const { ledger } = this;
    const old = this.peek(slot);
    if (slot.role === Role.Borrow) this.retire(slot.place.root);
    else {
      this.checkWritable(slot.place);
      this.checkAliases(old.place);
      if (old.isOwner && (old.holds & Holds.Value) !== 0) {
        this.complain(
          "owner-leak",
          `${subjectOf(slot.place)} is overwritten, but may still own a value`,
          old.cause,
        );
      }
      this.forgetFacts(
        (entry) => ledger.mayBeSame(old.place, entry.place) || (!old.isOwner && isShared(entry)),
      );
      this.takeEntries(old.place.followedBy(THROUGH));
      for (const [root, loan] of ledger.loans) {
        if (loan.mirrors && loan.origin !== null && ledger.mayReach(old.place, loan.origin, true))
          ledger.loans.set(root, { ...loan, mirrors: false });
      }
    }
    const entry = { ...old, holds, cause, resized: null };
    ledger.set(entry);
    return entry;
  }

  /** Makes a borrow of a place. */
  lend(borrow: Slot, written: Place, pointee: Type): void {
    const place = this.ledger.resolve(written);
    const isForever =
      place.root.kind === RootKind.Static && place.depth === 0 && !this.shapes.holdsOwners(pointee);
    this.borrow(
      borrow,
      Holds.Value,
      isForever ? STATIC_LOAN : this.ledger.lend(place, this.isReadOnly(written), false),
    );
  }

  borrow(borrow: Slot, holds: number, loan: Loan, cause: Cause | null = null): void {
    const { root } = borrow.place;
    this.write(borrow, holds, cause);
    this.ledger.loans.set(
      root,
      loan.origin?.root === root ? { ...loan, origin: null, mirrors: false } : loan,
    );
  }

  /** Assignment: a move between owners, and otherwise a copy. */
  transfer(target: Slot, source: Slot): void {
    const entry = this.read(source);
    const { holds, cause } = entry;
    if (target.role === Role.Borrow) {
      // The source may have been found by way of the target's old value.
      this.retire(target.place.root);
      this.borrow(target, holds, this.loanFrom(source, entry), cause);
    } else if (target.role === Role.Owner && source.role === Role.Owner) {
      this.move(target, source, entry);
    } else {
      const subject = subjectOf(source.place);
      if (holds !== Holds.Null && target.role === Role.Owner)
        this.complain(
          "owner-borrow",
          `${subject} is only borrowed, and cannot be given to an owner`,
        );
      else if (holds !== Holds.Null && this.loanFrom(source, entry).regions.length > 0)
        this.complain(
          "owner-borrow",
          `${subject} is a borrow, and may not live as long as the memory that it is stored in`,
        );
      if (target.role === Role.Stored && (holds & ~declaredOf(target)) !== 0)
        this.complain(
          "owner-null",
          `${subject} may be null, and is stored in a pointer that is not NULLABLE`,
          cause,
        );
      this.write(
        target,
        target.role === Role.Stored ? holds & declaredOf(target) || Holds.Value : holds,
        cause,
      );
    }
  }

  /** An owner gives up its value, with all that lies beyond it. Gives the entries of those. */
  vacate(slot: Slot, entry: Entry, cause: Cause): Entry[] {
    const { ledger } = this;
    if (entry.holds === Holds.Null) return [];
    this.checkWritable(slot.place);
    const carried = this.takeEntries(entry.place.followedBy(THROUGH));
    this.requireWhole(entry.place.pointee, "is moved");
    this.invalidate(entry.place, cause);
    this.forgetFacts(
      ({ place }) =>
        ledger.mayBeSame(entry.place, place) || ledger.mayReach(entry.place, place, true),
    );
    ledger.set({ ...entry, holds: Holds.Nothing, cause, resized: null });
    return carried;
  }

  /** Code that may release or replace the owners in a place has run. */
  disturb(place: Place, cause: Cause): void {
    this.invalidate(place, cause);
    this.forgetFacts((entry) => this.ledger.mayReach(place, entry.place, false));
  }

  /** Any call may change the pointers that own nothing, since they may be reached in many ways. */
  forgetShared(): void {
    this.forgetFacts(isShared);
  }

  /** Other code is about to see a resolved place, and all beyond it. */
  requireWhole(place: Place, deed: string): void {
    for (const entry of [...this.ledger.entries.values()]) {
      if (!isBroken(entry) || !this.ledger.mayReach(place, entry.place, false)) continue;
      this.complainOfBroken(entry, `is in what ${deed}`);
      this.ledger.reset(entry);
    }
  }

  /** An object is about to vanish or be overwritten, so its owners must have let go. */
  requireEmpty(object: Place, type: Type, fate: string): void {
    if (this.ledger.isUnreachable(this.ledger.resolve(object))) return;
    for (const field of this.shapes.owners(type)) {
      const slot = slotOf(object, field);
      const { holds, cause } = this.peek(slot);
      if ((holds & Holds.Value) === 0) continue;
      const verdict = holds === Holds.Value ? "still owns" : "may still own";
      this.complain("owner-leak", `${subjectOf(slot.place)} ${verdict} a value ${fate}`, cause);
    }
  }

  /** A place was worked out earlier. No pointer on the way to it may have been taken since. */
  requireReachable(place: Place): void {
    for (const [index, step] of place.steps.entries()) {
      if (step !== THROUGH) continue;
      const pointer = place.prefix(index);
      const resolved = this.ledger.resolve(pointer);
      const entry = this.ledger.entries.get(resolved.key);
      this.checkAliases(resolved);
      if (entry === undefined || (entry.holds & ~USABLE) === 0) continue;
      this.complainOfBroken({ ...entry, place: pointer }, "is dereferenced");
      this.ledger.set({ ...entry, holds: Holds.Value });
    }
  }

  /** A variable is named. If a jump has passed its declaration by, its pointers have no value. */
  admit(variable: Place, type: Type): void {
    for (const field of this.shapes.fields(type))
      this.ledger.set(this.peek(slotOf(variable, field)));
  }

  /** What is not tracked is taken to be as its type says. */
  trust(object: Place, type: Type): void {
    for (const field of this.shapes.fields(type))
      this.ledger.reset(this.peek(slotOf(object, field)));
  }

  /** The life of a variable ends. */
  end(variable: Place, type: Type, fate: string): void {
    const { root } = variable;
    this.requireEmpty(variable, type, fate);
    const cause = this.because(
      `the life of ${root.name === "" ? "a temporary" : `'${root.name}'`} ends here`,
    );
    for (const [borrower, { regions }] of this.ledger.loans) {
      if (regions.some((region) => region.root === root)) this.dangle(borrower, cause);
    }
    this.retire(root);
    this.takeEntries(variable);
  }

  /** An integer changes, so paths that have it as an index now lead elsewhere. */
  reindex(index: Root): void {
    const step = elementStep(index);
    this.abandon(({ steps }) => steps.includes(step), `'${index.name}' changes`);
  }

  isReadOnly({ root, steps }: Place): boolean {
    return steps[0] === THROUGH && this.ledger.loans.get(root)?.isReadOnly === true;
  }

  /** Removes the entries at and beyond a place. */
  takeEntries(place: Place): Entry[] {
    const taken = [...this.ledger.entries.values()].filter((entry) => place.leadsTo(entry.place));
    for (const entry of taken) this.ledger.entries.delete(entry.place.key);
    return taken;
  }

  private move(target: Slot, source: Slot, entry: Entry): void {
    const cause = this.because(`${subjectOf(source.place)} is moved here`);
    const carried = this.vacate(source, entry, cause);
    const written = this.write(target, entry.holds, entry.cause);
    this.ledger.set({ ...written, resized: entry.resized });
    for (const each of carried)
      this.ledger.set({ ...each, place: each.place.rebased(entry.place, written.place) });
  }

  private loanFrom(source: Slot, { place, holds }: Entry): Loan {
    const { ledger } = this;
    if (holds === Holds.Null) return STATIC_LOAN;
    if (source.role === Role.Stored)
      return this.shapes.holdsOwners(source.type.base)
        ? { ...STATIC_LOAN, regions: [this.statics] }
        : STATIC_LOAN;
    if (source.role === Role.Owner)
      return ledger.lend(place.pointee, this.isReadOnly(source.place), true);
    const loan = ledger.loans.get(place.root) ?? STATIC_LOAN;
    return loan.origin === null ? { ...loan, origin: place.pointee } : loan;
  }

  private invalidate(place: Place, cause: Cause): void {
    const { ledger } = this;
    const lost = [...ledger.loans.keys()].filter((root) =>
      ledger.mayReach(place, ledger.resolve(new Place(root).pointee), true),
    );
    for (const root of lost) this.dangle(root, cause);
  }

  private dangle(root: Root, cause: Cause): void {
    const entry = this.ledger.entries.get(new Place(root).key);
    if (entry === undefined || (entry.holds & Holds.Value) === 0) return;
    this.retire(root);
    this.ledger.set({ ...entry, holds: Holds.Dangling, cause });
    this.ledger.loans.set(root, STATIC_LOAN);
  }

  /** A borrow stops pointing where it did. */
  private retire(root: Root): void {
    if (!this.ledger.loans.has(root)) return;
    const change =
      root.name === "" ? "the way to it is lost" : `'${root.name}' stops pointing at it`;
    this.abandon((place) => place.root === root && place.steps.length > 0, change);
    this.ledger.loans.delete(root);
  }

  private abandon(isLost: (place: Place) => boolean, change: string): void {
    const { ledger } = this;
    for (const [root, loan] of ledger.loans) {
      if (loan.origin !== null && isLost(loan.origin)) ledger.forgetOrigin(root, loan);
    }
    for (const entry of ledger.entries.values()) {
      if (entry.resized !== null && isLost(entry.resized.place))
        ledger.set({ ...entry, resized: null });
      if (!isLost(entry.place)) continue;
      if (isBroken(entry)) this.complainOfBroken(entry, `is left behind when ${change}`);
      ledger.entries.delete(entry.place.key);
    }
  }

  private forgetFacts(isDoubtful: (entry: Entry) => boolean): void {
    for (const entry of [...this.ledger.entries.values()]) {
      if (entry.declared !== Holds.Anything && !isBroken(entry) && isDoubtful(entry))
        this.ledger.reset(entry);
    }
  }

  private checkWritable(place: Place): void {
    if (!this.isReadOnly(place)) return;
    this.complain(
      "owner-borrow",
      `${subjectOf(place)} is reached through a pointer to const, and cannot be changed`,
    );
  }

  /** Some other path to the same pointer must not have broken it. */
  private checkAliases(place: Place): void {
    for (const entry of [...this.ledger.entries.values()]) {
      if (
        entry.place.key === place.key ||
        !isBroken(entry) ||
        !this.ledger.mayBeSame(place, entry.place)
      )
        continue;
      this.complainOfBroken(entry, `may be the same as ${subjectOf(place)}`);
      this.ledger.reset(entry);
    }
  }

  private complainOfBroken({ place, holds, cause }: Entry, deed: string): void {
    const start = `${subjectOf(place)} ${deed}, but`;
    if ((holds & Holds.Dangling) !== 0) {
      this.complain("owner-borrow", `${start} what it borrows may be gone`, cause);
    } else if ((holds & Holds.Nothing) !== 0) {
      this.complain(
        "owner-moved",
        `${start} ${holds === Holds.Nothing ? "has" : "may have"} no value`,
        cause,
      );
    } else {
      this.complain("owner-null", `${start} may be null, and is not NULLABLE`, cause);
    }
  }
}

function isShared({ isOwner, place }: Entry): boolean {
  return !isOwner && !place.isDirect;
}
