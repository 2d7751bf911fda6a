import { svg } from "../dom.ts";

/** Strokes in a square of 16. */
const PATHS = {
  play: "M4.5 2.8v10.4L13 8z",
  stop: "M4 4h8v8H4z",
  link: "M6.5 9.5l3-3M7.5 4.5l1.2-1.2a2.8 2.8 0 014 4L11.5 8.5M8.5 11.5l-1.2 1.2a2.8 2.8 0 01-4-4L4.5 7.5",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  compass: "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM10.5 5.5L9.2 9.2 5.5 10.5 6.8 6.8z",
  contrast: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M9.3 2.5v11M10.6 3v10M11.9 4v8M13 5.5v5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  pencil: "M3 13l.6-3L11 2.6 13.4 5 6 12.4zM9.5 4l2.5 2.5",
  folder: "M2 4h4l1.5 1.5H14V13H2z",
  first: "M4 3.5v9M12 3.5L7 8l5 4.5",
  previous: "M10.5 3.5L5.5 8l5 4.5",
  next: "M5.5 3.5l5 4.5-5 4.5",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  return svg(
    "svg",
    { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}
