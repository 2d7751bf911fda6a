// The sections behind the README's figures, in one run, and the chart of them.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Measure, plotMeasures } from "../chart.ts";
import { formatFigure, geometricMean, type Options, printTable, type Table } from "../section.ts";
import { make } from "./make.ts";
import { programs } from "./programs.ts";
import { scriptHello } from "./script-hello.ts";
import { typed, untyped } from "./scripts.ts";

const CHART = join(import.meta.dirname, "../../docs/speed.svg");

/** A title, the tables that it is drawn from, and the columns whose ratio it is. */
const MEASURES: [title: string, section: string, table: RegExp, own: string, peer: RegExp][] = [
  ["C: build time, one command, over gcc", "programs", /^Build, wall/, "quern", /gcc/],
  ["C: build time, make -j2, over gcc", "make", /^make -j2/, "quern", /gcc/],
  ["C: run time, over gcc", "programs", /^Run/, "quern", /gcc/],
  ["C: the same, whole and with a profile", "programs", /^Run/, "trained", /gcc/],
  ["C: code size, over gcc", "programs", /^Code/, "quern", /gcc/],
  ["TypeScript: start-up, over Node", "hello", /^Start/, "quern", /^node/],
  ["TypeScript: run time, over Node", "typed", /^Run/, "quern", /^node/],
  ["TypeScript: run time, over Bun", "typed", /^Run/, "quern", /^bun/],
  ["TypeScript: peak memory, over Node", "typed", /^Peak/, "quern", /^node/],
  ["JavaScript: run time, over Node", "untyped", /^Run/, "quern", /^node/],
];

function ratiosIn(tables: Table[], own: string, peer: RegExp): Map<string, number> {
  const ratios = tables.flatMap(({ columns, rows }) => {
    const [over, under] = [columns.indexOf(own), columns.findIndex((name) => peer.test(name))];
    return rows.map(({ name, figures }): [string, number] => [
      name,
      figures[over] / figures[under],
    ]);
  });
  return new Map(ratios.filter(([, ratio]) => Number.isFinite(ratio)));
}

export async function headline(given: Options): Promise<void> {
  const contenders = given.contenders.filter(({ name, isPeer }) => name === "gcc" || !isPeer);
  const options = { ...given, contenders, addsTrained: true };
  const tables: Record<string, Table[]> = {
    make: await make(options),
    programs: await programs(options),
    hello: await scriptHello(options),
    typed: await typed(options),
    untyped: await untyped(options),
  };
  const measures = MEASURES.map(([title, section, table, own, peer]): Measure => {
    const chosen = tables[section].filter((one) => table.test(one.title));
    return { title, ratios: ratiosIn(chosen, own, peer) };
  }).filter(({ ratios }) => ratios.size > 0);
  const summary = measures.map(({ title, ratios }) => [
    title,
    formatFigure(geometricMean([...ratios.values()])),
    formatFigure(Math.max(...ratios.values())),
  ]);
  printTable([["Quern over its peer", "mean", "worst"], ...summary]);
  if (given.wantsAll) writeFileSync(CHART, plotMeasures(measures));
}
