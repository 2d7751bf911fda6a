// The explorer's server, and its page in Chromium, for the benchmark and the tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from "playwright-core";
import { requireInput } from "../scripts/inputs/catalogue.ts";
import { QUERN } from "./targets.ts";

/** Long enough for a large build on a busy machine. */
const PATIENCE = 240_000;

export interface Server {
  address: string;
  stop(): void;
}

/** Starts `quern explore` with these arguments. */
export async function serveExplorer(args: string[] = [], cwd?: string): Promise<Server> {
  const server = spawn(process.execPath, [QUERN, "explore", ...args], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [said] = await Promise.race([once(server.stdout, "data"), once(server, "close")]);
  const address = /http:\S+/.exec(String(said))?.[0];
  if (address === undefined) throw new Error(`quern explore ended with ${said}`);
  return { address, stop: () => server.kill() };
}

/** It has no network: every host but loopback is unknown to it. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** One visitor's use of the page, with a cache and storage of their own. */
export class Visit {
  /** What the page and its workers have asked for. */
  readonly requests: string[] = [];
  /** What the page has thrown or logged as an error. */
  readonly errors: string[] = [];
  readonly view: Locator;
  readonly editor: Locator;

  private constructor(readonly page: Page) {
    this.view = page.locator("#stage");
    this.editor = page.locator(".source .cm-content");
    page.setDefaultTimeout(PATIENCE);
    page.context().on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", ({ message }) => this.errors.push(message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  static async open(
    browser: Browser,
    address: string,
    options: BrowserContextOptions = {},
  ): Promise<Visit> {
    const visit = new Visit(await browser.newPage({ reducedMotion: "reduce", ...options }));
    await visit.page.goto(address);
    await visit.settle();
    return visit;
  }

  /** Waits until the view and the diagnostics are those of the program as it is now. */
  async settle(): Promise<void> {
    await this.page.locator('#stage[aria-busy="false"]').waitFor();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** A stage, a pass or a file. */
  async choose(tab: string): Promise<void> {
    await this.page.getByRole("tab", { name: tab, exact: true }).click();
    await this.settle();
  }

  /** Opens files as a new program, as the button above the editor does. */
  async openFiles(files: Record<string, string>): Promise<void> {
    const chosen = Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    }));
    const picker = this.page.locator("[type=file]");
    await picker.setInputFiles(chosen);
    // The page empties the picker once it has read the files.
    await picker.evaluate(async (input: { value: string }) => {
      while (input.value !== "") await new Promise((resolve) => setTimeout(resolve, 10));
    });
    await this.settle();
  }

  /** The executable that the page makes for a target. */
  async download(target: string): Promise<Buffer> {
    await this.page.getByLabel("Target").selectOption(target);
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button("Download").click(),
    ]);
    return readFileSync(await download.path());
  }

  /** Runs the program to its end, and gives what it printed. */
  async run(input = "", args = ""): Promise<string> {
    await this.choose("Output");
    await this.page.getByLabel("Standard input").fill(input);
    await this.page.getByLabel("Arguments").fill(args);
    await this.button("Run").click();
    await this.finishRun();
    return (await this.view.locator(".console").textContent()) ?? "";
  }

  async finishRun(): Promise<void> {
    await this.page.locator(".run-status:is([data-state=ended], [data-state=failed])").waitFor();
  }
}

/** Starts a server and a browser for some work, and ends both. */
export async function withExplorer<Result>(
  work: (browser: Browser, address: string) => Promise<Result>,
): Promise<Result> {
  const server = await serveExplorer();
  try {
    const browser = await launchChromium();
    return await work(browser, server.address).finally(() => browser.close());
  } finally {
    server.stop();
  }
}

/** The sources of Lua's interpreter, by name. */
export function luaFiles(): Record<string, string> {
  const folder = join(requireInput("lua"), "src");
  const names = readdirSync(folder).filter((name) => /\.[ch]$/.test(name) && name !== "luac.c");
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}
