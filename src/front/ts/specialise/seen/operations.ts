/** Picks the short cuts that a profile suggests for a dynamic operation. */
import { Dynamic } from "../../../../ir/dynamic.ts";
import type { Value } from "../../../../ir/ids.ts";
import { Kind, mayBe } from "../../infer/value-type.ts";
import { staticKeyOf } from "../fields.ts";
import { emitOperation } from "../operations.ts";
import type { Site } from "../site.ts";
import { emitSeenCall, emitSeenConstruction } from "./calls.ts";
import { emitSeenElement } from "./elements.ts";
import { emitSeenOperator, emitSeenTest, wantsKinds } from "./kinds.ts";
import { emitSeenReceiver } from "./properties.ts";

/**
 * Undefined if there are none. Named properties and global variables are not among these: their
 * ordinary code turns to the profile once it finds that it can prove nothing.
 */
export function emitSeenOperation(site: Site, isCallee: boolean): Value | undefined {
  const { operation, operands, seen } = site;
  if (seen.length === 0) return undefined;
  const general = (): Value => emitOperation({ ...site, seen: [], isWarm: false }, isCallee);
  if (wantsKinds(site))
    return (operation <= Dynamic.ToNumeric ? emitSeenOperator : emitSeenTest)(site, general);
  switch (operation) {
    case Dynamic.Get:
    case Dynamic.Set:
    case Dynamic.SetSloppy:
      return staticKeyOf(site) === undefined ? emitSeenElement(site, general) : undefined;
    case Dynamic.SloppyThis:
      return mayBe(operands[0].type, ~Kind.Foreign) ? emitSeenReceiver(site) : undefined;
    case Dynamic.Call:
    case Dynamic.TailCall:
      return emitSeenCall(site, general);
    case Dynamic.Construct:
    case Dynamic.ConstructWithList:
      return emitSeenConstruction(site, general);
    default:
      return undefined;
  }
}
