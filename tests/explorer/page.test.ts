// The explorer in Chromium. The tests share one visit, since each new worker starts cold.
import { readFileSync, writeFileSync } from "node:fs";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { launchChromium, type Server, serveExplorer, Visit } from "../../bench/explorer.ts";
import { describeWith } from "../support/oracles.ts";
import { project } from "../support/quern.ts";

const SUM = {
  "main.c": `#include <stdio.h>
#include "square.h"
int main(void) {
  int count, total = 0;
  if (scanf("%d", &count) != 1) return 1;
  for (int index = 1; index <= count; index++)
    total += SQUARE(index % 10);
  printf("total %d\\n", total);
}
`,
  "square.c": "int square(int side) { return side * side; }\n",
  "square.h": "int square(int side);\n#define SQUARE(x) square(x)\n",
};
const CALL_LINE = 7;
const MARKUP = "<img src=x onerror=window.struck=1><b id=struck>";

describeWith(["chromium"], "the explorer's page", () => {
  let server: Server, browser: Browser, visit: Visit, page: Page, view: Locator;

  beforeAll(async () => {
    [server, browser] = await Promise.all([serveExplorer(), launchChromium()]);
    visit = await Visit.open(browser, server.address);
    ({ page, view } = visit);
  });
  afterAll(async () => {
    server?.stop();
    await browser?.close();
  });
  afterEach(() => {
    expect(visit.errors.splice(0)).toEqual([]);
    expect(visit.requests.filter((url) => !url.includes(server.address))).toEqual([]);
  });

  const shown = async () => (await view.innerText()).replace(/\s+/g, " ");
  const line = (number) => visit.editor.locator(".cm-line").nth(number - 1);
  const lit = async () =>
    (await view.locator(".lit").allInnerTexts()).join(" ").replace(/\s+/g, " ");
  const example = async (label) => {
    await page.getByLabel("Examples").selectOption({ label });
    await visit.settle();
  };
  const openQuietly = async (files) => {
    await visit.choose("Output");
    await visit.openFiles(files);
  };

  test("for C, fetches nothing of scripts, the VM or another target", () => {
    expect(visit.requests.filter((url) => /scripts|runner|wasm32|aarch64/.test(url))).toEqual([]);
  });

  describe("with a line chosen", () => {
    beforeAll(async () => {
      await visit.openFiles(SUM);
      await line(CALL_LINE).click();
    });

    test.each([
      ["Tokens", /total \+= square \( index % 10 \)/],
      ["Tree", /Call int .*Global square int \(int\)/],
      ["Passes", /call @square/],
      ["Graph", /call @square/],
      ["Registers", /call square/],
      ["Assembly", /[0-9a-f]{8}/],
      ["Object", /R_X86_64_PLT32 square/],
    ])("%s lights what came from it", async (name, wanted) => {
      await visit.choose(name);
      expect(await lit()).toMatch(wanted);
    });

    test("a pass is shown as a difference", async () => {
      await visit.choose("Passes");
      await page
        .getByRole("tab", { name: /^promote/ })
        .first()
        .click();
      expect(await view.locator(".row.removed").allInnerTexts()).toContainEqual(
        expect.stringContaining("store $"),
      );
    });

    test("the graph has the loop's edge", async () => {
      await visit.choose("Graph");
      expect(await view.locator("g.edge.loop").count()).toBe(1);
    });

    test("each target has a column, and pointing at a row lights its line", async () => {
      await visit.choose("Assembly");
      const calls = {
        "x86-64": /%edi/,
        AArch64: /\bw0\b/,
        "RISC-V": /\ba0\b/,
        WebAssembly: /i32\./,
      };
      for (const [name, wanted] of Object.entries(calls))
        expect(await view.getByRole("group", { name }).innerText(), name).toMatch(wanted);
      await visit.choose("Tokens");
      await view.getByText("printf").hover();
      expect(await visit.editor.locator(".lit").innerText()).toContain("printf(");
    });

    test("Link has each hole before and after, in the program as it is merged", async () => {
      await visit.choose("Link");
      expect(await shown()).toMatch(/ 8 0x\w+ printf e8 00 00 00 00 e8 (?!00 00 00 00)/);
      expect(await shown()).not.toContain("square");
    });

    test("the download runs, has the command line's bytes, and is what Size explains", async () => {
      const { path, quern, run } = project(SUM);
      const downloaded = await visit.download("x86_64-linux");
      writeFileSync(path("downloaded"), downloaded, { mode: 0o755 });
      expect(run(path("downloaded"), [], { input: "3" }).stdout).toBe("total 14\n");
      expect(quern("build main.c square.c").status).toBe(0);
      expect(downloaded.equals(readFileSync(path("main")))).toBe(true);
      await visit.choose("Size");
      expect(await shown()).toContain(`${downloaded.length.toLocaleString("en")} bytes`);
    });

    test("C runs with input, and goes up the tiers", async () => {
      expect(await visit.run("200000")).toBe("total 5700000\n");
      await visit.choose("Tiers");
      expect(await shown()).toMatch(/interpreter main first call.* (osr|baseline) /);
    });

    test("the interpreter steps forwards and back", async () => {
      await page.getByRole("tab", { name: "Output" }).click();
      await page.getByLabel("Standard input").fill("3");
      await visit.choose("Step");
      await visit.finishRun();
      const part = (name) => view.getByRole("region", { name }).innerText();
      await visit.button("Next line").click();
      expect(await part("Registers")).toMatch(/r\d/);
      expect(await part("Stack memory")).toMatch(/0x\w+\s+3\b/);
      await view.getByRole("slider").press("End");
      expect(await part("Output")).toContain("total 14");
      await visit.button("Back to the start").click();
      expect(await part("Output")).not.toContain("total");
    });

    test("a link holds the whole program", async () => {
      await visit.button("Share").click();
      await page.waitForURL(/#program=/);
      const other = await browser.newPage();
      other.setDefaultTimeout(0);
      await other.goto(page.url());
      await other.getByText("total += SQUARE(index % 10);").waitFor();
      await other.getByRole("tab", { name: "square.h" }).click();
      expect(await other.getByLabel("The text of").innerText()).toContain("#define SQUARE(x)");
      await other.getByRole("tab", { name: "Output" }).click();
      expect(await other.getByLabel("Standard input").inputValue()).toBe("3");
      await other.goto(page.url().slice(0, -20));
      await other.getByText("the link is damaged or cut short").waitFor();
      await other.close();
    });
  });

  test("an error is listed and underlined as it is typed, and goes when it is undone", async () => {
    await visit.choose("Tokens");
    await visit.openFiles({ "a.c": 'int main(void) {\n  return "é"[0];\n}\n' });
    await line(2).click();
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.insertText(" + absent");
    await page.getByRole("button", { name: /^a\.c:2:\d+ error .*absent/ }).waitFor();
    expect(await visit.editor.locator(".cm-lintRange-error").allInnerTexts()).toEqual(["absent"]);
    await page.keyboard.press("Control+z");
    await page.getByText("No problems").waitFor();
  });

  test("functions without a main are no error", async () => {
    await visit.choose("Registers");
    await visit.openFiles({ "a.c": "int other(int);\nint f(int n) { return other(n) + n; }\n" });
    expect(await shown()).toContain("call other");
    expect(await page.locator(".verdict").innerText()).toBe("No problems");
  });

  test("edited IR takes one pass, and can be stepped", async () => {
    await openQuietly({ "a.c": "int main(void) { int n = 6; return n * 7; }\n" });
    await visit.choose("Playground");
    await view.getByText("as the front end lowers it").waitFor();
    const ir = page.getByRole("textbox", { name: "IR", exact: true });
    await ir.fill((await ir.innerText()).replace("i32 7", "i32 9"));
    await visit.button("Run the pass").click();
    await view.getByText("promote made these changes").waitFor();
    expect(await ir.innerText()).not.toContain("load");
    await visit.button("Step through it").click();
    await page.getByText("of the playground's IR, to status 54").waitFor();
    await visit.choose("Playground");
    await ir.fill("nonsense");
    await visit.button("Run the pass").click();
    await view.locator(".complaint").waitFor();
  });

  test("Heap has the blocks of an allocator, by the line that asked for them", async () => {
    await example("C: an allocator");
    await visit.finishRun();
    expect(await shown()).toMatch(/first-fit\.c:21 ?40 blocks/);
  });

  test("a script's tree has what is inferred", async () => {
    await example("TypeScript: inferred types");
    expect(await lit()).toMatch(/Identifier box (\{ width, height \}|Box)/);
  });

  test("TypeScript runs with input", async () => {
    await example("TypeScript: reading input");
    await visit.finishRun();
    expect(await page.getByLabel("Standard input").inputValue()).toContain("listen silent stone");
    expect(await shown()).toContain("listen silent tinsel stone notes onset tones quern");
  });

  test("Heap has a script's collections, and Tiers its deoptimisation", async () => {
    await example("TypeScript: garbage");
    await visit.finishRun();
    expect(await shown()).toMatch(/[1-9]\d* minor collections · [1-9]\d* cycle/);
    await example("JavaScript: a lost bet");
    await visit.finishRun();
    expect(await lit()).toMatch(/deopt dot .*dot\.js:7/);
  });

  test("markup in a file's name, its text, a symbol, a warning and the output stays text", async () => {
    await openQuietly({
      [`${MARKUP}.c`]: `#warning ${MARKUP}
        int puts(const char *);
        int marked __asm__("${MARKUP}") = 1;
        int main(void) { puts("${MARKUP}"); }`,
    });
    expect(await page.getByRole("tablist", { name: "Files" }).innerText()).toBe(`${MARKUP}.c`);
    expect(await page.getByRole("list", { name: "Problems" }).innerText()).toContain(MARKUP);
    expect(await visit.run()).toBe(`${MARKUP}\n`);
    for (const name of ["Tokens", "Tree", "Object", "Link"]) {
      await visit.choose(name);
      expect(await shown(), name).toContain(MARKUP);
      expect(await page.locator("#struck, img[src=x]").count(), name).toBe(0);
    }
    expect(await page.evaluate("window.struck")).toBeUndefined();
  });

  test("an endless loop shows all that it has printed, and can be stopped", async () => {
    await openQuietly({
      "a.c": `#include <stdio.h>
        int main(void) { for (int n = 1; n <= 2000; n++) printf("line %d\\n", n); for (;;); }`,
    });
    await visit.button("Run").click();
    await view.getByText("line 2000").waitFor();
    await visit.button("Stop").click();
    await page.getByText("Stopped").waitFor();
  });

  test("endless output is cut short", async () => {
    await openQuietly({ "a.c": 'int puts(const char *);\nint main(void) { for (;;) puts("y"); }' });
    await page.keyboard.press("Control+Enter");
    await view.getByText("The rest of the output is left out").waitFor();
    await page.keyboard.press("Control+Enter");
    await page.getByText("Stopped").waitFor();
  });

  test("of a long view, only the rows in sight are made", async () => {
    await visit.choose("Tokens");
    const lines = Array.from({ length: 20_000 }, (_, index) => `extern int v${index};\n`);
    await visit.openFiles({ "a.c": lines.join("") });
    await view.getByRole("group").press("End");
    expect(await shown()).toContain("v19999");
    expect(await view.locator(".row").count()).toBeLessThan(100);
  });

  test("the keyboard reaches the views from the editor", async () => {
    await visit.openFiles(SUM);
    await visit.editor.focus();
    for (const key of ["Escape", "Tab", "Tab", "ArrowRight"]) await page.keyboard.press(key);
    await visit.settle();
    expect(await page.locator(":focus").innerText()).toBe("Tree");
    for (const key of ["Tab", "Home"]) await page.keyboard.press(key);
    expect(await visit.editor.locator(".lit").innerText()).toBe("int main(void) {");
  });

  test("on a narrow screen, the tour fits, goes on by Enter, and gives the program back", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await visit.button("Tour").click();
    const chosen = page.locator(".stage-tabs [aria-selected=true]");
    for (const name of ["Tokens", "Tree", "Passes"]) {
      await visit.settle();
      expect(await chosen.innerText()).toBe(name);
      expect(await page.evaluate("document.body.scrollWidth"), name).toBe(360);
      await page.keyboard.press("Enter");
    }
    await visit.button("End the tour").click();
    expect(await page.getByRole("tablist", { name: "Files" }).innerText()).toContain("square.h");
  });
});
