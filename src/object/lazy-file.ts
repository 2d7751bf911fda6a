// A link needs only small parts of a library: the symbol tables of a shared one, the index and a few
// members of an archive. So the file's bytes are allocated whole, which costs nothing until they are
// touched, and read only where they are asked for.

export interface RandomAccessFile {
  readonly size: number;
  /** Fills `into` from that offset of the file. */
  read(into: Uint8Array, offset: number): void;
}

const BLOCK_SIZE = 0x10000;

export class LazyFile {
  /** Zero wherever `load` has not been called. */
  readonly bytes: Uint8Array;
  private readonly source: RandomAccessFile | undefined;
  private readonly loadedBlocks: boolean[] = [];

  /** Given bytes, there is nothing left to load. */
  constructor(source: RandomAccessFile | Uint8Array) {
    const isLoaded = source instanceof Uint8Array;
    this.source = isLoaded ? undefined : source;
    // Slicing a plain array is much cheaper than slicing a host's subclass of it.
    this.bytes = isLoaded
      ? new Uint8Array(source.buffer, source.byteOffset, source.length)
      : new Uint8Array(source.size);
    this.load(0, 1);
  }

  /** Reads the part of a range that lies in the file. */
  load(offset: number, size: number): void {
    if (this.source === undefined) return;
    const end = Math.min(offset + size, this.bytes.length);
    for (let block = Math.floor(offset / BLOCK_SIZE); block * BLOCK_SIZE < end; block++) {
      const start = block * BLOCK_SIZE;
      while (block * BLOCK_SIZE < end && !this.loadedBlocks[block])
        this.loadedBlocks[block++] = true;
      if (block * BLOCK_SIZE > start)
        this.source.read(this.bytes.subarray(start, block * BLOCK_SIZE), start);
    }
  }

  slice(offset: number, size: number): Uint8Array {
    this.load(offset, size);
    return this.bytes.subarray(offset, offset + size);
  }
}

export function asLazyFile(contents: LazyFile | Uint8Array): LazyFile {
  return contents instanceof LazyFile ? contents : new LazyFile(contents);
}
