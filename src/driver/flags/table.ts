/** The flags of `quern cc`, `build` and `run` that do something, by how they take a value. */

import { Placement, StackGuard } from "../../back/options.ts";
import { MEMORY_MODES } from "../../ir/managed.ts";
import { TlsModel } from "../../ir/module.ts";
import { FlowProtection } from "../../object/properties.ts";
import { QuernError } from "../../source/error.ts";
import { baseNameOf } from "../../source/path.ts";
import { TIER_NAMES, type TierOptions } from "../../vm/optimise/options.ts";
import { chooseAddon } from "../addon.ts";
import { refuseChecks, wantChecks } from "../checked/options.ts";
import { quoteForMake } from "../dependencies.ts";
import type { Job } from "../job.ts";
import { DEFAULT_PROFILE } from "../profiles.ts";
import {
  applyWarningFlag,
  defineLine,
  oneOf,
  parseCount,
  parseLanguage,
  parseLevel,
  parsePrefixPair,
  parseSeconds,
  parseSize,
  parseStandard,
  parseThreshold,
  valueFrom,
} from "./values.ts";

// A handler's result is ignored; it is `unknown` so that a row can be a single expression.
type Switch = (job: Job) => unknown;
type Toggle = (job: Job, isOn: boolean) => unknown;
type Setter = (job: Job, value: string) => unknown;

function set<Key extends keyof Job>(key: Key, value: Job[Key]): Switch {
  return (job) => Object.assign(job, { [key]: value });
}

function setCode(changes: Partial<Job["code"]>): Switch {
  return (job) => Object.assign(job.code, changes);
}

function setTiers(job: Job, changes: Partial<TierOptions>): void {
  Object.assign(job.tiers, changes);
  job.wantsVm = true;
}

function listDependencies(mode: "instead" | "beside", listsSystemHeaders: boolean): Switch {
  return (job) => {
    Object.assign(job.dependencies, { mode, listsSystemHeaders });
    if (mode === "instead") job.stopAt("preprocessed");
  };
}

function placeCode(placement: Placement): Toggle {
  return (job, isOn) => setCode({ placement: isOn ? placement : Placement.FixedAddress })(job);
}

function protectFlow(job: Job, kind: string): void {
  const { Branches, Returns } = FlowProtection;
  const choices = { full: Branches | Returns, branch: Branches, return: Returns, none: 0 };
  job.code.flowProtection = valueFrom("-fcf-protection", kind, choices);
}

/** Spec files are gcc's own language. These four are how `dpkg-buildflags` changes a default. */
function applySpecs(job: Job, path: string): void {
  const names = ["pie-compile", "pie-link", "no-pie-compile", "no-pie-link"];
  const name = oneOf(
    "-specs",
    baseNameOf(path),
    names.map((stem) => `${stem}.specs`),
  );
  if (name === "no-pie-link.specs") job.isPie ??= false;
  if (name === "no-pie-compile.specs" && job.code.placement === Placement.IndependentExecutable)
    job.code.placement = Placement.FixedAddress;
}

function passToAssembler(job: Job, flag: string): void {
  if (flag.startsWith("-I")) job.directories.user.push(flag.slice(2));
  else if (/^--(no)?execstack$/.test(flag)) job.needsExecutableStack = flag === "--execstack";
  else if (
    !/^(--64|--(no-|fatal-)?warn(ings)?|-W|--?g.*|-mrelax-relo.*|-mbranches-within-32B-boundaries|--(no)?compress-debug-sections.*)$/.test(
      flag,
    )
  ) {
    throw new QuernError(`unknown assembler option '${flag}'`);
  }
}

