/** Turns what a terminal sends into `keypress` events. */
export interface Key {
  readonly sequence?: string;
  readonly name?: string | undefined;
  readonly ctrl?: boolean;
  readonly meta?: boolean;
  readonly shift?: boolean;
}

const ESCAPE = "\x1b";
const SEQUENCE = new RegExp(`${ESCAPE}(?:[[O][\\d;]*[A-Za-z~]|[^])?|[^]`, "gu");
const CONTROLS = new Map([
  ["\r", "return"],
  ["\n", "enter"],
  ["\t", "tab"],
  ["\b", "backspace"],
  ["\x7f", "backspace"],
  [ESCAPE, "escape"],
  [" ", "space"],
]);
/** By a sequence's last letter, or by its number if it ends in a tilde. */
const SPECIALS: Readonly<Record<string, string>> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  F: "end",
  H: "home",
  Z: "tab",
  P: "f1",
  Q: "f2",
  R: "f3",
  S: "f4",
  1: "home",
  2: "insert",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
  7: "home",
  8: "end",
};

const watched = new WeakSet<object>();

function keyOf(sequence: string): Key {
  const [, number, modifiers = "1", last] = /^.[[O](\d*)(?:;(\d+))?(.)$/.exec(sequence) ?? [];
  if (last !== undefined) {
    const bits = Number(modifiers) - 1;
    return {
      sequence,
      name: SPECIALS[last === "~" ? number : last],
      ctrl: (bits & 4) !== 0,
      meta: (bits & 10) !== 0,
      shift: (bits & 1) !== 0 || last === "Z",
    };
  }
  const meta = sequence.startsWith(ESCAPE);
  const character = meta ? sequence.slice(1) || ESCAPE : sequence;
  const ctrl = character <= "\x1a" && !CONTROLS.has(character);
  const letter = ctrl
    ? String.fromCharCode(character.charCodeAt(0) + 0x60)
    : /^[a-z\d]$/i.exec(character)?.[0].toLowerCase();
  return {
    sequence,
    name: CONTROLS.get(character) ?? letter,
    ctrl,
    meta,
    shift: /^[A-Z]$/.test(character),
  };
}

export function emitKeypressEvents(stream: NodeJS.ReadableStream): void {
  if (watched.has(stream)) return;
  watched.add(stream);
  const decoder = new TextDecoder();
  const take = (chunk: string | Uint8Array): void => {
    const text = typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
    for (const sequence of text.match(SEQUENCE) ?? [])
      stream.emit("keypress", sequence.startsWith(ESCAPE) ? undefined : sequence, keyOf(sequence));
  };
  // Listening for data starts the stream, so that waits until keys are wanted.
  const start = (event: string): unknown =>
    event === "keypress" && stream.off("newListener", start).on("data", take);
  if (stream.listenerCount("keypress") > 0) start("keypress");
  else stream.on("newListener", start);
}
