/**
 * The constant table that reports are made from: places in the source, names, and the layouts of
 * frames. Its records refer to each other by offsets, so it needs no relocating.
 */
import { Attribute, type Global, GlobalKind, type Module } from "../../ir/module.ts";
import { encodeText } from "../../source/text.ts";
import { SiteFlag } from "./runtime.ts";

const WORD = 4;
const LARGEST_COLUMN = 0xffff;
/** The table starts with a spare word, so that no record has this offset. */
const NONE = 0;

interface InlinedPosition {
  readonly inner: number;
  readonly call: number;
  readonly callee: string;
}

export interface PlacedVariable {
  readonly offset: number;
  readonly size: number;
  readonly declaration: number;
}

/** Each method that adds a record gives its offset. */
export class SiteTable {
  readonly global: Global;
  private readonly words = [0];
  private readonly texts = new Map<string, number>();
  /** Position `~n` is the code of entry `n`. */
  private readonly inlined: InlinedPosition[] = [];
  private owner = "";
  private readonly ownSites = new Map<number, number>();

  constructor(private readonly module: Module) {
    this.global = module.declareUnique("checked.sites", GlobalKind.Data);
  }

  /** A position for code that has been inlined at a call. */
  inlinedPosition(inner: number, call: number, callee: string): number {
    return ~(this.inlined.push({ inner, call, callee }) - 1);
  }

  innermost(position: number): number {
    let inner = position;
    while (inner < 0) inner = this.inlined[~inner].inner;
    return inner;
  }

  /** Positions are within this function from now on. */
  enter(owner: string): void {
    this.owner = owner;
    this.ownSites.clear();
  }

  at(position: number, size = 0, flags = SiteFlag.None): number {
    const key = position * 128 + size * 4 + flags;
    let site = this.ownSites.get(key);
    if (site === undefined) {
      site = this.addInlined(position, size, flags);
      this.ownSites.set(key, site);
    }
    return site;
  }

  /** A function of the C library, called from a position. */
  libraryCall(name: string, position: number, flags: SiteFlag): number {
    return this.add(name, 0, this.at(position), 0, flags);
  }

  /** `description` is how a report names the variable. */
  declaration(description: string, position: number, isLocal: boolean): number {
    return this.add(description, 0, isLocal ? this.at(position) : this.add("", position, NONE));
  }

  layout(size: number, alignment: number, variables: readonly PlacedVariable[]): number {
    const { words } = this;
    const start = words.length * WORD;
    words.push(size, alignment, variables.length);
    for (const { offset, size, declaration } of variables) {
      words.push(offset, size, declaration - words.length * WORD);
    }
    return start;
  }

  finish(): void {
    const bytes = new Uint8Array(Int32Array.from(this.words).buffer);
    this.global.data = { size: bytes.length, bytes, relocations: [] };
    this.global.alignment = WORD;
    this.global.attributes = Attribute.Constant;
  }

  private addInlined(position: number, size: number, flags: SiteFlag): number {
    let [inner, owner, caller] = [position, this.owner, NONE];
    while (inner < 0) {
      const entry = this.inlined[~inner];
      caller = caller === NONE ? this.at(entry.call) : this.add(owner, entry.call, caller);
      [inner, owner] = [entry.inner, entry.callee];
    }
    return this.add(owner, inner, caller, size, flags);
  }

  private add(name: string, position: number, caller: number, size = 0, flags = 0): number {
    const location = position === 0 ? null : this.module.locate(position);
    const links = [this.text(name), this.text(location?.file ?? ""), caller];
    const start = this.words.length * WORD;
    for (const link of links) this.words.push(link === NONE ? 0 : link - start);
    const column = Math.min(location?.column ?? 0, LARGEST_COLUMN);
    this.words.push(location?.line ?? 0, column | (size << 16) | (flags << 24));
    return start;
  }

  private text(text: string): number {
    let start = text === "" ? NONE : this.texts.get(text);
    if (start !== undefined) return start;
    start = this.words.length * WORD;
    const encoded = encodeText(text);
    const padded = new Uint8Array((encoded.length + WORD) & -WORD);
    padded.set(encoded);
    for (const word of new Int32Array(padded.buffer)) this.words.push(word);
    this.texts.set(text, start);
    return start;
  }
}
