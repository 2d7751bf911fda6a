/** The functions of the C library that several parts of the runtime call. */
import type { double, int32, Pointer, word } from "../../system.ts";

export declare function memcpy(to: Pointer, from: Pointer, size: word): Pointer;
export declare function memmove(to: Pointer, from: Pointer, size: word): Pointer;
export declare function memset(to: Pointer, byte: int32, size: word): Pointer;
export declare function memcmp(one: Pointer, other: Pointer, size: word): int32;
export declare function fmod(dividend: double, divisor: double): double;
export declare function memchr(bytes: Pointer, byte: int32, size: word): Pointer;
export declare function malloc(size: word): Pointer;
export declare function write(file: int32, bytes: Pointer, size: word): word;
export declare function strlen(text: Pointer): word;
