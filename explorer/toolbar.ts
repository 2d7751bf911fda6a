/** The top of the page: which program, how it is built, and what can be done with it. */
import {
  LEVELS,
  type Program,
  type Settings,
  TARGET_NAMES,
  TARGET_TITLES,
} from "../src/inspect/program.ts";
import { html } from "./dom.ts";
import { Engine, Stopped } from "./engine.ts";
import { EXAMPLES } from "./examples.ts";
import type { Runs } from "./runs.ts";
import type { StagePanel } from "./stage-panel.ts";
import { STAGES } from "./stages.ts";
import { type Draft, linkTo, recall, remember } from "./storage.ts";
import { button, field, iconButton } from "./widgets/controls.ts";
import { icon } from "./widgets/icons.ts";
import type { Toast } from "./widgets/toast.ts";
import type { Workspace } from "./workspace.ts";

const THEME_KEY = "quern-theme";
const DRAFT = "draft";
/** Time for the browser to start reading a download. */
const DOWNLOAD_LIFE = 60_000;

export interface ToolbarParts {
  readonly workspace: Workspace;
  readonly runs: Runs;
  readonly panel: StagePanel;
  readonly draft: Draft;
  readonly toast: Toast;
  startTour(): void;
}

export class Toolbar {
  readonly element: HTMLElement;
  private readonly engine = new Engine();

  constructor(private readonly parts: ToolbarParts) {
    const brand = html(
      "h1",
      "brand",
      html("img", { src: "icon.svg", alt: "" }),
      "Quern",
      html("span", {}, "explorer"),
    );
    const flags = html("input", {
      class: "code",
      placeholder: "-Wall -DNAME=1",
      spellcheck: "false",
      autocapitalize: "off",
    });
    const settings = html(
      "div",
      "settings",
      this.createExamples(),
      this.bind(
        "Target",
        "target",
        choices(TARGET_NAMES.map((name) => [TARGET_TITLES[name], name])),
      ),
      this.bind("Optimisation", "level", choices(LEVELS.map((level) => [`-O${level}`, level]))),
      this.bind("Flags", "flags", flags),
    );
    const actions = html(
      "div",
      "actions",
      button("Tour", parts.startTour, "compass"),
      button("Share", () => this.share(), "link"),
      button("Download", () => this.download(), "download"),
      iconButton("Switch between light and dark", switchTheme, "contrast"),
      this.createRunButton(),
    );
    this.element = html("header", "toolbar", brand, settings, actions);
    document.documentElement.style.colorScheme = recall(THEME_KEY) ?? "";
  }

  private bind(
    label: string,
    key: keyof Settings,
    control: HTMLInputElement | HTMLSelectElement,
  ): HTMLElement {
    const { workspace } = this.parts;
    const read = (): void => {
      control.value = workspace.program[key];
    };
    control.addEventListener("input", () => workspace.adjust({ [key]: control.value }));
    workspace.replaced.listen(read);
    read();
    return field(label, control, false);
  }

  private createExamples(): HTMLElement {
    const { workspace, panel, draft, runs } = this.parts;
    const list = choices([
      ["Examples", ""],
      ["My last edits", DRAFT],
      ...EXAMPLES.map(({ title }, index) => [title, String(index)]),
    ]);
    const [prompt, mine] = list.options;
    prompt.hidden = true;
    const reflect = (): void => {
      const { files } = workspace.program;
      const index = EXAMPLES.findIndex(({ program }) => program.files === files);
      mine.hidden = draft.program === undefined;
      list.value = index >= 0 ? String(index) : draft.program?.files === files ? DRAFT : "";
    };
    list.addEventListener("change", () => {
      if (list.value === DRAFT) return workspace.replace(draft.program as Program);
      const { program, line, stage } = EXAMPLES[Number(list.value)];
      workspace.replace(program, line);
      panel.choose(stage);
      if (STAGES[stage].group === "Run") runs.start("run");
    });
    workspace.changed.listen(reflect);
    reflect();
    return field("Examples", list, false);
  }

  private createRunButton(): HTMLElement {
    const { runs, panel } = this.parts;
    const run = (): void => {
      if (panel.stage !== "tiers" && panel.stage !== "heap") panel.choose("output");
      runs.start("run");
    };
    const toggle = button("Run", () => (runs.isActive ? runs.stop() : run()), "play");
    toggle.classList.add("primary", "run");
    toggle.title = "Ctrl+Enter";
    runs.progressed.listen(() => {
      const { isActive } = runs;
      if (toggle.classList.contains("active") === isActive) return;
      toggle.classList.toggle("active", isActive);
      toggle.replaceChildren(
        icon(isActive ? "stop" : "play"),
        html("span", {}, isActive ? "Stop" : "Run"),
      );
    });
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      toggle.click();
    };
    addEventListener("keydown", onKey, { capture: true });
    return toggle;
  }

  private async share(): Promise<void> {
    const { workspace, toast } = this.parts;
    try {
      const link = await linkTo(workspace.program);
      history.replaceState(null, "", link);
      // Only a secure page has a clipboard, and even that may be refused.
      const isCopied = await navigator.clipboard?.writeText(link).then(
        () => true,
        () => false,
      );
      toast.say(
        isCopied
          ? "Copied a link that holds the whole program."
          : "This page's address now holds the whole program.",
      );
    } catch (error) {
      toast.complain(error);
    }
  }

  private async download(): Promise<void> {
    const { workspace, toast } = this.parts;
    const { program } = workspace;
    const title = TARGET_TITLES[program.target];
    toast.say(`Building for ${title}…`, true);
    try {
      const { name, bytes } = await this.engine.call("executable", { program });
      const href = URL.createObjectURL(
        new Blob([bytes.slice()], { type: "application/octet-stream" }),
      );
      html("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE);
      const advice =
        program.target === "wasm32-wasi"
          ? "It runs on any WASI host."
          : `On Linux, chmod +x makes it runnable.`;
      toast.say(`Built ${name} for ${title}. ${advice}`);
    } catch (error) {
      if (!(error instanceof Stopped)) toast.complain(error);
    }
  }
}

/** Each pair is what is shown, and its value. */
function choices(pairs: readonly (readonly string[])[]): HTMLSelectElement {
  return html("select", {}, ...pairs.map(([text, value]) => new Option(text, value)));
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark =
    style.colorScheme === ""
      ? matchMedia("(prefers-color-scheme: dark)").matches
      : style.colorScheme === "dark";
  style.colorScheme = isDark ? "light" : "dark";
  remember(THEME_KEY, style.colorScheme);
}
