/** The effects of the C library's functions. None of them changes memory that it is not shown. */
import { CLOSE, FREE, type LibraryFunction, Role } from "../library.ts";
import { advance } from "./arithmetic.ts";
import type { Call } from "./call.ts";
import { allBut, between } from "./facts.ts";
import { Passing, Range } from "./routine.ts";
import type { State } from "./state.ts";
import { Value, ZERO } from "./values.ts";

const UNBOUNDED = Number.POSITIVE_INFINITY;
const DESCRIPTOR_SIZE = 4;
const FAILURE = new Value(null, -1);

export function callLibrary(call: Call, known: LibraryFunction, state: State): void {
  const { role, releaser } = known;
  const releases = role === Role.Releases || role === Role.Resizes;
  if (!call.checkArguments(state, releases ? 0 : -1)) return;
  if (!releases) touchArguments(call, known, state);
  switch (role) {
    case Role.Borrows:
    case Role.LooksUp:
      call.finish(state, call.unknownResult(state));
      break;
    case Role.ReturnsFirst: {
      const [target, byte, size] = [0, 1, 2].map((index) => call.value(index));
      if (call.name === "memset" && byte.equals(ZERO) && size.term === null)
        clear(call, state, target, size.offset);
      call.finish(state, target);
      break;
    }
    case Role.Finds: {
      const missing = state.copy();
      const result = call.unknownResult(state);
      call.finish(state, advance(state, call.value(0), result, 1));
      missing.lastFallback = state.terms.now;
      call.finish(missing, ZERO);
      break;
    }
    case Role.AcquiresUnlessGiven:
      if (state.isZero(call.value(known.buffer))) acquire(call, state, releaser);
      else {
        state.escape(call.value(known.buffer));
        call.finish(state, call.unknownResult(state));
      }
      break;
    case Role.Adopts:
      state.escape(call.value(0));
      acquire(call, state, releaser);
      break;
    case Role.Acquires:
      acquire(call, state, releaser);
      break;
    case Role.AcquiresThrough:
      acquireThrough(call, known, state);
      break;
    case Role.Supplies:
      supply(call, state);
      break;
    case Role.Releases:
      call.inspector.release(state, call.value(0), releaser, call.use(0));
      call.finish(state, state.terms.fresh().value);
      break;
    case Role.Resizes:
      resize(call, state);
  }
}

function touchArguments(call: Call, { role, buffer }: LibraryFunction, state: State): void {
  for (const [index, { passing }] of call.args.entries()) {
    const value = call.values[index];
    if (
      (passing & Passing.Pointer) === 0 ||
      (role !== Role.AcquiresUnlessGiven && index === buffer)
    )
      continue;
    if ((passing & Passing.Constant) === 0) state.blur(value);
    else if ((passing & Passing.Untyped) !== 0) state.share(value);
  }
}

function clear(call: Call, state: State, pointer: Value, size: number): void {
  const origin = call.inspector.step(state, `'${call.name}' fills the memory with zeros`);
  state.store(pointer, size, new Value(null, 0, origin), true);
}

function acquire(call: Call, state: State, releaser: string): void {
  const releasers = [...new Set([releaser, ...(call.callee?.releasers ?? [])])];
  const result = call.acquire(state, releasers, releaser !== CLOSE);
  if (releaser === CLOSE) state.assume(result, between(-1, UNBOUNDED));
  if (call.name === "calloc") clear(call, state, result, UNBOUNDED);
  call.finish(state, result);
}

function acquireThrough(call: Call, { releaser, buffer }: LibraryFunction, state: State): void {
  const place = call.value(buffer);
  const failed = state.copy();
  const size = releaser === CLOSE ? DESCRIPTOR_SIZE : (call.args.at(buffer)?.size ?? 0);
  for (const offset of releaser === CLOSE ? [0, DESCRIPTOR_SIZE] : [0]) {
    const resource = call.acquire(state, [releaser], false);
    state.assume(resource, between(releaser === CLOSE ? 0 : 1, UNBOUNDED));
    state.store(place.plus(offset), size, resource);
  }
  call.finish(state, call.name.endsWith("printf") ? state.invent(between(0, UNBOUNDED)) : ZERO);
  if (call.instruction.number === 0) return;
  failed.blur(place);
  call.finish(
    failed,
    call.name === "posix_memalign" ? failed.invent(between(1, UNBOUNDED)) : FAILURE,
  );
}

/** A buffer that is there already may move, but stays its owner's. */
function supply(call: Call, state: State): void {
  const place = call.value(0);
  const size = call.args.at(0)?.size ?? 0;
  const old = state.load(place, size, Range.Unsigned);
  if (state.isZero(old)) {
    const buffer = call.acquire(state, [FREE], false);
    state.assume(buffer, allBut([0]));
    state.store(place, size, buffer);
  } else if (old.term === null || state.statusOf(old.term).acquired === null) state.blur(place);
  else state.blur(old);
  call.finish(state, state.invent(between(-1, UNBOUNDED)));
}

/** On failure the old block is still there, unless the size was zero. */
function resize(call: Call, state: State): void {
  const old = call.value(0);
  if (state.isZero(old)) {
    acquire(call, state, FREE);
    return;
  }
  const failed = state.copy();
  state.share(old);
  call.inspector.release(state, old, FREE, call.use(0));
  const result = call.acquire(state, [FREE], false);
  state.assume(result, allBut([0]));
  call.finish(state, result);
  if (!failed.assume(call.value(1), allBut([0]))) return;
  failed.failure = call.inspector.step(failed, `assuming that '${call.name}' fails`, null, true);
  call.finish(failed, new Value(null, 0, failed.failure));
}
