/** The control-flow graph: blocks are elements, over a drawing of the edges. */
import {
  GRAPH_METRICS,
  type Graph,
  type GraphBlock,
  type GraphEdge,
} from "../../src/inspect/model.ts";
import type { Origin } from "../../src/inspect/program.ts";
import { counted, html, svg } from "../dom.ts";
import type { Wish } from "../inspections.ts";
import { originAttribute } from "../spotlight.ts";
import { iconButton, legend, notice, slider } from "../widgets/controls.ts";
import { coloured } from "../widgets/syntax.ts";
import type { Surroundings, View } from "./view.ts";

const ZOOM_STEP = 1.25;
/** A graph is shrunk to fit the width, but no further than this. */
const LEAST_FITTED_ZOOM = 0.6;
const ARROW_LENGTH = 7;

export class GraphView implements View {
  wish: Wish = { view: "graph", scope: "function" };
  readonly element: HTMLElement;
  private readonly canvas = html("div", "graph-canvas");
  private readonly viewport = html(
    "div",
    { class: "graph", tabindex: 0, role: "group", "aria-label": "Graph" },
    this.canvas,
  );
  private readonly passes = slider("Pass", (pass) => this.choosePass(pass));
  private readonly passName = html("code", "pass-name");
  private names: readonly string[] = [];
  private zoom = 1;
  private isZoomed = false;

  constructor(private readonly around: Surroundings) {
    const footer = html(
      "div",
      "view-footer",
      html("span", "dim", "After"),
      this.passName,
      this.passes,
      legend([
        ["edge true", "true"],
        ["edge false", "false"],
        ["edge loop", "loop"],
      ]),
      iconButton("Zoom out", () => this.zoomBy(1 / ZOOM_STEP), "minus"),
      iconButton("Zoom in", () => this.zoomBy(ZOOM_STEP), "plus"),
    );
    this.element = html("div", "column", this.viewport, footer);
    around.workspace.replaced.listen(() => {
      this.isZoomed = false;
    });
  }

  show({ passes, pass, blockCount, drawing }: Graph): void {
    this.names = passes;
    this.passes.max = String(passes.length - 1);
    this.passes.valueAsNumber = pass;
    this.passName.textContent = passes[pass];
    if (drawing === null) {
      this.viewport.replaceChildren(
        notice(`With ${counted(blockCount, "block")}, this function is too large to draw.`),
      );
      return;
    }
    const { width, height, blocks, edges } = drawing;
    this.viewport.replaceChildren(this.canvas);
    this.canvas.replaceChildren(
      svg("svg", { width, height }, ...edges.map(drawEdge)),
      ...blocks.map(drawBlock),
    );
    if (!this.isZoomed)
      this.setZoom(
        Math.min(Math.max(this.viewport.clientWidth / (width + 20), LEAST_FITTED_ZOOM), 1),
      );
  }

  reveal(origin: Origin): void {
    this.canvas
      .querySelector(`[data-origin="${origin}"]`)
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private choosePass(pass: number): void {
    this.passName.textContent = this.names[pass];
    this.wish = { ...this.wish, pass: pass === this.names.length - 1 ? undefined : pass };
    this.around.inspections.want(this.wish);
  }

  private zoomBy(factor: number): void {
    this.isZoomed = true;
    this.setZoom(Math.min(Math.max(this.zoom * factor, 0.1), 2));
  }

  private setZoom(zoom: number): void {
    this.zoom = zoom;
    this.canvas.style.zoom = String(zoom);
  }
}

function drawBlock({ x, y, width, height, rows }: GraphBlock): HTMLElement {
  const { line, padding } = GRAPH_METRICS;
  const style = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px; --line: ${line}px; --padding: ${padding}px`;
  return html(
    "div",
    { class: "block", style },
    ...rows.map(({ origin, text }) => html("div", originAttribute(origin), coloured(text))),
  );
}

/** The line bends round each of its inner points, and ends in an arrowhead. */
function drawEdge({ points, kind, closesLoop }: GraphEdge): SVGElement {
  const [start, ...rest] = points;
  const [before, end] = points.slice(-2);
  const bends = rest.slice(0, -1).map((point, index) => {
    const next = rest[index + 1];
    return `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`;
  });
  const angle = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  return svg(
    "g",
    { class: `edge ${kind}${closesLoop ? " loop" : ""}` },
    svg("path", { d: `M${start.x} ${start.y}${bends.join("")}L${end.x} ${end.y}` }),
    svg("polygon", {
      points: `0,0 -${ARROW_LENGTH},-4 -${ARROW_LENGTH},4`,
      transform: `translate(${end.x} ${end.y}) rotate(${angle})`,
    }),
  );
}
