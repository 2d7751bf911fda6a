/** The entry point of `dist/checked.cjs`, which only a checked build loads. */
import { addChecks } from "./driver/checked/instrument.ts";
import { parseModule } from "./ir/text/parse.ts";
import { Check } from "./opt/checked/checks.ts";
import { instrument } from "./opt/checked/instrument.ts";

export { addChecks };

const TYPICAL = `
function @sum (ptr, i32) -> (i32) {
b0(%0: ptr, %1: i32):
  %2: i32 = load %0
  %3: i32 = add %2, %1 !nsw
  store %0, %3
  %4: i32 = ne %3, i32 0
  branch %4 -> b1, b2
b1:
  %5: i32 = call @sum (%0, %3) as (ptr, i32) -> (i32)
  return (%5)
b2:
  return (%3)
}`;

/** Checks a typical function, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const request = { checks: Check.All, exemptions: new Map(), library: new Map() };
  instrument(parseModule(TYPICAL), request, { level: 2 });
}
