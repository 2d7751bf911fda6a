// The scripts that run before and after a test. This copy of test262 has its harness folded into
// each folder's shell.js, from which the files are cut out again.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Test } from "./tests.ts";

export const FINISHED = "Test262:Finished";
export const ASYNC_FINISHED = "Test262:AsyncTestComplete";

const OWN_FILES: Readonly<Record<string, string>> = {
  "start.js": `var print = console.log;
    function reportCompare() {}`,
  "end.js": `print("${FINISHED}");`,
  "done.js": `function $DONE(error) {
    print(error ? "Test262:AsyncTestFailure: " + error : "${ASYNC_FINISHED}");
  }`,
  "host.js": `var $262 = {
    global: globalThis,
    detachArrayBuffer: (function (transfer) {
      return function (buffer) { if (!buffer.detached) transfer(buffer, 0); };
    })(Function.prototype.call.bind(ArrayBuffer.prototype.transfer)),
    gc() { if (typeof gc === "function") gc(); },
    clearKeptObjects() {},
  };`,
};

export interface Script {
  path: string;
  text: string;
  isModule: boolean;
}

export class Harness {
  private readonly files = new Map(Object.entries(OWN_FILES));
  private readonly readFolders = new Set<string>();

  constructor(private readonly suite: string) {}

  /** All that one run of a test consists of, in order. The test is the last but one. */
  scriptsOf(test: Test, isStrict: boolean): Script[] {
    const { name, source, flags, includes } = test;
    for (let folder = dirname(name); !this.readFolders.has(folder); folder = dirname(folder)) {
      this.readFolder(folder);
    }
    const usesHost =
      source.includes("$262") || includes.some((file) => /^(detach|async-gc)/.test(file));
    const before = [
      "start.js",
      "assert.js",
      "sta.js",
      ...(flags.includes("async") ? ["done.js"] : []),
      ...(usesHost ? ["host.js"] : []),
      ...includes,
    ];
    const text = isStrict ? `"use strict";${source}` : source;
    const own = { path: join(this.suite, name), text, isModule: flags.includes("module") };
    return [...before.map((file) => this.script(file)), own, this.script("end.js")];
  }

  private script(file: string): Script {
    const text = this.files.get(file);
    if (text === undefined) throw new Error(`the harness has no ${file}`);
    return { path: `harness/${file}`, text, isModule: false };
  }

  private readFolder(folder: string): void {
    this.readFolders.add(folder);
    const path = join(this.suite, folder, "shell.js");
    const parts = existsSync(path) ? readFileSync(path, "utf8").split(/^\/\/ file: (\S+)$/m) : [];
    for (let index = 1; index < parts.length; index += 2)
      this.files.set(parts[index], parts[index + 1]);
  }
}