/** Flags that stand alone. */
export const SWITCHES: Record<string, Switch> = {
  "-c": (job) => job.stopAt("object"),
  "-S": (job) => job.stopAt("asm"),
  "-E": (job) => job.stopAt("preprocessed"),
  "-fsyntax-only": (job) => job.stopAt("nothing"),
  "-v": set("isVerbose", true),
  "--verbose": set("isVerbose", true),
  "--open-world": set("isOpenWorld", true),

  "-w": (job) => Object.assign(job.warnings, { silent: true }),
  "-pedantic": (job) => applyWarningFlag(job.warnings, "pedantic"),
  "-pedantic-errors": (job) => applyWarningFlag(job.warnings, "error=pedantic"),

  "-ansi": set("dialect", { year: 1989, gnu: false }),
  "-trigraphs": set("hasTrigraphs", true),
  "-undef": set("hasPredefinedMacros", false),
  "-nostdinc": set("usesStandardIncludes", false),
  "-P": (job) => Object.assign(job.printing, { hasLineMarkers: false }),
  "-C": (job) => Object.assign(job.printing, { hasComments: true }),
  "-dM": (job) => Object.assign(job.printing, { definitions: "only" }),
  "-dD": (job) => Object.assign(job.printing, { definitions: "in place" }),
  "-M": listDependencies("instead", true),
  "-MM": listDependencies("instead", false),
  "-MD": listDependencies("beside", true),
  "-MMD": listDependencies("beside", false),
  "-MP": (job) => Object.assign(job.dependencies, { addsPhonyTargets: true }),
  "-MG": (job) => Object.assign(job.dependencies, { allowsMissingHeaders: true }),

  "-fstack-protector-strong": set("stackGuard", StackGuard.Arrays),
  "-fstack-protector-all": set("stackGuard", StackGuard.All),
  "-fcf-protection": (job) => protectFlow(job, "full"),
  "-mred-zone": setCode({ redZone: true }),
  "-mno-red-zone": setCode({ redZone: false }),
  "-ffast-math": (job) => Object.assign(job.lowering, { mathErrno: false }),
  "--typecheck": set("checksTypes", true),

  "--checked": (job) => wantChecks(job, "address,undefined"),
  "--verify": setCode({ verify: true }),
  "-fprofile-generate": set("profileOutput", DEFAULT_PROFILE),
  "-fprofile-use": (job) => job.profileInputs.push(DEFAULT_PROFILE),
  "--no-cache": set("usesCache", false),
  "--time-passes": set("timesPasses", true),
  "-ftime-report": set("timesPasses", true),

  "-shared": set("linkKind", "shared"),
  "--library": set("linkKind", "library"),
  "--addon": chooseAddon,
  "-r": set("linkKind", "relocatable"),
  "-static": set("isStatic", true),
  "-static-pie": (job) => Object.assign(job, { isStatic: true, isPie: true }),
  "-pie": set("isPie", true),
  "-no-pie": set("isPie", false),
  "-nostartfiles": set("usesStartFiles", false),
  "-nolibc": set("usesLibc", false),
  "-nodefaultlibs": (job) => Object.assign(job, { usesLibc: false, usesSupport: false }),
  "-nostdlib": (job) =>
    Object.assign(job, { usesStartFiles: false, usesLibc: false, usesSupport: false }),
  "-s": (job) => job.inputs.push("-s"),
  "-rdynamic": (job) => job.inputs.push("--export-dynamic"),
  "-export-dynamic": (job) => job.inputs.push("--export-dynamic"),
  "--vm": set("wantsVm", true),
  "--no-osr": (job) => setTiers(job, { replacesOnStack: false }),
  "--trace-tiers": (job) => setTiers(job, { isTraced: true }),
  "-pthread": (job) => {
    job.macroLines.unshift(defineLine("_REENTRANT"));
    job.impliedLibraries.push("-lpthread");
  },
};

