/** Turns a checked translation unit into an IR module. */
import { Module } from "../../../ir/module.ts";
import type { Target } from "../../../ir/target.ts";
import type { TranslationUnit } from "../tree/declarations.ts";
import type { LowerOptions } from "./options.ts";

export function lower(_unit: TranslationUnit, target: Target, _options: LowerOptions): Module {
  return new Module(target);
}
