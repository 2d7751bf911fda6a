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
  private owner = "";
  private readonly ownSites = new Map<number, number>();

  constructor(private readonly module: Module) {
    this.global = module.declareUnique("checked.sites", GlobalKind.Data);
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
      site = this.addInlined(this.owner, position, NONE, size, flags);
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

  /** `caller` is the site that the code of `owner` was itself inlined at. */
  private addInlined(owner: string, position: number, caller: number, size = 0, flags = 0): number {
    if (position >= 0) return this.add(owner, position, caller, size, flags);
    const [inner, call, callee] = this.module.inlinedPositions[~position];
    const site = caller === NONE ? this.at(call) : this.addInlined(owner, call, caller);
    return this.addInlined(this.module.globals[callee].name, inner, site, size, flags);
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
