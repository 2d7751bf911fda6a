// The source packages of the `debian` suite, each with its upstream version in Debian 12.

export const DEBIAN_PACKAGES: Record<string, string> = {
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
  bc: "1.07.1",
  libogg: "1.3.5",
};
