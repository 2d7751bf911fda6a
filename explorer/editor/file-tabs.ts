/** A tab for each of the program's files, and the ways to add, open, rename and remove one. */
import {
  checkProgram,
  fileOf,
  lineOf,
  MOST_CHARACTERS,
  originAt,
  type ProgramFile,
} from "../../src/inspect/program.ts";
import { html } from "../dom.ts";
import { messageOf } from "../engine.ts";
import { button, field, iconButton, moveByArrows } from "../widgets/controls.ts";
import type { Toast } from "../widgets/toast.ts";
import type { Workspace } from "../workspace.ts";

export class FileTabs {
  readonly element: HTMLElement;
  private readonly list = html("div", {
    class: "file-tabs",
    role: "tablist",
    "aria-label": "Files",
  });
  private shown = 0;
  /** By name: the line that each file was left at. */
  private readonly origins = new Map<string, number>();

  constructor(
    private readonly workspace: Workspace,
    private readonly toast: Toast,
  ) {
    const picker = html("input", { type: "file", multiple: true, hidden: true });
    picker.addEventListener("change", async () => {
      await this.open([...(picker.files ?? [])]);
      picker.value = "";
    });
    this.element = html(
      "div",
      { class: "file-bar", "data-title": "Source" },
      this.list,
      iconButton("Rename or remove this file", () => this.askName(this.shown), "pencil"),
      iconButton("Add a file", () => this.askName(workspace.program.files.length), "plus"),
      iconButton("Open files from this computer, as a new program", () => picker.click(), "folder"),
      picker,
    );
    moveByArrows(this.list);
    workspace.replaced.listen(() => this.origins.clear());
    workspace.visited.listen(({ origin }) => this.draw(fileOf(origin)));
  }

  private draw(shown: number): void {
    const { list, workspace } = this;
    const { files } = workspace.program;
    this.shown = shown;
    while (list.children.length > files.length) list.lastChild?.remove();
    for (const [index, { name }] of files.entries()) {
      const tab = list.children[index] ?? list.appendChild(this.createTab(index));
      if (tab.textContent !== name) tab.textContent = name;
      tab.setAttribute("aria-selected", String(index === shown));
      tab.setAttribute("tabindex", index === shown ? "0" : "-1");
    }
    list.children[shown].scrollIntoView({ inline: "nearest", block: "nearest" });
  }

  private createTab(index: number): HTMLElement {
    const { workspace, origins } = this;
    const tab = html("button", { role: "tab" });
    tab.addEventListener("dblclick", () => this.askName(index));
    tab.addEventListener("click", () => {
      const { program, focus } = workspace;
      origins.set(program.files[fileOf(focus.origin)].name, lineOf(focus.origin));
      const origin = originAt(index, origins.get(program.files[index].name) ?? 1);
      workspace.visit(origin);
      workspace.lookAt({ origin });
    });
    return tab;
  }

  private async open(chosen: readonly File[]): Promise<void> {
    if (chosen.length === 0) return;
    try {
      if (chosen.reduce((total, { size }) => total + size, 0) > MOST_CHARACTERS)
        throw new Error(`the explorer takes at most ${MOST_CHARACTERS >> 20} MB of source`);
      const files = await Promise.all(
        chosen.map(async (file) => ({ name: file.name, text: await file.text() })),
      );
      this.workspace.replace(checkProgram({ ...this.workspace.program, files }));
    } catch (error) {
      this.toast.complain(error);
    }
  }

  /** An index past the last is that of a new file. */
  private askName(index: number): void {
    const { workspace } = this;
    const { files } = workspace.program;
    const old: ProgramFile | undefined = files[index];
    const input = html("input", {
      class: "code",
      value: old?.name,
      placeholder: "util.c",
      required: true,
      spellcheck: "false",
    });
    const complaint = html("p", { class: "complaint", role: "alert" });
    const remove = (): void => {
      workspace.setFiles(files.toSpliced(index, 1), Math.max(index - 1, 0));
      dialog.close();
    };
    const form = html(
      "form",
      {},
      html("h2", {}, old === undefined ? "Add a file" : "Rename the file"),
      field("Name", input),
      html(
        "p",
        "dim",
        "Every .c and .s file is built. The first script is run, and may import the others.",
      ),
      complaint,
      html(
        "footer",
        {},
        old !== undefined && files.length > 1 && button("Remove", remove),
        button("Cancel", () => dialog.close()),
        html("button", "button primary", old === undefined ? "Add" : "Rename"),
      ),
    );
    const dialog = html("dialog", {}, form);
    dialog.addEventListener("close", () => dialog.remove());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const name = input.value.trim();
      try {
        if (files.some((file) => file !== old && file.name === name))
          throw new Error(`'${name}' exists already`);
        workspace.setFiles(files.toSpliced(index, 1, { name, text: old?.text ?? "" }), index);
        dialog.close();
      } catch (error) {
        complaint.textContent = messageOf(error);
      }
    });
    document.body.appendChild(dialog).showModal();
    input.select();
  }
}
