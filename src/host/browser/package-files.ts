/** The package's own files, each pack fetched when it is first read. Only a worker may wait like this. */
import { unzlibSync } from "fflate/browser";
import { QuernError } from "../../source/error.ts";
import { baseNameOf, directoryOf, normalisePath } from "../../source/path.ts";
import { decodeText } from "../../source/text.ts";
import type { FileStatus, FolderEntry, FolderReader } from "../host.ts";
import { PACK_INDEX, PACKS_FOLDER, type PackIndex } from "../packs.ts";

declare class XMLHttpRequest {
  responseType: string;
  readonly status: number;
  readonly response: ArrayBuffer;
  open(method: string, url: URL, isAsynchronous: boolean): void;
  send(): void;
}

interface PackedFile {
  readonly pack: string;
  readonly offset: number;
  readonly size: number;
}

interface Contents {
  readonly files: Map<string, PackedFile>;
  readonly folders: Map<string, FolderEntry[]>;
}

export class PackageFiles implements FolderReader {
  readonly packageFolder = "/quern";
  readonly currentFolder = "/program";
  private readonly packs = new Map<string, Uint8Array>();
  private knownContents: Contents | undefined = undefined;

  /** `site` is the address of the folder that `quern explore` serves or writes. */
  constructor(protected readonly site: URL) {}

  readFile(path: string): Uint8Array | undefined {
    const file = this.contents.files.get(normalisePath(path));
    if (file === undefined) return undefined;
    const { pack, offset, size } = file;
    const bytes = this.packs.get(pack) ?? unzlibSync(this.download(`${PACKS_FOLDER}/${pack}`));
    this.packs.set(pack, bytes);
    return bytes.subarray(offset, offset + size);
  }

  status(path: string): FileStatus | undefined {
    const { files, folders } = this.contents;
    const identity = normalisePath(path);
    const size = files.get(identity)?.size;
    const isFolder = folders.has(identity) || identity === "." || identity === this.currentFolder;
    if (size === undefined && !isFolder) return undefined;
    const kind = isFolder ? "directory" : "file";
    return { kind, identity, size: size ?? 0, isExecutable: false, modifiedMilliseconds: 0 };
  }

  listFolder(path: string): FolderEntry[] {
    return [...(this.contents.folders.get(normalisePath(path)) ?? [])];
  }

  realPath(path: string): string {
    return path;
  }

  private get contents(): Contents {
    this.knownContents ??= this.readIndex();
    return this.knownContents;
  }

  private readIndex(): Contents {
    const index: PackIndex = JSON.parse(decodeText(this.download(PACK_INDEX)));
    const files = new Map<string, PackedFile>();
    const folders = new Map<string, FolderEntry[]>([[this.packageFolder, []]]);
    const list = (path: string, kind: FolderEntry["kind"]): void => {
      const folder = directoryOf(path).slice(0, -1);
      if (!folders.has(folder)) {
        folders.set(folder, []);
        list(folder, "directory");
      }
      folders.get(folder)?.push({ name: baseNameOf(path), kind });
    };
    for (const [pack, members] of Object.entries(index)) {
      let offset = 0;
      for (const [name, size] of members) {
        const path = `${this.packageFolder}/${name}`;
        files.set(path, { pack, offset, size });
        list(path, "file");
        offset += size;
      }
    }
    return { files, folders };
  }

  private download(path: string): Uint8Array {
    const url = new URL(path, this.site);
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    try {
      request.send();
    } catch {
      throw new QuernError(`cannot load ${url}: the server does not answer`);
    }
    if (request.status !== 200)
      throw new QuernError(`cannot load ${url}: status ${request.status}`);
    return new Uint8Array(request.response);
  }
}
