/** `Intl.Segmenter`: the splitting of text into graphemes, by which tools measure it. UAX #29, less rule GB9c. */
import { unsupported } from "../errors.ts";

interface Segment {
  readonly segment: string;
  readonly index: number;
  readonly input: string;
}

const EXTEND = "\\p{Grapheme_Extend}\\p{Emoji_Modifier}";
const PICTURE = "\\p{Extended_Pictographic}";
const CONTROL = `(?![${EXTEND}\\u200d])[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]`;
const HANGUL =
  "[\\u1100-\\u115f]*[\\uac00-\\ud7a3\\u1160-\\u11a7][\\u1160-\\u11a7]*[\\u11a8-\\u11ff]*";
const BASE = `\\p{RI}{2}|${PICTURE}(?:[${EXTEND}]*\\u200d${PICTURE})*|${HANGUL}|[^]`;
const GRAPHEME = new RegExp(
  `\\r\\n|${CONTROL}|(?:${BASE})[${EXTEND}\\p{Mc}\\u200d\\u0e33\\u0eb3]*`,
  "gu",
);

export class Segmenter {
  constructor(_locales?: unknown, { granularity = "grapheme" } = {}) {
    if (granularity !== "grapheme") throw unsupported(`Intl.Segmenter by ${granularity}`);
  }

  segment(text: unknown): Iterable<Segment> & { containing(index?: number): Segment | undefined } {
    const input = `${text}`;
    function* segments(): Generator<Segment> {
      for (const { 0: segment, index } of input.matchAll(GRAPHEME)) yield { segment, index, input };
    }
    const containing = (place = 0): Segment | undefined =>
      [...segments()].find(
        ({ segment, index }) => index <= place && place < index + segment.length,
      );
    return { [Symbol.iterator]: segments, containing };
  }
}
