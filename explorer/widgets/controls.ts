/** The small controls that the page is made of. */
import { type Child, html } from "../dom.ts";
import { type IconName, icon } from "./icons.ts";

export function button(text: string, press: () => void, picture?: IconName): HTMLButtonElement {
  const made = html(
    "button",
    { class: "button", type: "button" },
    picture && icon(picture),
    html("span", {}, text),
  );
  made.addEventListener("click", press);
  return made;
}

export function iconButton(label: string, press: () => void, picture: IconName): HTMLButtonElement {
  const made = html(
    "button",
    { class: "button plain", type: "button", "aria-label": label, title: label },
    icon(picture),
  );
  made.addEventListener("click", press);
  return made;
}

export function field(label: string, control: HTMLElement, showsLabel = true): HTMLElement {
  control.setAttribute("aria-label", label);
  if (!showsLabel) control.title = label;
  return html("label", "field", showsLabel && html("span", {}, label), control);
}

export function slider(label: string, slide: (value: number) => void): HTMLInputElement {
  const made = html("input", { type: "range", min: 0, "aria-label": label });
  made.addEventListener("input", () => slide(made.valueAsNumber));
  return made;
}

/** What stands in the place of a view that has nothing to show. */
export function notice(text: string, ...others: readonly Child[]): HTMLElement {
  return html("div", "notice", html("p", {}, text), ...others);
}

/** Each entry is the class that gives a swatch its look, and what that means. */
export function legend(entries: readonly (readonly [string, string])[]): HTMLElement {
  return html(
    "ul",
    "legend",
    ...entries.map(([look, text]) => html("li", {}, html("i", `swatch ${look}`), text)),
  );
}

/** The class of one of the colours that tell things apart. */
export function hue(index: number): string {
  return `hue-${index % 8}`;
}

/** In a list of tabs, the arrow keys, Home and End choose another. */
export function moveByArrows(list: HTMLElement): void {
  list.addEventListener("keydown", (event) => {
    const tabs = [...list.querySelectorAll<HTMLElement>("[role=tab]")];
    const at = tabs.indexOf(event.target as HTMLElement);
    const moves: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      Home: 0,
      End: -1,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const tab = tabs.at(moves[event.key] % tabs.length);
    tab?.focus();
    tab?.click();
  });
}
