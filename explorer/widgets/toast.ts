import { html } from "../dom.ts";
import { messageOf } from "../engine.ts";

const LIFE = 6000;

/** A short message at the foot of the page. */
export class Toast {
  readonly element = html("div", { class: "toast", role: "status" });
  private timer = 0;

  constructor() {
    this.element.addEventListener("click", () => this.say(""));
  }

  say(text: string, stays = false): void {
    this.element.textContent = text;
    this.element.classList.remove("complaint");
    clearTimeout(this.timer);
    if (!stays && text !== "") this.timer = setTimeout(() => this.say(""), LIFE);
  }

  complain(error: unknown): void {
    this.say(messageOf(error).slice(0, 600));
    this.element.classList.add("complaint");
  }
}
