/** The libraries that people most often forget to link, by the names of what they define. */
import { findLibraryFunction } from "../front/c/library-functions.ts";

const LIBRARIES: readonly (readonly [string, RegExp])[] = [
  ["z", /^((de|in)flate\w*|(un)?compress(2|Bound)?|gz[a-z]+|crc32|adler32|zlibVersion)$/],
  ["bz2", /^BZ2_/],
  ["lzma", /^lzma_/],
  ["zstd", /^ZSTD_/],
  ["png", /^png_/],
  ["sqlite3", /^sqlite3_/],
  ["curl", /^curl_(easy|multi|global|slist)_/],
  ["ssl", /^SSL_/],
  ["crypto", /^(EVP|BIO|BN|ERR|RAND|X509)_/],
  ["ncurses", /^(initscr|endwin|stdscr|wrefresh|printw|wgetch)$/],
  ["readline", /^(readline|add_history|rl_\w+)$/],
  ["crypt", /^crypt(_r)?$/],
  ["gmp", /^__gmp/],
  ["SDL2", /^SDL_/],
  ["stdc++", /^(_Z[NdnST]|__gxx_personality)/],
];

/** `hasMath` says that the C library has the mathematical functions itself. */
export function hintAboutLibrary(symbol: string, hasMath = false): string | undefined {
  const header = findLibraryFunction(symbol)?.header;
  const isMath =
    header === "math.h" || header === "complex.h" || /^fe(get|set|test|clear|raise)/.test(symbol);
  const library = isMath && !hasMath ? "m" : LIBRARIES.find(([, names]) => names.test(symbol))?.[0];
  return library && `did you mean to link with -l${library}?`;
}
