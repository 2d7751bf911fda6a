import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { gzip, ungzip } from "pako";

const bytes = readFileSync("code.js");
console.log(
  Buffer.from(gzip(bytes)).toString("base64"),
  gunzipSync(gzip(bytes)).equals(bytes),
  bytes.equals(ungzip(gzipSync(bytes))),
);
