/** Lowers the first values of variables and compound literals in annotated code. */
import type { Initializer } from "../../front/c/tree/declarations.ts";
import { ExprKind } from "../../front/c/tree/expressions.ts";
import { describe } from "../flow/describe.ts";
import type { Operand } from "./call-rules.ts";
import { Holds } from "./ledger.ts";
import type { Lowering } from "./lower.ts";
import { declaredHolds, type Slot, slotOf } from "./rules.ts";
import { isPointer } from "./shapes.ts";

/** Starts the life of a variable or a compound literal. */
export function begin(
  lowering: Lowering,
  variable: Operand,
  initializer: Initializer | null,
  position: number,
): void {
  const { place, type } = variable;
  const { shapes } = lowering.unit;
  const fields = shapes.fields(type);
  const slots = isPointer(type) ? [variable] : fields.map((field) => slotOf(place, field));
  const slotsByOffset = new Map(fields.map(({ offset }, index) => [offset, slots[index]]));
  const cause = {
    position,
    message: initializer?.zeroFill ? "it is left null here" : "it is declared here",
  };
  const fill = (holdsOf: (slot: Slot) => number): void =>
    lowering.add(position, (rules) => {
      for (const slot of slots) rules.write(slot, holdsOf(slot), cause);
    });
  lowering.add(position, (rules) => rules.reindex(place.root));
  fill(() => (initializer?.zeroFill ? Holds.Null : Holds.Nothing));
  for (const { offset, value } of initializer?.entries ?? []) {
    const parts = shapes.fields(value.type);
    if (parts.length === 0) lowering.evaluate(value);
    else if (value.kind === ExprKind.Global && value.global.name === "") {
      // The constants of a large initializer.
      const addresses = new Set(
        value.global.data?.relocations.map((relocation) => relocation.offset),
      );
      fill((slot) =>
        addresses.has(fields[slots.indexOf(slot)].offset) ? declaredHolds(slot.type) : Holds.Null,
      );
    } else {
      const targets = parts.map((part) => slotsByOffset.get(offset + part.offset));
      const held = lowering.temporary(
        isPointer(value.type) ? (targets[0]?.type ?? value.type) : value.type,
        describe(value),
      );
      lowering.into(held, value);
      for (const [index, part] of parts.entries()) {
        const target = targets[index];
        const source = isPointer(value.type) ? held : slotOf(held.place, part);
        if (target === undefined)
          lowering.refuse(value.position, "a pointer in a union or a long array is not tracked");
        else lowering.add(value.position, (rules) => rules.transfer(target, source));
      }
    }
  }
}
