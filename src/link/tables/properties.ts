// The note that lets the system give a program a shadow stack, which every object must allow.
// Checks of indirect branches are never claimed: the entries of the PLT are not marked for them.

import { SectionType } from "../../object/elf.ts";
import {
  claimedFeatures,
  FlowProtection,
  featureNote,
  PROPERTY_SECTION,
} from "../../object/properties.ts";
import type { Context } from "../context.ts";
import { addFixedTable } from "./table.ts";

export function addPropertyNote(context: Context): void {
  const allowsShadowStack = context.objects.every((file) =>
    file.sections.some(
      ({ name, data }) =>
        name === PROPERTY_SECTION && (claimedFeatures(data) & FlowProtection.Returns) !== 0,
    ),
  );
  if (allowsShadowStack && context.objects.length > 0)
    addFixedTable(
      context,
      PROPERTY_SECTION,
      SectionType.Note,
      8,
      featureNote(FlowProtection.Returns),
    );
}
