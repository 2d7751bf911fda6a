import { html } from "../dom.ts";

const [LEAST, USUAL, MOST] = [15, 36, 85];
const KEY_STEP = 3;

/** The bar between the halves of the page. It sets `--share`, the first one's percentage. */
export function createSplitter(halves: HTMLElement): HTMLElement {
  const bar = html("div", {
    class: "splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": "The editor's share of the page",
    "aria-valuemin": LEAST,
    "aria-valuemax": MOST,
  });
  let share = USUAL;
  const move = (wanted: number): void => {
    share = Math.min(Math.max(wanted, LEAST), MOST);
    halves.style.setProperty("--share", `${share}%`);
    bar.setAttribute("aria-valuenow", share.toFixed());
  };
  bar.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  });
  bar.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!bar.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = halves.getBoundingClientRect();
    const isStacked = bar.offsetWidth > bar.offsetHeight;
    move(100 * (isStacked ? (clientY - top) / height : (clientX - left) / width));
  });
  bar.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowUp") move(share - KEY_STEP);
    if (key === "ArrowRight" || key === "ArrowDown") move(share + KEY_STEP);
  });
  move(USUAL);
  return bar;
}
