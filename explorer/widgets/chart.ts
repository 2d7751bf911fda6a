/** A plot that stretches to its room. Shapes are drawn in a square, and labels are laid over it. */
import { html, svg } from "../dom.ts";

/** The side of the square. */
export const EXTENT = 1000;

export interface Tick {
  /** From the left or the bottom, between 0 and 1. */
  readonly share: number;
  readonly text: string;
}

/** A few round numbers from zero up to a limit, by powers of ten or of two. */
export function ticksUpTo(
  limit: number,
  spell: (value: number) => string,
  base: 2 | 10 = 10,
): Tick[] {
  const power = base ** Math.floor(Math.log(limit / 3) / Math.log(base));
  const step = Math.max(
    (base === 2 ? [1, 2] : [1, 2, 5, 10])
      .map((each) => each * power)
      .find((each) => limit / each < 6) ?? limit,
    1,
  );
  return Array.from({ length: Math.floor(limit / step) + 1 }, (_, index) => {
    return { share: (index * step) / limit, text: spell(index * step) };
  });
}

export function axis(direction: "across" | "up", ticks: readonly Tick[]): HTMLElement {
  const side = direction === "across" ? "left" : "bottom";
  return html(
    "div",
    `axis ${direction}`,
    ...ticks.map(({ share, text }) => html("span", { style: `${side}: ${share * 100}%` }, text)),
  );
}

export interface Plot {
  readonly title: string;
  readonly shapes: readonly SVGElement[];
  readonly up: readonly Tick[];
  readonly across: readonly Tick[];
  readonly acrossTitle?: string;
}

export function chart({ title, shapes, up, across, acrossTitle }: Plot): HTMLElement {
  const rules = svg("path", {
    class: "rules",
    d: up.map(({ share }) => `M0 ${EXTENT * (1 - share)}H${EXTENT}`).join(""),
  });
  const attributes = {
    viewBox: `0 0 ${EXTENT} ${EXTENT}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": title,
  };
  return html(
    "figure",
    "chart",
    html("figcaption", {}, title),
    axis("up", up),
    html("div", "plot", svg("svg", attributes, rules, ...shapes)),
    axis("across", across),
    acrossTitle !== undefined && html("p", "axis-title", acrossTitle),
  );
}

/** The path of all that is under some points, whose coordinates are between 0 and 1. */
export function areaUnder(points: readonly (readonly [number, number])[]): string {
  const corners = points.map(
    ([x, y]) => `L${(x * EXTENT).toFixed(1)} ${((1 - y) * EXTENT).toFixed(1)}`,
  );
  return `M0 ${EXTENT}${corners.join("")}V${EXTENT}z`;
}
