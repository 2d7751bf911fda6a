/**
 * The rules at calls and returns. A function is judged by its declaration alone: it takes its
 * owned arguments, and may release or replace any owner that it can reach from a borrowed one that
 * is not `const`, or from static storage. So nothing else that it is lent may overlap those.
 */
import { Ownership } from "../../front/c/tree/contract.ts";
import { isConst, type Type } from "../../front/c/types/type.ts";
import { Holds, joinRegions, STATIC_LOAN } from "./ledger.ts";
import { Place, RootKind, SOME_ELEMENT } from "./places.ts";
import { declaredHolds, Role, type Rules, type Slot, slotOf } from "./rules.ts";
import { has, isPointer } from "./shapes.ts";

/** A pointer or a struct in a variable or a temporary. `role` matters only for a pointer. */
export type Operand = Slot;

interface Lent {
  readonly argument: Operand;
  readonly pointee: Place;
  readonly holdsOwners: boolean;
  readonly isChanged: boolean;
}

/** Hands an owner or a struct over to other code. */
function handOver(rules: Rules, { place, type }: Operand, deed: string): void {
  if (isPointer(type)) requireFit(rules, { place, type, role: Role.Owner }, deed);
  else rules.admit(place, type);
  rules.requireWhole(place, deed);
  rules.takeEntries(place);
}

function requireFit(rules: Rules, slot: Slot, deed: string): void {
  if (has(slot.type, Ownership.Nullable)) rules.read(slot);
  else rules.follow(slot, deed);
}

function isBorrow({ type, role }: Operand): boolean {
  return isPointer(type) && role === Role.Borrow;
}

/** Each of `args` is a temporary of its parameter's type. */
export function callFunction(
  rules: Rules,
  name: string,
  args: readonly Operand[],
  result: Operand | null,
): void {
  const { ledger, shapes, statics } = rules;
  const deed = `is passed to ${name}`;
  const lent: Lent[] = [];
  for (const argument of args) {
    if (!isBorrow(argument)) {
      handOver(rules, argument, deed);
      continue;
    }
    requireFit(rules, argument, deed);
    if (rules.peek(argument).holds === Holds.Null) continue;
    const { type, place } = argument;
    if (has(type, Ownership.Fills | Ownership.Empties)) rules.follow(argument, deed);
    const holdsOwners =
      shapes.holdsOwners(type.base) ||
      (has(type, Ownership.Fills) && shapes.holdsPointers(type.base));
    const isChanged = holdsOwners && !isConst(type.base);
    if (!isConst(type.base) && shapes.holdsPointers(type.base) && rules.isReadOnly(place.pointee))
      rules.complain(
        "owner-borrow",
        `'${place.name}' is reached through a pointer to const, and ${name} may change it`,
      );
    lent.push({ argument, pointee: ledger.resolve(place.pointee), holdsOwners, isChanged });
  }
  checkOverlaps(rules, name, lent);
  rules.requireWhole(statics, `${name} can reach`);
  for (const { argument, pointee } of lent) {
    const { type } = argument;
    if (has(type, Ownership.Fills)) {
      rules.requireEmpty(pointee, type.base, `when ${name} overwrites it`);
      rules.trust(pointee, type.base);
    }
    if (shapes.holdsPointers(type.base)) rules.requireWhole(pointee.displaced(SOME_ELEMENT), deed);
  }
  const regions = result === null ? [] : regionsOfResult(rules, result.type, lent);
  const cause = rules.because(`${name} may release it here`);
  rules.disturb(statics, cause);
  rules.forgetShared();
  for (const { argument, pointee } of lent) {
    const { type } = argument;
    if (!isConst(type.base) && shapes.holdsPointers(type.base))
      rules.disturb(pointee.displaced(SOME_ELEMENT), cause);
    if (!has(type, Ownership.Empties)) continue;
    for (const field of shapes.owners(type.base)) {
      const slot = slotOf(pointee, field);
      ledger.set({
        ...rules.peek(slot),
        holds: Holds.Nothing,
        cause: rules.because(`${name} empties it here`),
      });
    }
  }
  if (result !== null) receive(rules, result, regions, `it comes from ${name}`);
}

/** A borrowed result points into something that was lent, and that could hold it. */
function regionsOfResult(rules: Rules, { base }: Type, lent: readonly Lent[]): Place[] {
  const { shapes, ledger } = rules;
  const couldHold = ({ argument }: Lent): boolean =>
    !shapes.holdsPointers(base) || shapes.holdsPointers(argument.type.base);
  return joinRegions(
    lent
      .filter(couldHold)
      .flatMap(({ pointee }) => ledger.regionsOf(pointee.displaced(SOME_ELEMENT))),
  );
}

/** A variable gets a value that is just as its type says. */
export function receive(
  rules: Rules,
  operand: Operand,
  regions: readonly Place[],
  source: string,
): void {
  const { place, type } = operand;
  const cause = rules.because(source);
  if (isBorrow(operand)) {
    const loan = { ...STATIC_LOAN, regions, isReadOnly: isConst(type.base) };
    rules.borrow(operand, declaredHolds(type), loan, cause);
    return;
  }
  for (const field of rules.shapes.fields(type))
    rules.write(slotOf(place, field), declaredHolds(field.type), cause);
}

