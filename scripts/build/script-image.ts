/** Links the whole runtime of scripts, with every built-in, into the image that the VM starts from. */
import { Job } from "../../src/driver/job.ts";
import { finishProgram, readManifest } from "../../src/driver/script/compile.ts";
import { DIRECTORY, HOST_MODULE } from "../../src/driver/script/live/runtime.ts";
import type { Manifest } from "../../src/driver/script/manifest.ts";
import { Session } from "../../src/driver/session.ts";
import { runtimeFolder } from "../../src/driver/toolchain.ts";
import { DataWriter } from "../../src/front/ts/image/data-writer.ts";
import { Image } from "../../src/front/ts/image/image.ts";
import { Storage } from "../../src/front/ts/image/storage.ts";
import { ManagedBuilder, managedSignature } from "../../src/front/ts/managed.ts";
import type { Host } from "../../src/host/host.ts";
import { createNodeHost } from "../../src/host/node.ts";
import { Func } from "../../src/ir/function.ts";
import { runtimeSymbol } from "../../src/ir/managed.ts";
import { Attribute, type Global, GlobalKind } from "../../src/ir/module.ts";
import type { Target } from "../../src/ir/target.ts";
import { Type } from "../../src/ir/types.ts";
import { encodeImage, linkImage } from "../../src/vm/image.ts";
import { Platform } from "../../src/vm/platform.ts";

/** What programs may call, though the runtime does not. */
const WANTED = [
  DIRECTORY,
  "memcpy",
  "memmove",
  "memset",
  "__quern_profile_start",
  "__quern_profile_see",
];

export function buildScriptImage(root: string, target: Target): Uint8Array {
  const host: Host = Object.create(createNodeHost(), { packageFolder: { value: root } });
  const job = Object.assign(Job.forScripts(), { target, threads: 1 });
  const session = new Session(job, host);
  const manifest = readManifest(session);
  const image = new Image(manifest.createModule(target), manifest);
  const { module } = image;
  for (const global of module.globals) {
    const [prefix, name] = global.name.split(".");
    if (prefix === HOST_MODULE) Object.assign(global, { importModule: prefix, importName: name });
  }
  defineDirectory(image, manifest);
  const program = { module, main: defineMain(image), functions: [], isOpenWorld: true };
  const objects = [{ name: "runtime", contents: finishProgram(session, program, image, manifest) }];
  const platform = new Platform(host, runtimeFolder(root, target));
  return encodeImage(linkImage({ units: [], objects, wanted: WANTED }, platform));
}

function defineMain(image: Image): Global {
  const main = image.module.declare(runtimeSymbol("main"), GlobalKind.Function);
  main.body = new Func(image.module.target, main.id, managedSignature([], Type.Void, true));
  const builder = new ManagedBuilder(image, main.body);
  builder.callRuntime("runInMachine");
  builder.returnNormally();
  return main;
}

function defineDirectory(image: Image, manifest: Manifest): void {
  const { names, links } = manifest.index;
  const { pointerSize } = image.module.target;
  const words = new Set(links.map(({ word }) => word));
  const writer = new DataWriter(image, names.length * pointerSize);
  for (const id of names.keys()) {
    const { compiled, data, cell } = manifest.record(id) ?? {};
    const isDefined = (compiled?.code ?? data ?? cell) !== undefined || words.has(id);
    if (isDefined) writer.write(id * pointerSize, Storage.Pointer, { id });
  }
  const directory = image.module.declare(DIRECTORY, GlobalKind.Data);
  directory.data = writer.finish();
  directory.alignment = pointerSize;
  directory.attributes |= Attribute.Used;
}
