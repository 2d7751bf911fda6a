/** The runtime of scripts as the VM has it: linked whole when the package is built. */
import { readRequiredFile } from "../../../host/host.ts";
import { decodeImage, type Image } from "../../../vm/image.ts";
import type { Platform } from "../../../vm/platform.ts";
import { MANIFEST_FILES, Manifest } from "../manifest.ts";

export const IMAGE_FILE = "scripts.image";
/** A table with the address or slot of each of the runtime's globals, or zero if it has none. */
export const DIRECTORY = "js.directory";
/** The runtime's symbols for the host's functions start with this and a dot. */
export const HOST_MODULE = "host";

/** One serves any number of machines. */
export class LinkedRuntime {
  readonly manifest: Manifest;
  readonly image: Image;

  constructor(readonly platform: Platform) {
    const read = (name: string): Uint8Array =>
      readRequiredFile(platform.host, `${platform.runtimeFolder}/${name}`);
    this.manifest = new Manifest(read(MANIFEST_FILES.gc));
    this.image = decodeImage(read(IMAGE_FILE));
  }
}
