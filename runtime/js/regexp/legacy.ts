/** `RegExp.$1` and the other properties that describe the latest match. */
import type { int, Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { substring } from "../core/string.ts";
import { RegExpConstructor } from "./constructor.ts";
import {
  findMatch,
  groupEnd,
  groupText,
  latestPattern,
  latestStart,
  latestSubject,
} from "./search.ts";

/** What was assigned to `RegExp.input`, and the subject that it stands in for. */
let assignedInput: string = "";
let replacedInput: string | undefined;

function latestInput(): string {
  return replacedInput === latestSubject ? assignedInput : latestSubject;
}

function assignInput(value: Value): void {
  assignedInput = toText(value);
  replacedInput = latestSubject;
}

/** Finds the latest match again, and returns its count of groups, or 0. */
function repeatLatestMatch(): int {
  const pattern = latestPattern;
  if (pattern === undefined) return 0;
  findMatch(pattern, latestSubject, latestStart, true);
  return pattern.groupCount;
}

function latestGroup(group: int): string {
  return group < repeatLatestMatch() ? (groupText(latestSubject, group) ?? "") : "";
}

function latestLastGroup(): string {
  const count = repeatLatestMatch();
  return count > 1 ? latestGroup(count - 1) : "";
}

function textBeforeLatest(): string {
  return substring(latestSubject, 0, latestStart);
}

function textAfterLatest(): string {
  return repeatLatestMatch() > 0 ? substring(latestSubject, groupEnd(0), latestSubject.length) : "";
}

defineProperties(RegExpConstructor, {
  get input(): string {
    return latestInput();
  },
  set input(value: Value) {
    assignInput(value);
  },
  get $_(): string {
    return latestInput();
  },
  set $_(value: Value) {
    assignInput(value);
  },
  get lastMatch(): string {
    return latestGroup(0);
  },
  set lastMatch(_ignored: Value) {},
  get "$&"(): string {
    return latestGroup(0);
  },
  set "$&"(_ignored: Value) {},
  get lastParen(): string {
    return latestLastGroup();
  },
  set lastParen(_ignored: Value) {},
  get "$+"(): string {
    return latestLastGroup();
  },
  set "$+"(_ignored: Value) {},
  get leftContext(): string {
    return textBeforeLatest();
  },
  set leftContext(_ignored: Value) {},
  get "$`"(): string {
    return textBeforeLatest();
  },
  set "$`"(_ignored: Value) {},
  get rightContext(): string {
    return textAfterLatest();
  },
  set rightContext(_ignored: Value) {},
  get "$'"(): string {
    return textAfterLatest();
  },
  set "$'"(_ignored: Value) {},
  get $1(): string {
    return latestGroup(1);
  },
  set $1(_ignored: Value) {},
  get $2(): string {
    return latestGroup(2);
  },
  set $2(_ignored: Value) {},
  get $3(): string {
    return latestGroup(3);
  },
  set $3(_ignored: Value) {},
  get $4(): string {
    return latestGroup(4);
  },
  set $4(_ignored: Value) {},
  get $5(): string {
    return latestGroup(5);
  },
  set $5(_ignored: Value) {},
  get $6(): string {
    return latestGroup(6);
  },
  set $6(_ignored: Value) {},
  get $7(): string {
    return latestGroup(7);
  },
  set $7(_ignored: Value) {},
  get $8(): string {
    return latestGroup(8);
  },
  set $8(_ignored: Value) {},
  get $9(): string {
    return latestGroup(9);
  },
  set $9(_ignored: Value) {},
});
