// Libraries, each with a small program from bench/workloads that gives it work: codecs, parsers and
// numeric kernels.

import { join } from "node:path";
import { requireInput } from "../scripts/inputs/catalogue.ts";
import { words } from "./execute.ts";
import { allSources, corpus, own, PROGRAMS, type Program, sources } from "./programs.ts";

interface Library {
  flags: string[];
  library: string[];
  driver: string;
  /** The driver's arguments for each workload. */
  workloads: Record<string, (string | number)[]>;
}

function driven(name: string, { flags, library, driver, workloads }: Library): Program {
  return {
    name,
    flags,
    library,
    mains: { driver: own(driver) },
    linkFlags: ["-lm"],
    workloads: Object.entries(workloads).map(([name, args]) => ({
      name,
      executable: "driver",
      args: args.map(String),
    })),
  };
}

/** Stands in for the headers that a library's configure script would write. */
const CONFIGURED = `-I${own("include")}`;
const sound = (): string => join(requireInput("lame"), "testcase.wav");
const text = (): string => join(requireInput("sqlite"), "sqlite3.c");

async function lz4(): Promise<Program> {
  const folder = join(requireInput("lz4"), "lib");
  const input = await corpus();
  return driven("lz4", {
    flags: [`-I${folder}`],
    library: sources(folder, "lz4 lz4hc xxhash"),
    driver: "lz4.c",
    workloads: {
      fast: ["fast", 10, input],
      high: ["high", 1, input],
      expand: ["expand", 50, input],
      hash: ["hash", 100, input],
    },
  });
}

async function libpng(): Promise<Program> {
  const folder = requireInput("libpng");
  const zlib = await PROGRAMS.zlib();
  const png = allSources(folder).filter((file) => !/(example|pngtest)\.c$/.test(file));
  return driven("libpng", {
    flags: [...zlib.flags, `-I${folder}`, CONFIGURED],
    library: [...png, ...zlib.library],
    driver: "png.c",
    workloads: { write: [2, 1], read: [1, 24] },
  });
}

async function cjson(): Promise<Program> {
  const folder = requireInput("cjson");
  return driven("cjson", {
    flags: [`-I${folder}`],
    library: sources(folder, "cJSON"),
    driver: "json.c",
    workloads: { documents: [20, text()] },
  });
}

async function expat(): Promise<Program> {
  const folder = join(requireInput("expat"), "expat/lib");
  const document = (name: string): string =>
    join(requireInput("expat"), "testdata/largefiles", name);
  return driven("expat", {
    flags: [`-I${folder}`, CONFIGURED],
    library: sources(folder, "xmlparse xmlrole xmltok"),
    driver: "xml.c",
    workloads: {
      records: [document("recset.xml")],
      text: [document("wordnet_glossary-20010201.rdf"), ...Array(6).fill(document("nes96.xml"))],
    },
  });
}

async function pcre2(): Promise<Program> {
  const folder = join(requireInput("pcre2"), "src");
  const parts = `auto_possess compile context extuni find_bracket jit_compile match match_data newline
    ord2utf pattern_info script_run string_utils study tables ucd valid_utf xclass`;
  return driven("pcre2", {
    flags: [
      ...["-DPCRE2_CODE_UNIT_WIDTH=8", "-DSUPPORT_UNICODE", "-DHAVE_MEMMOVE"],
      ...["-include", join(folder, "config.h.generic"), `-I${folder}`, CONFIGURED],
    ],
    library: words(parts).map((part) => join(folder, `pcre2_${part}.c`)),
    driver: "patterns.c",
    workloads: {
      search: [text(), String.raw`\b(\w+)\s*\((?:[^()]|\([^()]*\))*\);`, "(?i)[a-f]+(ing|ed|tion)"],
    },
  });
}

async function kissfft(): Promise<Program> {
  const folder = requireInput("kissfft");
  return driven("kissfft", {
    flags: [`-I${folder}`],
    library: sources(folder, "kiss_fft kiss_fftr"),
    driver: "fourier.c",
    workloads: { powers: [4000, 1024, 4096], mixed: [2000, 1800, 2310] },
  });
}

async function gsm(): Promise<Program> {
  const folder = requireInput("gsm");
  const parts = `add code decode gsm_create gsm_decode gsm_encode long_term lpc preprocess rpe
    short_term table`;
  return driven("gsm", {
    flags: ["-DSASR", "-DNeedFunctionPrototypes=1", `-I${folder}/inc`],
    library: sources(join(folder, "src"), parts),
    driver: "speech.c",
    workloads: { speech: [60, sound()] },
  });
}

async function lame(): Promise<Program> {
  const folder = requireInput("lame");
  return driven("lame", {
    flags: [
      ...["-DSTDC_HEADERS", "-DHAVE_STDINT_H", "-Dieee754_float32_t=float"],
      ...["-include", "stdint.h", `-I${folder}/include`],
    ],
    library: allSources(join(folder, "libmp3lame")),
    driver: "mp3.c",
    workloads: { constant: ["constant", 30, sound()], variable: ["variable", 40, sound()] },
  });
}

async function tommath(): Promise<Program> {
  const folder = requireInput("tommath");
  return driven("tommath", {
    flags: [`-I${folder}`],
    library: allSources(folder),
    driver: "bignums.c",
    workloads: { power: ["power", 2048, 80], digits: ["digits", 40000, 6] },
  });
}

async function stb(): Promise<Program> {
  return driven("stb", {
    flags: [`-I${requireInput("stb")}`],
    library: [own("stb.c")],
    driver: "pictures.c",
    workloads: { write: [20, 1, 1], read: [1, 30, 1], resize: [1, 1, 12] },
  });
}

export const LIBRARIES = { lz4, libpng, cjson, expat, pcre2, kissfft, gsm, lame, tommath, stb };