/** `-fNAME` and `-fno-NAME`. */
export const TOGGLES: Record<string, Toggle> = {
  PIC: placeCode(Placement.SharedLibrary),
  pic: placeCode(Placement.SharedLibrary),
  PIE: placeCode(Placement.IndependentExecutable),
  pie: placeCode(Placement.IndependentExecutable),
  "semantic-interposition": (job, isOn) => Object.assign(job, { allowsInterposition: isOn }),
  "stack-protector": (job, isOn) =>
    Object.assign(job, { stackGuard: isOn ? StackGuard.Arrays : StackGuard.None }),
  "stack-clash-protection": (job, isOn) => Object.assign(job.code, { probesStack: isOn }),
  "function-sections": (job, isOn) => Object.assign(job.code, { functionSections: isOn }),
  "data-sections": (job, isOn) => Object.assign(job.code, { dataSections: isOn }),
  "omit-frame-pointer": (job, isOn) => Object.assign(job.code, { framePointer: !isOn }),
  "asynchronous-unwind-tables": (job, isOn) => Object.assign(job.code, { unwindTables: isOn }),
  "unwind-tables": (job, isOn) => isOn && Object.assign(job.code, { unwindTables: true }),
  wrapv: (job, isOn) => Object.assign(job.lowering, { wrapsSigned: isOn }),
  "strict-overflow": (job, isOn) => Object.assign(job.lowering, { wrapsSigned: !isOn }),
  "strict-aliasing": (job, isOn) => Object.assign(job, { strictAliasing: isOn }),
  builtin: (job, isOn) => Object.assign(job.lowering, { builtins: isOn }),
  "math-errno": (job, isOn) => Object.assign(job.lowering, { mathErrno: isOn }),
  common: (job, isOn) => Object.assign(job.lowering, { common: isOn }),
  "gnu89-inline": (job, isOn) => Object.assign(job, { gnu89Inline: isOn }),
  "lax-vector-conversions": (job, isOn) => Object.assign(job, { hasLaxVectors: isOn }),
  "ms-extensions": (job, isOn) => Object.assign(job, { hasMsExtensions: isOn }),
  "short-enums": (job, isOn) => Object.assign(job, { hasShortEnums: isOn }),
  "tree-loop-distribute-patterns": (job, isOn) =>
    Object.assign(job, { recognisesLoopIdioms: isOn }),
  lto: (job, isOn) => Object.assign(job, { wantsWholeProgram: isOn }),
  freestanding: (job, isOn) => Object.assign(job, { isHosted: !isOn }),
  hosted: (job, isOn) => Object.assign(job, { isHosted: isOn }),
  "signed-char": (job, isOn) => Object.assign(job, { charIsSigned: isOn }),
  "unsigned-char": (job, isOn) => Object.assign(job, { charIsSigned: !isOn }),
  "diagnostics-color": (job, isOn) => Object.assign(job, { colour: isOn }),
  "color-diagnostics": (job, isOn) => Object.assign(job, { colour: isOn }),
};

/** Flags with a value that is joined to them (after `=`, if they start with `--`) or comes next. */
export const WITH_VALUE: Record<string, Setter> = {
  "-o": (job, output) => Object.assign(job, { output }),
  "-I": (job, path) => job.directories.user.push(path),
  "-D": (job, definition) => job.macroLines.push(defineLine(definition)),
  "-U": (job, name) => job.macroLines.push(`#undef ${name.split(/[\r\n\\]/)[0]}`),
  "-l": (job, name) => job.inputs.push(`-l${name}`),
  "-L": (job, path) => job.inputs.push(`-L${path}`),
  "-x": (job, name) => Object.assign(job, { language: parseLanguage(name) }),
  "-B": (job, path) => job.prefixes.push(path),
  "-u": (job, symbol) => job.inputs.push("-u", symbol),
  "-z": (job, keyword) => job.inputs.push("-z", keyword),
  "-T": (job, script) => job.inputs.push("-T", script),
  "-iquote": (job, path) => job.directories.quote.push(path),
  "-isystem": (job, path) => job.directories.system.push(path),
  "-idirafter": (job, path) => job.directories.after.push(path),
  "-isysroot": (job, sysroot) => Object.assign(job, { sysroot }),
  "-include": (job, path) => job.forcedIncludes.push(path),
  "-MF": (job, file) => Object.assign(job.dependencies, { file }),
  "-MT": (job, target) => job.dependencies.targets.push(target),
  "-MQ": (job, target) => job.dependencies.targets.push(quoteForMake(target)),
  "--include": (job, path) => job.forcedIncludes.push(path),
  "--output": (job, output) => Object.assign(job, { output }),
  "--std": (job, name) => Object.assign(job, { dialect: parseStandard(name) }),
  "--embed-dir": (job, path) => job.directories.after.push(path),
  "--embed": (job, pattern) => job.embedded.push(pattern),
  "--sysroot": (job, sysroot) => Object.assign(job, { sysroot }),
  "--target": (job, triple) => job.chooseTarget(triple),
  "--max-memory": (job, size) =>
    Object.assign(job, { memoryLimit: parseSize("--max-memory", size) }),
  "--timeout": (job, time) => Object.assign(job, { timeLimit: parseSeconds("--timeout", time) }),
  "--libc": (job, name) =>
    Object.assign(job, { libc: oneOf("--libc", name, ["bundled", "system"]) }),
  "--write-profile": (job, profileOutput) => Object.assign(job, { profileOutput }),
  "--profile": (job, path) => job.profileInputs.push(path),
  "--memory": (job, name) => Object.assign(job, { memory: oneOf("--memory", name, MEMORY_MODES) }),
  "--dir": (job, folder) => job.runFolders.push(folder),
  "--max-tier": (job, name) =>
    setTiers(job, { maxTier: TIER_NAMES.indexOf(oneOf("--max-tier", name, TIER_NAMES)) }),
  "--baseline-threshold": (job, count) =>
    setTiers(job, { baselineThreshold: parseThreshold("--baseline-threshold", count) }),
  "--optimizing-threshold": (job, count) =>
    setTiers(job, { optimizingThreshold: parseThreshold("--optimizing-threshold", count) }),
  "--fail-guards": (job, seed) =>
    setTiers(job, { guardFailureSeed: parseCount("--fail-guards", seed) }),
  "--emit": (job, name) =>
    job.stopAt(oneOf("--emit", name, ["tokens", "ast", "lowered", "ir", "asm", "object"])),
  "--threads": (job, count) => Object.assign(job, { threads: parseCount("--threads", count) }),
  "--disable-pass": (job, names) => job.disabledPasses.push(...names.split(",")),
  "--dump-pass": (job, names) => job.dumpedPasses.push(...names.split(",")),
  "--entry": (job, symbol) => job.inputs.push("-e", symbol),
  "--param": () => undefined,
};

