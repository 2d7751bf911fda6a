// What ownership inference leaves of the counts, and that the test mode notices a wrong one.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { applyFlags } from "../../../src/driver/flags/parse.ts";
import { Job } from "../../../src/driver/job.ts";
import { linkProgram } from "../../../src/driver/link.ts";
import { compileScripts } from "../../../src/driver/script/compile.ts";
import { Session } from "../../../src/driver/session.ts";
import { createNodeHost } from "../../../src/host/node.ts";
import { parseModule } from "../../../src/ir/text/parse.ts";
import { printFunction } from "../../../src/ir/text/print.ts";
import { CountChanges } from "../../../src/opt/managed/counting/changes.ts";
import { lowerManaged } from "../../../src/opt/optimize.ts";
import { Diagnostics } from "../../../src/source/diagnostics.ts";
import { SourceMap } from "../../../src/source/source-map.ts";
import { scratchFolder } from "../../support/oracles.ts";
import { ROOT } from "../../support/quern.ts";

/**
 * The calls that are left of a function of two references, in order. At -Os no change is in line.
 */
function callsIn(body) {
  const module = parseModule(`managed counted
    function @make never_drops
    function @look never_drops
    function @change
    function @subject (ref, ref, i32) -> (ref) {
    b0(%0: ref, %1: ref, %2: i32):
      %3: ptr = cell_address %0
      ${body}
    }`);
  lowerManaged(module, { level: 2, forSize: true, verify: true });
  const text = printFunction(module, module.find("subject").body);
  return [...text.matchAll(/call @(?:js\.)?(\w+?)(?:Word)? /g)].map(([, name]) => name).join(" ");
}

const call = (name, value) => `call @${name} (${value}) as (ref) -> ()`;
const MAKE = "%4: ref = call @make () as () -> (ref)";
const LOAD = "%4: ref = load %3 #8 !pointer !8";
const END = "return (ref 3)";

test.each([
  ["a parameter is borrowed across anything", [call("change", "%0"), END], "change"],
  ["a field is borrowed where nothing drops", [LOAD, call("look", "%4"), END], "look"],
  ["a field is counted across a drop", [LOAD, call("change", "%4"), END], "retain change release"],
  ["a result moves into a return", [MAKE, "return (%4)"], "make"],
  ["a result moves into a store", [MAKE, "store %3, %4 #8", END], "make release"],
  ["a parameter that is returned is retained", ["return (%1)"], "retain"],
  ["a result that is never used is released", [MAKE, END], "make release"],
  [
    "a field is borrowed across a store to another",
    [LOAD, "store %3, ref 3 #16 !pointer !16", call("look", "%4"), END],
    "release look",
  ],
  [
    "a field is counted across a store to the same",
    [LOAD, "%5: ptr = cell_address %1", "store %5, ref 3 #8 !pointer !8", call("look", "%4"), END],
    "retain release look release",
  ],
  [
    "a result outlives what is borrowed from it",
    [MAKE, "%5: ptr = cell_address %4", "%6: ref = load %5 #8", call("look", "%6"), END],
    "make look release",
  ],
  [
    "a field is counted only on the way to a rare drop",
    [LOAD, "branch %2 !unlikely -> b1, b2", "b1:", call("change", "%4"), END, "b2:", END],
    "retain change release",
  ],
])("%s", (_, lines, calls) => {
  expect(callsIn(lines.join("\n"))).toBe(calls);
});

describe("QUERN_GC=verify", () => {
  afterEach(() => vi.restoreAllMocks());

  function run(text) {
    const [source, executable] = ["program.mjs", "program"].map((name) =>
      join(scratchFolder(), name),
    );
    writeFileSync(source, text);
    const job = new Job("build");
    applyFlags(job, ["--memory=rc", "-O0", source]);
    const session = new Session(
      job,
      Object.create(createNodeHost(), { packageFolder: { value: ROOT } }),
    );
    const inputs = [
      "--gc-sections",
      { name: "program.o", contents: compileScripts(session).output },
    ];
    const { bytes } = linkProgram(session, inputs, "program", new Diagnostics(new SourceMap()));
    writeFileSync(executable, bytes, { mode: 0o755 });
    return spawnSync(executable, { env: { QUERN_GC: "verify" }, encoding: "utf8" });
  }

  const DROPS = "function make() { return [1]; } make();";
  const KEEPS = "let kept; function keep(list) { kept ??= list; } keep([1]); keep([2]);";
  const { release } = CountChanges.prototype;
  function releaseTwice(value, isRare) {
    release.call(this, value, isRare);
    release.call(this, value, isRare);
  }

  test("passes a program whose counts are right", () => {
    expect(run(DROPS + KEEPS)).toMatchObject({ status: 0, stderr: "" });
  });

  test.each([
    ["a leak", "release", () => {}, DROPS, /\d+ cells were never freed/],
    ["a count too high", "release", () => {}, KEEPS, /count more references than they have/],
    ["a cell freed in use", "retain", () => {}, KEEPS, /freed while in use/],
    ["a second release", "release", releaseTwice, DROPS, /freed twice/],
  ])("finds %s", (_, change, fault, text, message) => {
    vi.spyOn(CountChanges.prototype, change).mockImplementation(fault);
    expect(run(text)).toMatchObject({ status: 134, stderr: expect.stringMatching(message) });
  });
});
