/** What each key does to the line that is being typed. */
import type { Key } from "./keys.ts";

export interface Line {
  line: string;
  cursor: number;
}

const BY_CONTROL: Readonly<Record<string, string>> = {
  a: "home",
  b: "left",
  d: "delete",
  e: "end",
  f: "right",
  h: "backspace",
  n: "down",
  p: "up",
};

/** The plain key that does the same, or "^" and the letter. */
export function actionOf({ name = "", ctrl }: Key): string {
  return ctrl ? (BY_CONTROL[name] ?? `^${name}`) : name;
}

export function edit(state: Line, text: string | undefined, key: Key): void {
  const { line, cursor } = state;
  const before = line.slice(0, cursor);
  const previous = cursor - (/.$/su.exec(before)?.[0].length ?? 0);
  const next = cursor + (/^./su.exec(line.slice(cursor))?.[0].length ?? 0);
  const replace = (start: number, end: number, inserted = ""): void => {
    state.line = line.slice(0, start) + inserted + line.slice(end);
    state.cursor = start + inserted.length;
  };
  const action = actionOf(key);
  const place = { left: previous, right: next, home: 0, end: line.length }[action];
  if (place !== undefined) state.cursor = place;
  else if (action === "backspace") replace(previous, cursor);
  else if (action === "delete") replace(cursor, next);
  else if (action === "^u") replace(0, cursor);
  else if (action === "^k") replace(cursor, line.length);
  else if (action === "^w") replace(before.search(/\S*\s*$/), cursor);
  else if (text !== undefined && !key.ctrl && !key.meta) replace(cursor, cursor, text);
}
