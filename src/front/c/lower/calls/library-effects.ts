/** What the C standard promises about its library's functions. */
import { Attribute } from "../../../../ir/module.ts";
import type { Global } from "../../tree/declarations.ts";
import type { LowerOptions } from "../options.ts";

export const PURE_FUNCTION = Attribute.WritesNothing | Attribute.AlwaysReturns;
export const CONST_FUNCTION = PURE_FUNCTION | Attribute.ReadsNothing;

const NEVER_RETURN = /^(abort|exit|_Exit|quick_exit|longjmp)$/;
const ONLY_READ = /^(mem(cmp|chr)|str(n?len|n?cmp|r?chr|c?spn|pbrk|str))$/;
const EXACT_MATH = /^(l{0,2}abs|(fabs|copysign|floor|ceil|trunc|round|fmin|fmax|cbrt)[fl]?)$/;
/** These change nothing but `errno`. */
const FALLIBLE_MATH =
  /^(sqrt|pow|hypot|fmod|exp2?|expm1|log(2|10|1p)?|a?(sin|cos|tan)h?|atan2|ldexp)[fl]?$/;
const OTHERS =
  /^(mem(cpy|move|set)|str(n?cpy|n?cat)|(m|c|re)alloc|free|(f|s|sn)?printf|f?puts|putchar|fputc|fwrite)$/;

/** `__builtin_memcpy` is the library's `memcpy`, whatever the flags or the program say of that. */
export function isSpeltAsBuiltin(global: Global): boolean {
  return global.name.startsWith("__builtin_");
}

/** Whether a function that has the name of a library function may be taken to be that function. */
export function hasStandardMeaning(global: Global, options: LowerOptions): boolean {
  if (isSpeltAsBuiltin(global)) return true;
  if (!options.builtins || !global.isExternal || global.name !== global.symbol) return false;
  return !options.disabledBuiltins.includes(global.name);
}

/** The attributes of a function that this unit does not define; 0 if it is not the library's. */
export function libraryAttributes(global: Global, options: LowerOptions): number {
  return hasStandardMeaning(global, options) ? attributesByName(global.symbol, options) : 0;
}

export function attributesByName(name: string, options: LowerOptions): number {
  if (NEVER_RETURN.test(name)) return Attribute.Library | Attribute.NoReturn;
  if (ONLY_READ.test(name)) return Attribute.Library | PURE_FUNCTION;
  if (EXACT_MATH.test(name)) return Attribute.Library | CONST_FUNCTION;
  if (FALLIBLE_MATH.test(name)) return Attribute.Library | (options.mathErrno ? 0 : CONST_FUNCTION);
  return OTHERS.test(name) ? Attribute.Library : 0;
}
