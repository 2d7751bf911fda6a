// Damages bytecode in seeded ways, and takes whatever is still accepted through all that reads it.

import { readContainer, seal } from "../../src/bytecode/container.ts";
import { listBytecode } from "../../src/bytecode/listing.ts";
import { readModules } from "../../src/bytecode/program.ts";
import { linkImage, UNPLACED } from "../../src/vm/image.ts";
import { Machine } from "../../src/vm/machine.ts";
import { WASI_IMPORTS } from "../../src/vm/wasi/wasi.ts";

/** Changes, drops or repeats a few bytes. */
export function mutate(file, seed, mendsChecksum) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
  const bytes = [...file];
  for (let left = 1 + below(4) / 3; left >= 1; left--) {
    const at = below(bytes.length);
    const kind = below(10);
    if (kind < 4) bytes[at] ^= 1 << below(8);
    else if (kind < 7) bytes[at] = (bytes[at] + (kind === 4 ? 255 : kind - 4)) & 0xff;
    else if (kind < 9) bytes[at] ^= 1 + below(255);
    else bytes.splice(at, below(2) * 3, below(256));
  }
  const mutant = Uint8Array.from(bytes);
  if (mendsChecksum) seal(mutant);
  return mutant;
}

/** Lists and links it, and gives every function code of each kind, but runs none. */
export function exercise(file, platform) {
  const units = readModules(readContainer(file));
  listBytecode(file, { showsSections: true, showsSymbols: true, showsCode: true });
  const image = linkImage({ units }, platform);
  const imports = { [WASI_IMPORTS]: new Proxy({}, { get: () => () => 0 }) };
  const machine = new Machine(image, platform, { units, imports, verifies: true });
  const slots = image.bodySlots.flatMap((each) => [...each]).filter((slot) => slot !== UNPLACED);
  const placements = () =>
    slots.map((slot) => {
      const target = machine.functionAt(slot);
      return { unit: target.unit, fn: target.body(), slot };
    });
  for (const placement of placements()) machine.interpret(placement);
  machine.compile(placements(), 0);
  machine.compile(placements(), 2);
}
