// The source packages of the `debian` suite, each with its upstream version.

import { debianSource } from "./packages.ts";

const BOOKWORM = {
  libdeflate: "1.14",
  xxhash: "0.8.1",
  lz4: "1.9.4",
  jansson: "2.14",
  fribidi: "1.0.8",
  mawk: "1.3.4.20200120",
  libyaml: "0.2.5",
  ed: "1.19",
  lmdb: "0.9.24",
  expat: "2.5.0",
  gzip: "1.12",
  brotli: "1.0.9",
  libogg: "1.3.5",
  "http-parser": "2.9.4",
  "json-c": "0.16",
  libmd: "1.0.4",
  clzip: "1.13",
  libonig: "6.9.8",
  pcre2: "10.42",
  libsigsegv: "2.14",
  jimtcl: "0.81",
  lzo2: "2.10",
};

export const DEBIAN_PACKAGES: Record<string, (scratch: string) => string> = {
  ...Object.fromEntries(
    Object.entries(BOOKWORM).map(([name, version]) => [
      name,
      (scratch: string) => debianSource(scratch, name, version),
    ]),
  ),
  patch: (scratch) => debianSource(scratch, "patch", "2.8", { suite: "trixie" }),
};
