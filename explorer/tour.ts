/** Follows one program through every stage. */
import { originAt, type Program } from "../src/inspect/program.ts";
import { html } from "./dom.ts";
import { EXAMPLES, lineWith } from "./examples.ts";
import type { Runs } from "./runs.ts";
import type { StagePanel } from "./stage-panel.ts";
import { STAGES, type StageName } from "./stages.ts";
import { button, iconButton } from "./widgets/controls.ts";
import type { Workspace } from "./workspace.ts";

/** A stage, some text of the line to look at, and what to say. Backquotes mark code. */
const STOPS: readonly (readonly [StageName, string, string])[] = [
  [
    "tokens",
    "n = NEXT(n)",
    "First the text is cut into tokens. `NEXT` is a macro, so the lit line has become many " +
      "more: those with dashed outlines. Point at any line, on either side, to light up its " +
      "counterpart.",
  ],
  [
    "tree",
    "length_of(start)",
    "The parser builds a tree, and the checker gives each expression a type. Here `start` is " +
      "an `int` and the function takes a `long long`, so a `Convert` stands between them.",
  ],
  [
    "passes",
    "length++",
    "The tree is lowered to IR, in which each variable is a slot in memory. Go down the list " +
      "of passes: `promote` turns slots into values that are assigned once, and `inline` brings" +
      " in `is_even`.",
  ],
  [
    "graph",
    "while (n != 1)",
    "The IR is a graph of blocks. The dashed arrow closes the loop, and passes the new `n` " +
      "and `length` as arguments. Drag the slider to watch the passes reshape it.",
  ],
  [
    "playground",
    "length++",
    "This is the whole file's IR, and you may edit it. Run `promote`, then `simplify`, then " +
      "`dead-code`, and see what each one does alone. Ctrl+Z takes a pass back.",
  ],
  [
    "registers",
    "length++",
    "A CPU has few registers. Each bar is the life of one value: a filled dot writes it, and " +
      "a hollow one reads it. A value that does not fit is spilled to the stack.",
  ],
  [
    "assembly",
    "n = NEXT(n)",
    "Four back ends turn the same source into their own instructions. On a CPU, dividing is " +
      "slow, so `n / 2` has become shifts. WebAssembly leaves that to its engine.",
  ],
  [
    "object",
    "length_of(start)",
    "Code and data go into sections, and names into a table of symbols. The compiler cannot " +
      "know where `printf` will be, so it leaves a hole and a relocation that describes it.",
  ],
  [
    "link",
    "realloc",
    "The linker takes what is needed from the C library, gives everything an address, and " +
      "fills each hole. The marked bytes are the ones that it changed.",
  ],
  [
    "size",
    "length_of(start)",
    "That is the executable, which Download gives you. Little of it is this program: most is " +
      "what `scanf` and `printf` need.",
  ],
  [
    "output",
    "The longest has",
    "Here the program runs in Quern's VM, with the input below. Change the limit, and run it " +
      "again with Ctrl+Enter.",
  ],
  [
    "tiers",
    "length_of(start)",
    "The VM interprets a function at first. After 1,000 calls it compiles it quickly, and " +
      "after 10,000 it optimises it by what it has seen. A hot loop is replaced while it runs.",
  ],
  [
    "heap",
    "realloc",
    "Each rectangle is a block from the allocator: its height is its size, and its width its " +
      "life. When the array outgrows its block, `realloc` moves it.",
  ],
  [
    "step",
    "length_of(start)",
    "Last, the interpreter in slow motion. Step through it, backwards too, and watch the " +
      "registers and the stack. The examples have more to see, and TypeScript.",
  ],
];

export class Tour {
  readonly element = html("aside", { class: "tour", "aria-label": "Tour", hidden: true });
  private readonly title = html("h2");
  private readonly progress = html("span", "dim");
  private readonly text = html("p", { "aria-live": "polite" });
  private readonly back = button("Back", () => this.go(this.stop - 1));
  private readonly next = button("Next", () => this.go(this.stop + 1));
  private stop = 0;
  /** What the user had before, which they get back. */
  private earlier: Program | undefined = undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly panel: StagePanel,
    private readonly runs: Runs,
  ) {
    this.next.classList.add("primary");
    this.element.append(
      html(
        "header",
        {},
        this.title,
        this.progress,
        iconButton("End the tour", () => this.end(), "close"),
      ),
      this.text,
      html("footer", {}, this.back, this.next),
    );
    workspace.replaced.listen(() => {
      this.element.hidden = true;
    });
  }

  start(): void {
    if (this.element.hidden) this.earlier = this.workspace.program;
    this.workspace.replace(EXAMPLES[0].program);
    this.element.hidden = false;
    this.go(0);
    this.next.focus();
  }

  private end(): void {
    const { earlier, workspace } = this;
    this.element.hidden = true;
    if (earlier !== undefined && earlier.files !== EXAMPLES[0].program.files)
      workspace.replace(earlier);
  }

  private go(stop: number): void {
    if (stop === STOPS.length) {
      this.end();
      return;
    }
    const { workspace, runs } = this;
    const [stage, mark, text] = STOPS[stop];
    this.stop = stop;
    this.title.textContent = STAGES[stage].title;
    this.progress.textContent = `${stop + 1} of ${STOPS.length}`;
    this.text.replaceChildren(
      ...text.split("`").map((part, index) => (index % 2 === 0 ? part : html("code", {}, part))),
    );
    this.back.disabled = stop === 0;
    this.next.textContent = stop === STOPS.length - 1 ? "Finish" : "Next";
    const origin = originAt(0, lineWith(workspace.program, mark) || 1);
    workspace.visit(origin);
    workspace.lookAt({ origin });
    this.panel.choose(stage);
    const needsRun = STAGES[stage].group === "Run" && stage !== "step";
    if (needsRun && runs.last.run?.program !== workspace.program) runs.start("run");
  }
}
