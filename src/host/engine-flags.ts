/**
 * The flags that Quern sets in V8. They hold for the whole process, and V8 ignores a code cache
 * that was made under other flags, so few are left changed after start-up.
 */
import { setFlagsFromString } from "node:v8";
import { largestBodyOf } from "../object/wasm.ts";

/**
 * A command is over in seconds, and V8 spends as long optimising Quern as Quern spends compiling.
 * These make its optimiser cheaper, so that fast code arrives sooner, and grow the young generation
 * in one step.
 */
const COMMAND_FLAGS =
  "--no-turbo-loop-peeling --no-turbo-escape --max-inlined-bytecode-size=80 " +
  "--semi-space-growth-factor=16";
/** V8 complains of a flag that it does not know, so they are set only where they were tried. */
const NEWEST_TUNED_NODE = 24;
const NODE = Number.parseInt(process.versions.node, 10);

/**
 * V8 optimises a function that is often called, but cannot switch to that code in a loop that is
 * running, which leaves an interpreter at half its speed. So in a module up to this size, where that
 * takes a few tenths of a second, each function is optimised when it is first called.
 */
const SMALL_MODULE_BYTES = 2_000_000;
/** The good register allocator takes more than linear time. */
const LARGEST_WELL_ALLOCATED_BODY = 100_000;

export function tuneEngine(): void {
  if (NODE <= NEWEST_TUNED_NODE) setFlagsFromString(COMMAND_FLAGS);
  allocateRegistersWell(true);
}

/**
 * Node 20 gives a large function of WebAssembly, such as an interpreter's loop, a register allocator
 * that is quick, but whose code takes twice the time.
 */
function allocateRegistersWell(isWell: boolean): void {
  if (NODE === 20)
    setFlagsFromString(`--${isWell ? "no-" : ""}turbo-use-mid-tier-regalloc-for-huge-functions`);
}

/** For a whole program that was compiled ahead of time. */
export function tuneForModule(module: Uint8Array): void {
  if (module.length < SMALL_MODULE_BYTES) setFlagsFromString("--no-liftoff");
  allocateRegistersWell(largestBodyOf(module) <= LARGEST_WELL_ALLOCATED_BODY);
}

/** See `Host.compileForSpeed`. */
export function compileForSpeed(module: Uint8Array, isAtOnce: boolean): WebAssembly.Module {
  allocateRegistersWell(true);
  if (!isAtOnce) return new WebAssembly.Module(module);
  setFlagsFromString("--no-liftoff --no-wasm-lazy-compilation");
  try {
    return new WebAssembly.Module(module);
  } finally {
    // Turning off the baseline compiler has also turned off the way up from it.
    setFlagsFromString("--liftoff --wasm-tier-up --wasm-dynamic-tiering --wasm-lazy-compilation");
  }
}
