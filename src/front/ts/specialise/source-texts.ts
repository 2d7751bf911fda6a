/** What `toString` gives of functions. One that lies inside another shares that one's text. */
import { classOfString } from "../image/cell-layout.ts";
import type { AtomCell, Reference } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import type { ScriptFunction } from "../program.ts";

/** A slice is no smaller than a string of this length. */
const LONGEST_COPY = 32;

interface Span {
  readonly script: ScriptFunction;
  readonly start: number;
}

export class SourceTexts {
  /** By function: the outermost of the visible ones around it. */
  private readonly outermost = new Map<ScriptFunction, Span>();
  private readonly texts = new Map<ScriptFunction, { cell: AtomCell; isWide: boolean }>();

  constructor(
    private readonly image: Image,
    visible: readonly ScriptFunction[],
  ) {
    const byText = new Map<object, Span[]>();
    for (const script of visible) {
      if (script.place === undefined) continue;
      const spans = byText.get(script.place.text) ?? [];
      byText.set(script.place.text, spans);
      spans.push({ script, start: script.place.start });
    }
    const endOf = ({ script, start }: Span): number => start + script.source.length;
    for (const spans of byText.values()) {
      spans.sort((one, other) => one.start - other.start || endOf(other) - endOf(one));
      let outer = spans[0];
      for (const span of spans.slice(1)) {
        if (endOf(span) > endOf(outer)) outer = span;
        else if (span.script.source.length > LONGEST_COPY) this.outermost.set(span.script, outer);
      }
    }
  }

  of(script: ScriptFunction): Reference {
    const outer = this.outermost.get(script);
    if (outer === undefined || script.place === undefined) return this.flat(script).cell;
    const { cell, isWide } = this.flat(outer.script);
    return this.image.cell("IndirectString", {
      length: script.source.length,
      left: { id: cell.id },
      right: undefined,
      start: script.place.start - outer.start,
      isWide,
    });
  }

  private flat(script: ScriptFunction): { cell: AtomCell; isWide: boolean } {
    const { source } = script;
    const text = this.texts.get(script) ?? {
      cell: this.image.text(source),
      isWide: classOfString(source) === "WideString",
    };
    this.texts.set(script, text);
    return text;
  }
}