function checkOverlaps(rules: Rules, name: string, lent: readonly Lent[]): void {
  const { ledger } = rules;
  const overlaps = (changed: Place, { pointee, holdsOwners }: Lent): boolean => {
    const seen = pointee.displaced(SOME_ELEMENT);
    return (
      ledger.mayReach(changed, seen, !holdsOwners) ||
      (holdsOwners && ledger.mayReach(seen, changed, false))
    );
  };
  for (const other of lent) {
    const subject = `'${other.argument.place.name}' is passed to ${name}`;
    const changer = lent.find(
      (each) =>
        each !== other && each.isChanged && overlaps(each.pointee.displaced(SOME_ELEMENT), other),
    );
    if (changer !== undefined)
      rules.complain(
        "owner-borrow",
        `${subject}, which may change it through '${changer.argument.place.name}'`,
      );
    else if (overlaps(rules.statics, other))
      rules.complain("owner-borrow", `${subject}, which may also reach it through static storage`);
  }
}

/** A parameter on entry. `lender` stands for the caller's pointer, if it is borrowed. */
export function enterWith(rules: Rules, parameter: Operand, lender: Place): void {
  const { ledger, shapes } = rules;
  const { type } = parameter;
  if (!isBorrow(parameter)) {
    receive(rules, parameter, [], "it is passed in here");
    return;
  }
  const { pointee } = lender;
  const cause = rules.because("it is passed in here");
  rules.borrow(
    parameter,
    declaredHolds(type),
    ledger.lend(pointee, isConst(type.base), true),
    cause,
  );
  if (!has(type, Ownership.Fills)) return;
  for (const field of shapes.fields(type.base))
    ledger.set({ ...rules.peek(slotOf(pointee, field)), holds: Holds.Nothing, cause });
}

/** What a caller lent, as the function returns. */
export function giveBack(rules: Rules, type: Type, lender: Place): void {
  const { pointee } = lender;
  if (rules.ledger.isUnreachable(pointee)) return;
  if (has(type, Ownership.Empties)) {
    rules.requireEmpty(pointee, type.base, "when the function, which EMPTIES it, returns");
    for (const field of rules.shapes.owners(type.base))
      rules.takeEntries(slotOf(pointee, field).place);
  }
  rules.requireWhole(pointee.displaced(SOME_ELEMENT), "the caller gets back");
}

/** The result, once the function's variables are gone. */
export function giveResult(rules: Rules, result: Operand): void {
  const deed = "is returned";
  if (!isBorrow(result)) {
    handOver(rules, result, deed);
    return;
  }
  requireFit(rules, result, deed);
  const { place, type } = result;
  const { regions, isReadOnly } = rules.ledger.loans.get(place.root) ?? STATIC_LOAN;
  if (regions.some(({ root }) => root.kind !== RootKind.Lender))
    rules.complain(
      "owner-borrow",
      `'${place.name}' is returned, but may not point into what the caller lent`,
    );
  else if (isReadOnly && !isConst(type.base) && rules.shapes.holdsPointers(type.base))
    rules.complain(
      "owner-borrow",
      `'${place.name}' is reached through a pointer to const, and is returned without one`,
    );
}

/** A new block. `holds` is what the pointers in it start as, or null if they are taken on trust. */
export function allocate(rules: Rules, result: Slot, holds: Holds | null, name: string): void {
  const cause = rules.because(`it comes from ${name}`);
  const { pointee } = rules.write(result, Holds.Value | Holds.Null, cause).place;
  if (holds === null) return;
  for (const field of rules.shapes.fields(result.type.base))
    rules.ledger.set({ ...rules.peek(slotOf(pointee, field)), holds, cause });
}

/** `owner` is a temporary that the value has moved to. */
export function release(rules: Rules, owner: Slot, name: string): void {
  rules.read(owner);
  rules.requireEmpty(owner.place.pointee, owner.type.base, `when ${name} releases it`);
  rules.takeEntries(owner.place);
}

/** Until its result is tested, `realloc` may or may not have taken the old block. */
export function resize(rules: Rules, old: Slot, result: Slot): void {
  const entry = rules.read(old);
  const cause = rules.because("'realloc' may have moved it here; test the result");
  rules.vacate(old, entry, cause);
  const written = rules.write(
    result,
    Holds.Value | Holds.Null,
    rules.because("it comes from 'realloc'"),
  );
  if (entry.holds === Holds.Null) return;
  rules.ledger.set({ ...entry, holds: entry.holds | Holds.Nothing, cause, resized: null });
  rules.ledger.set({ ...written, resized: { ...entry, resized: null } });
}

export function lenderOf(id: number, name: string): Place {
  return new Place({ id, kind: RootKind.Lender, name, fields: [] });
}
