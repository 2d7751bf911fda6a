/** `console`. */

import type { ValueList } from "../../heap/cell.ts";
import { defineObject, defineProperties, type Rest } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { asList } from "../core/list.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { inspectValue } from "./inspect.ts";
import { printErrorLine, printLine } from "./output.ts";

const ConsoleObject = defineObject(ObjectPrototype);

function formatValues(values: ValueList): string {
  let text = "";
  for (let index = 0; index < values.length; index++)
    text += (index > 0 ? " " : "") + inspectValue(values[index]);
  return text;
}

defineProperties(
  ConsoleObject,
  {
    log(...values: Rest): void {
      printLine(formatValues(asList(values)));
    },

    error(...values: Rest): void {
      printErrorLine(formatValues(asList(values)));
    },
  },
  Attributes.Plain,
);

defineProperties(GlobalObject, { console: ConsoleObject });
