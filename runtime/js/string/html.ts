/** Annex B's methods that wrap a string in an HTML tag. */
import type { Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { StringPrototype } from "../core/prototypes.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { Ascii } from "../unicode/ascii.ts";
import { thisText } from "./receiver.ts";

/** CreateHTML. */
function inTag(
  text: string,
  tag: string,
  attribute: string = "",
  value: Value = undefined,
): string {
  if (attribute.length === 0) return `<${tag}>${text}</${tag}>`;
  const raw = toText(value);
  const escaped = new StringBuilder();
  for (let index = 0; index < raw.length; index++) {
    if (raw.charCodeAt(index) === Ascii.Quote) escaped.append("&quot;");
    else escaped.appendUnit(raw.charCodeAt(index));
  }
  return `<${tag} ${attribute}="${escaped.finish()}">${text}</${tag}>`;
}

defineProperties(StringPrototype, {
  anchor(name: Value): string {
    return inTag(thisText(this, "anchor"), "a", "name", name);
  },
  big(): string {
    return inTag(thisText(this, "big"), "big");
  },
  blink(): string {
    return inTag(thisText(this, "blink"), "blink");
  },
  bold(): string {
    return inTag(thisText(this, "bold"), "b");
  },
  fixed(): string {
    return inTag(thisText(this, "fixed"), "tt");
  },
  fontcolor(color: Value): string {
    return inTag(thisText(this, "fontcolor"), "font", "color", color);
  },
  fontsize(size: Value): string {
    return inTag(thisText(this, "fontsize"), "font", "size", size);
  },
  italics(): string {
    return inTag(thisText(this, "italics"), "i");
  },
  link(href: Value): string {
    return inTag(thisText(this, "link"), "a", "href", href);
  },
  small(): string {
    return inTag(thisText(this, "small"), "small");
  },
  strike(): string {
    return inTag(thisText(this, "strike"), "strike");
  },
  sub(): string {
    return inTag(thisText(this, "sub"), "sub");
  },
  sup(): string {
    return inTag(thisText(this, "sup"), "sup");
  },
});
