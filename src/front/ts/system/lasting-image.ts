/**
 * An image whose cells keep their names from one build of the runtime to the next. A build that
 * starts with the last one's globals then gives unchanged functions the same IR, number for number.
 */
import { GlobalKind } from "../../../ir/module.ts";
import { Image } from "../image/image.ts";

export class LastingImage extends Image {
  private readonly uses = new Map<string, number>();

  /** A global of data, named by the stem and by how many have had that stem. */
  declareData(stem: string): number {
    const count = this.uses.get(stem) ?? 0;
    this.uses.set(stem, count + 1);
    const global = this.module.declare(count === 0 ? stem : `${stem}.${count}`, GlobalKind.Data);
    global.kind = GlobalKind.Data;
    return global.id;
  }

  protected override declare(stem: string, identity = ""): number {
    const isLossy = !stem.endsWith(identity);
    return this.declareData(isLossy ? `${stem}.${hashText(identity).toString(36)}` : stem);
  }
}

/** FNV-1a, cut to 31 bits. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return hash >>> 1;
}
