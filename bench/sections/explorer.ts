// The explorer in Chromium: its first load, the time from an edit to each view, and Lua inside it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Browser } from "playwright-core";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { luaFiles, Visit, withExplorer } from "../explorer.ts";
import { formatFigure, type Options, printTable } from "../section.ts";

const VIEWS = "Tokens Tree Passes Graph Registers Assembly Object Link Size".split(" ");
const EDITS_FOR_EACH_RUN = 3;

const own = (path: string): string => readFileSync(join(import.meta.dirname, "..", path), "utf8");

/** Each gives a file of at least 200 lines of code, and the function in which to edit. */
const PROGRAMS: Record<string, () => { name: string; text: string; edited: string }> = {
  c: () => ({
    name: "enough.c",
    text: readFileSync(join(requireInput("zlib"), "examples/enough.c"), "utf8"),
    edited: "examine",
  }),
  typescript: () => ({
    name: "scene.ts",
    text: `{\n${own("typescript/n-body.ts")}}\n${own("typescript/ray-tracer.ts")}`,
    edited: "advance",
  }),
};

/** In the page: the times from the next key to the frames that show some, and all, of the view. */
const TIMER = `window.edited = new Promise((resolve) => addEventListener("keydown", () => {
  const start = performance.now();
  const stage = document.getElementById("stage");
  const painted = () => new Promise((done) =>
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))));
  let first;
  new MutationObserver((changes, observer) => {
    if (changes.some(({ type }) => type === "childList")) first ??= painted();
    if (first === undefined || stage.ariaBusy === "true") return;
    observer.disconnect();
    resolve(Promise.all([first, painted()]));
  }).observe(stage, { childList: true, subtree: true, attributeFilter: ["aria-busy"] });
}, { once: true, capture: true })); null`;

function median(values: number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}

async function secondsOf(work: () => Promise<unknown>): Promise<string> {
  const start = performance.now();
  await work();
  return `${formatFigure((performance.now() - start) / 1000)} s`;
}

/** Each file counts once, under gzip; the packs are compressed already. */
async function measureLoads(browser: Browser, address: string): Promise<void> {
  const visit = await Visit.open(browser, address);
  const counted = new Set<string>();
  const rows = [["Fetched", "KB"]];
  const count = async (name: string): Promise<void> => {
    let total = 0;
    for (const url of visit.requests) {
      if (!counted.has(url)) total += gzipSync(await (await fetch(url)).arrayBuffer()).length;
      counted.add(url);
    }
    rows.push([name, formatFigure(total / 1024)]);
  };
  await count("first load: C, with its assembly for four targets");
  await visit.run("100");
  await count("more, to run it");
  await visit.openFiles({ "hello.ts": 'console.log("Hello");' });
  await visit.run();
  await count("more, to run TypeScript");
  await visit.page.close();
  printTable(rows);
}

/** By view. The assembly comes a target at a time, so it has two figures. */
async function timeEdits(visit: Visit, language: string, edits: number): Promise<string[]> {
  const { page } = visit;
  const { name, text, edited } = PROGRAMS[language]();
  await visit.choose("Passes");
  await visit.openFiles({ [name]: text });
  await page.getByLabel("Function").selectOption(edited);
  const figures: string[] = [];
  for (const view of VIEWS) {
    await visit.choose(view);
    await visit.editor.focus();
    const times: number[][] = [];
    for (let edit = 0; edit < edits; edit++) {
      await page.evaluate(TIMER);
      await page.keyboard.press("Space");
      times.push(await page.evaluate("edited"));
    }
    const [first, whole] = [0, 1].map((part) => median(times.map((each) => each[part])).toFixed());
    figures.push(view === "Assembly" ? `${first}, all ${whole}` : whole);
  }
  const verdict = await page.locator(".verdict").innerText();
  if (verdict.includes("error")) throw new Error(`${name} has ${verdict}`);
  return figures;
}

async function timeLua(visit: Visit): Promise<void> {
  const run = async (): Promise<void> => {
    const printed = await visit.run("print(6 * 7)", "-");
    if (printed !== "42\n") throw new Error(`Lua printed ${printed}`);
  };
  const edit = async (): Promise<void> => {
    await visit.editor.press("Space");
    await visit.settle();
  };
  await visit.choose("Passes");
  printTable([
    ["Lua", "Time"],
    ["open, and show the passes", await secondsOf(() => visit.openFiles(luaFiles()))],
    ["an edit", await secondsOf(edit)],
    ["build and run", await secondsOf(run)],
    ["download for x86-64", await secondsOf(() => visit.download("x86_64-linux"))],
  ]);
}

export function explorer({ runs, wants }: Options): Promise<void> {
  return withExplorer(async (browser, address) => {
    if (wants("load")) await measureLoads(browser, address);
    const visit = await Visit.open(browser, address);
    const languages = Object.keys(PROGRAMS).filter(wants);
    const columns: string[][] = [];
    for (const language of languages)
      columns.push(await timeEdits(visit, language, Math.max(runs, 1) * EDITS_FOR_EACH_RUN));
    const rows = VIEWS.map((view, index) => [view, ...columns.map((column) => column[index])]);
    if (languages.length > 0) printTable([["Edit to view, median ms", ...languages], ...rows]);
    if (wants("lua")) await timeLua(visit);
  });
}
