/**
 * What a profile says of the objects that the compiler lays out. A guess holds only for a layout that
 * is just as it was seen, and the program that recorded may have been compiled with fewer proofs.
 */
import type { Profile } from "../../../../profile/format.ts";
import type { FieldKey, Thing } from "../../infer/things.ts";

const ACCESS_LABEL = /^(field|add) \d+ ([^{ ]+)\{([^ ]*)\} (\S+)$/;
/** The owner of every literal's layout. */
const LITERAL = "Object";

export class SeenLayouts {
  private readonly slotCounts = new Map<string, number>();
  /** Each is an owner and a key. */
  private readonly taggedFields = new Set<string>();

  constructor(profile: Profile | undefined) {
    const labels = new Set<string>();
    for (const { seen } of profile?.functions.values() ?? [])
      for (const counts of seen.values()) for (const label of counts.keys()) labels.add(label);
    for (const label of labels) {
      const [, way, owner, keys, key] = ACCESS_LABEL.exec(label) ?? [];
      if (owner === undefined) continue;
      if (way === "field") this.taggedFields.add(`${owner === LITERAL ? keys : owner} ${key}`);
      const count =
        (keys === "" ? 0 : keys.split(";")[0].split(",").length) + Number(way === "add");
      this.slotCounts.set(owner, Math.max(this.slotCounts.get(owner) ?? 0, count));
    }
  }

  /** The most slots of their own that a class's instances were seen to use. */
  slotsOf(className: string): number {
    return this.slotCounts.get(className) ?? 0;
  }

  /** Whether a field was seen to hold a tagged word. */
  wasTagged({ plan, layout }: Thing, key: FieldKey): boolean {
    const owner = plan?.maker.script?.name ?? layout?.join(",");
    return this.taggedFields.has(`${owner} ${key}`);
  }
}
