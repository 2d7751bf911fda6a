/** The colours of values on a terminal. */

import { getenv } from "../../heap/settings.ts";
import {
  cString,
  type int,
  type int32,
  load,
  nullPointer,
  type Pointer,
  type uint8,
  unsignedLess,
} from "../../system.ts";
import { Ascii } from "../unicode/ascii.ts";
import { isTerminal, Stream } from "./output.ts";

declare function strcmp(one: Pointer, other: Pointer): int32;

/** Each is the parameter of the escape sequence that starts it. */
export enum Style {
  Plain = 0,
  Null = 1,
  Faint = 2,
  Module = 4,
  RegExp = 31,
  Text = 32,
  Number = 33,
  Date = 35,
  Special = 36,
  Undefined = 90,
}

export function paintText(text: string, style: Style): string {
  if (style === Style.Plain) return text;
  const end = style <= Style.Faint ? 22 : style === Style.Module ? 24 : 39;
  return `\x1b[${style}m${text}\x1b[${end}m`;
}

/** The style that a custom inspection function asks for by name. */
export function styleNamed(name: string): Style {
  switch (name) {
    case "number":
    case "bigint":
    case "boolean":
      return Style.Number;
    case "string":
    case "symbol":
      return Style.Text;
    case "special":
      return Style.Special;
    case "undefined":
      return Style.Undefined;
    case "null":
      return Style.Null;
    case "date":
      return Style.Date;
    case "regexp":
      return Style.RegExp;
    default:
      return name === "module" ? Style.Module : Style.Plain;
  }
}

/** Bit `n` says whether file `n` is coloured, once this is no longer negative. */
let colouredStreams: int = -1;

export function isColoured(stream: Stream): boolean {
  if (colouredStreams < 0) {
    colouredStreams = colourBit(Stream.Output) | colourBit(Stream.Error);
  }
  return ((colouredStreams >> stream) & 1) !== 0;
}

/** Follows the variables that Node does. */
function colourBit(stream: Stream): int {
  const forced = getenv(cString("FORCE_COLOR"));
  if (forced !== nullPointer) {
    const level = load<uint8>(forced, 0);
    const isOn = level === 0 || level === Ascii.T || unsignedLess(level - Ascii.Zero - 1, 3);
    return isOn ? 1 << stream : 0;
  }
  if (getenv(cString("NO_COLOR")) !== nullPointer) return 0;
  if (getenv(cString("NODE_DISABLE_COLORS")) !== nullPointer) return 0;
  const terminal = getenv(cString("TERM"));
  const isCapable = terminal !== nullPointer && strcmp(terminal, cString("dumb")) !== 0;
  return isCapable && isTerminal(stream) ? 1 << stream : 0;
}
