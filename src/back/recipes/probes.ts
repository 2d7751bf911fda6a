/** `-fstack-clash-protection`: the stack pointer never passes a page without touching it. */
import { Type } from "../../ir/types.ts";
import type { Register } from "../machine/registers.ts";
import { PROBE_INTERVAL } from "../options.ts";
import type { RecipeEmitter, SpecialRegisters } from "./emitter.ts";

/** Lowers the stack pointer to `target`. The first step is the odd one, so that the last is exact. */
export function probeDownTo(
  out: RecipeEmitter,
  { stackPointer, zero }: SpecialRegisters,
  target: Register,
  place: Register,
): void {
  const [step, touch] = [out.newLabel(), out.newLabel()];
  out.addOffset(place, stackPointer, 0);
  out.load(Type.I32, zero, place, 0);
  out.subtract(place, target, place);
  out.addOffset(place, place, PROBE_INTERVAL - 1);
  out.alignDown(place, place, PROBE_INTERVAL);
  out.subtract(place, target, place);
  out.jump(touch);
  out.bind(step);
  out.addOffset(place, place, -PROBE_INTERVAL);
  out.bind(touch);
  out.addOffset(stackPointer, place, 0);
  out.load(Type.I32, zero, place, 0);
  out.branchIfDifferent(place, target, step);
}
