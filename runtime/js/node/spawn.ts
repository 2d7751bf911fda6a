/** Starts a process, for `node:child_process`. */
import {
  type int,
  type int32,
  isWasm,
  load,
  type Pointer,
  reinterpret,
  stackBytes,
  type Value,
} from "../../system.ts";
import type { JSView } from "../buffers/view.ts";
import { flushOutput } from "../console/output.ts";
import { defineFunction } from "../core/declare.ts";

declare function posix_spawn(
  id: Pointer,
  path: Pointer,
  actions: Pointer,
  attributes: Pointer,
  words: Pointer,
  variables: Pointer,
): int32;
declare function posix_spawn_file_actions_init(actions: Pointer): int32;
declare function posix_spawn_file_actions_destroy(actions: Pointer): int32;
declare function posix_spawn_file_actions_adddup2(actions: Pointer, from: int32, to: int32): int32;
declare function posix_spawn_file_actions_addchdir_np(actions: Pointer, path: Pointer): int32;
declare function posix_spawnattr_init(attributes: Pointer): int32;
declare function posix_spawnattr_setflags(attributes: Pointer, flags: int32): int32;

const NOT_IMPLEMENTED = 38;
/** With the empty mask that attributes start with. */
const SET_SIGNAL_MASK = 0x08;
const NEW_SESSION = 0x80;

export const nativeSpawn = defineFunction("spawn", spawn);

function bytesIn(view: Value): Pointer {
  return reinterpret<JSView>(view).data;
}

/** `files` has the descriptor for each of the child's. Gives its number, or an error's, negated. */
function spawn(
  path: Value,
  words: Value,
  variables: Value,
  files: Value,
  folder: Value,
  isDetached: Value,
): int {
  if (isWasm) return -NOT_IMPLEMENTED;
  const actions = stackBytes(128);
  const attributes = stackBytes(512);
  const id = stackBytes(8);
  flushOutput();
  posix_spawn_file_actions_init(actions);
  for (let file = 0; file < reinterpret<JSView>(files).length; file++)
    posix_spawn_file_actions_adddup2(actions, load<int32>(bytesIn(files), file * 4), file);
  if (folder !== undefined) posix_spawn_file_actions_addchdir_np(actions, bytesIn(folder));
  posix_spawnattr_init(attributes);
  posix_spawnattr_setflags(attributes, SET_SIGNAL_MASK | (isDetached === true ? NEW_SESSION : 0));
  const error = posix_spawn(
    id,
    bytesIn(path),
    actions,
    attributes,
    bytesIn(words),
    bytesIn(variables),
  );
  posix_spawn_file_actions_destroy(actions);
  return error === 0 ? load<int32>(id, 0) : -error;
}
