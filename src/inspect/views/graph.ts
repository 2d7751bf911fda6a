/** One function's blocks after a pass, laid out here so that the page never waits for it. */
import type { EdgeLabel, GraphLabel, NodeLabel } from "@dagrejs/dagre";
import { History, type Snapshot } from "../history.ts";
import { GRAPH_METRICS, type Graph, type GraphEdge, type Row, type Views } from "../model.ts";
import { NO_ORIGIN } from "../program.ts";
import type { Recorder, Setting } from "../recorder.ts";
import { shortened } from "../survey.ts";

const MOST_BLOCKS = 250;
const MOST_BLOCK_ROWS = 24;
const LONGEST_BLOCK_ROW = 46;
const SPACING = { nodesep: 28, edgesep: 16, ranksep: 34, marginx: 28, marginy: 20 };

export function recordGraph({ survey, pass: wanted }: Setting): Recorder<Views["graph"]> {
  const { observer, shortcut, snapshots } = new History(survey);
  const finish = async (): Promise<Graph | null> => {
    if (snapshots.length === 0) return null;
    const pass = Math.min(wanted ?? Infinity, snapshots.length - 1);
    const { blocks, rows } = snapshots[pass];
    const isDrawn =
      blocks.length <= MOST_BLOCKS && blocks[blocks.length - 1].firstRow < rows.length;
    return {
      passes: snapshots.map((snapshot) => snapshot.pass),
      pass,
      blockCount: blocks.length,
      drawing: isDrawn ? await draw(snapshots[pass]) : null,
    };
  };
  return { observer, shortcut, finish };
}

function rowsOfBlock({ rows, blocks }: Snapshot, index: number): Row[] {
  const all = rows.slice(blocks[index].firstRow, blocks[index + 1]?.firstRow ?? -1);
  const hidden = all.length - MOST_BLOCK_ROWS;
  if (hidden > 0)
    all.splice(MOST_BLOCK_ROWS - 2, hidden + 1, {
      origin: NO_ORIGIN,
      text: `; ${hidden + 1} more`,
    });
  // A call's signature would make its block twice as wide.
  return all.map(({ origin, text }) => ({
    origin,
    text: shortened(text.trim().replace(/ as \(.*/, ""), LONGEST_BLOCK_ROW),
  }));
}

async function draw(snapshot: Snapshot): Promise<Graph["drawing"]> {
  const dagre = await import("@dagrejs/dagre");
  const { character, line, padding } = GRAPH_METRICS;
  const graph = new dagre.Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ ...SPACING });
  const blocks = snapshot.blocks.map((_, index) => {
    const rows = rowsOfBlock(snapshot, index);
    const width = Math.max(...rows.map(({ text }) => text.length)) * character + 2 * padding;
    const box: NodeLabel = { width, height: rows.length * line + padding };
    graph.setNode(String(index), box);
    return { rows, box };
  });
  const edges = snapshot.blocks.flatMap(({ successors, branches }, from) =>
    [...new Set(successors)].map((to, way) => {
      const kind: GraphEdge["kind"] = branches ? (way === 0 ? "true" : "false") : "jump";
      const route: EdgeLabel = {};
      if (from !== to) graph.setEdge(String(from), String(to), route, String(way));
      return { kind, route, from, to };
    }),
  );
  dagre.layout(graph);
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    blocks: blocks.map(({ rows, box: { x = 0, y = 0, width, height } }) => {
      return { x: x - width / 2, y: y - height / 2, width, height, rows };
    }),
    edges: edges.map(({ kind, route: { points = [] }, from, to }) => {
      const [source, target] = [blocks[from].box, blocks[to].box];
      const closesLoop = (target.y ?? 0) <= (source.y ?? 0);
      return { kind, points: from === to ? loopBeside(source) : points, closesLoop };
    }),
  };
}

/** The way from a block to itself, in the gap on its right. */
function loopBeside({ x = 0, y = 0, width, height }: NodeLabel): GraphEdge["points"] {
  const side = x + width / 2;
  const [out, top, bottom] = [side + SPACING.nodesep - 4, y - height / 4, y + height / 4];
  return [
    { x: side, y: bottom },
    { x: out, y: bottom },
    { x: out, y: top },
    { x: side, y: top },
  ];
}