/** Flags whose value always comes next. */
export const WITH_NEXT_VALUE: Record<string, Setter> = {
  "-Xlinker": (job, argument) => job.inputs.push(argument),
  "-Xassembler": passToAssembler,
  "-e": (job, symbol) => job.inputs.push("-e", symbol),
  "-target": WITH_VALUE["--target"],
};

/** Flags whose value, which may be empty, is always joined to them. The first that fits wins. */
export const WITH_JOINED_VALUE: Record<string, Setter> = {
  "-O": (job, level) =>
    Object.assign(job, { optimization: parseLevel(level), isForDebugger: level === "g" }),
  "-std=": WITH_VALUE["--std"],
  "-Wl,": (job, list) => job.inputs.push(...list.split(",").filter((part) => part !== "")),
  "-Wa,": (job, list) => {
    for (const flag of list.split(",")) passToAssembler(job, flag);
  },
  "-W": (job, name) => applyWarningFlag(job.warnings, name),
  "-fno-builtin-": (job, name) =>
    Object.assign(job.lowering, { disabledBuiltins: [...job.lowering.disabledBuiltins, name] }),
  "-fsanitize=": wantChecks,
  "-fno-sanitize=": refuseChecks,
  "-fvisibility=": (job, name) => {
    const choices = ["default", "hidden", "protected", "internal"] as const;
    job.lowering.visibility = oneOf("-fvisibility", name, choices);
  },
  "-fcf-protection=": protectFlow,
  "-specs=": applySpecs,
  "-march=": (job, processor) => Object.assign(job, { processor }),
  "-ftls-model=": (job, name) => {
    job.code.tlsModel = valueFrom("-ftls-model", name, {
      "global-dynamic": TlsModel.GlobalDynamic,
      "local-dynamic": TlsModel.LocalDynamic,
      "initial-exec": TlsModel.InitialExec,
      "local-exec": TlsModel.LocalExec,
    });
  },
  "-fdiagnostics-color=": (job, when) => {
    const choices = { always: true, never: false, auto: undefined };
    job.colour = valueFrom("-fdiagnostics-color", when, choices);
  },
  "-flto=": set("wantsWholeProgram", true),
  "-fprofile-generate=": WITH_VALUE["--write-profile"],
  "-fprofile-use=": WITH_VALUE["--profile"],
  "-fmax-errors=": (job, count) =>
    Object.assign(job.warnings, { errorLimit: parseCount("-fmax-errors", count) }),
  "-ffile-prefix-map=": (job, pair) => {
    for (const map of [job.prefixMap, job.debugPrefixMap])
      map.push(parsePrefixPair("-ffile-prefix-map", pair));
  },
  "-fdebug-prefix-map=": (job, pair) =>
    job.debugPrefixMap.push(parsePrefixPair("-fdebug-prefix-map", pair)),
  "-fmacro-prefix-map=": (job, pair) =>
    job.prefixMap.push(parsePrefixPair("-fmacro-prefix-map", pair)),
};
