/** One frame of a stack trace, as `Error.prepareStackTrace` is handed it. */
import type { int, Value } from "../../system.ts";
import { defineObject, defineProperties, defineShape } from "../core/declare.ts";
import { throwIncompatibleReceiver } from "../core/errors.ts";
import { JSObject } from "../core/object.ts";
import { ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { substring } from "../core/string.ts";

const SPACE = 0x20;
const DOT = 0x2e;
const NEW = "new ";

export class CallSite extends JSObject {
  /** `owner` is a function's name, alone or after "new " or a class's name and a dot. */
  constructor(
    shape: Shape,
    readonly owner: string,
    readonly file: string,
    readonly line: int,
    readonly column: int,
  ) {
    super(shape);
  }

  get isConstructor(): boolean {
    return this.owner.length > NEW.length && substring(this.owner, 0, NEW.length) === NEW;
  }

  get functionName(): string {
    const owner = this.owner;
    let start = owner.length;
    while (
      start > 0 &&
      owner.charCodeAt(start - 1) !== SPACE &&
      owner.charCodeAt(start - 1) !== DOT
    ) {
      start--;
    }
    return substring(owner, start, owner.length);
  }

  /** The class of a method; otherwise empty. */
  get typeName(): string {
    const end = this.owner.length - this.functionName.length - 1;
    return end > 0 && this.owner.charCodeAt(end) === DOT ? substring(this.owner, 0, end) : "";
  }

  describe(): string {
    const place = `${this.file}:${this.line}:${this.column}`;
    return this.owner.length === 0 ? place : `${this.owner} (${place})`;
  }
}

const CallSitePrototype = defineObject(ObjectPrototype);
export const CALL_SITE_SHAPE = defineShape(CallSite, CallSitePrototype);

function thisSite(receiver: Value): CallSite {
  if (receiver instanceof CallSite) return receiver;
  throwIncompatibleReceiver("of CallSite", receiver);
}

function nullIfEmpty(name: string): Value {
  return name.length === 0 ? null : name;
}

/** What a compiled frame does not keep, and what it never is. */
function giveUndefined(): undefined {
  return undefined;
}

function giveFalse(): boolean {
  return false;
}

defineProperties(CallSitePrototype, {
  getColumnNumber(): int {
    return thisSite(this).column;
  },
  getEvalOrigin: giveUndefined,
  getFileName(): string {
    return thisSite(this).file;
  },
  getFunction: giveUndefined,
  getFunctionName(): Value {
    return nullIfEmpty(thisSite(this).functionName);
  },
  getLineNumber(): int {
    return thisSite(this).line;
  },
  getMethodName(): Value {
    const site = thisSite(this);
    return site.typeName.length === 0 ? null : site.functionName;
  },
  getScriptNameOrSourceURL(): string {
    return thisSite(this).file;
  },
  getThis: giveUndefined,
  getTypeName(): Value {
    return nullIfEmpty(thisSite(this).typeName);
  },
  isAsync: giveFalse,
  isConstructor(): boolean {
    return thisSite(this).isConstructor;
  },
  isEval: giveFalse,
  isNative: giveFalse,
  isToplevel(): boolean {
    const site = thisSite(this);
    return !site.isConstructor && site.typeName.length === 0;
  },
  toString(): string {
    return thisSite(this).describe();
  },
});
