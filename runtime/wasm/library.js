// Loads a WebAssembly library in Node or in a browser, and converts the arguments of its functions.

const BAD_DESCRIPTOR = 8;
const NOT_SUPPORTED = 52;
const CHARACTER_DEVICE = 2;
const MOST_RANDOM_BYTES = 65536;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

async function readModule(url) {
  // Asked for by a variable, so that a bundler does not look for it.
  const files = "node:fs/promises";
  if (url.protocol === "file:") return (await import(files)).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

/** Passes whole lines to `print`. */
function lineWriter(print) {
  const stream = new TextDecoder();
  let rest = "";
  return (bytes) => {
    const lines = (rest + stream.decode(bytes, { stream: true })).split("\n");
    rest = lines.pop();
    for (const line of lines) print(line);
  };
}

/** A system with a console, clocks and random numbers, but no files or environment. */
function createSystem(wasm) {
  const view = () => new DataView(wasm.memory.buffer);
  const streams = [
    undefined,
    lineWriter((line) => wasm.print(line)),
    lineWriter((line) => wasm.printError(line)),
  ];
  const giveNothing = (count, size) => {
    view().setUint32(count >>> 0, 0, true);
    view().setUint32(size >>> 0, 0, true);
    return 0;
  };
  return {
    args_sizes_get: giveNothing,
    environ_sizes_get: giveNothing,
    args_get: () => 0,
    environ_get: () => 0,
    fd_prestat_get: () => BAD_DESCRIPTOR,
    fd_fdstat_get(descriptor, status) {
      if (streams[descriptor] === undefined) return BAD_DESCRIPTOR;
      wasm.bytes(status, 24).fill(0)[0] = CHARACTER_DEVICE;
      return 0;
    },
    fd_write(descriptor, pieces, count, written) {
      if (streams[descriptor] === undefined) return BAD_DESCRIPTOR;
      let total = 0;
      for (let piece = pieces >>> 0; piece < (pieces >>> 0) + count * 8; piece += 8) {
        const length = view().getUint32(piece + 4, true);
        streams[descriptor](wasm.bytes(view().getUint32(piece, true), length));
        total += length;
      }
      view().setUint32(written >>> 0, total, true);
      return 0;
    },
    clock_time_get(clock, _precision, time) {
      const milliseconds = clock === 0 ? Date.now() : performance.now();
      view().setBigUint64(time >>> 0, BigInt(Math.round(milliseconds * 1000)) * 1000n, true);
      return 0;
    },
    random_get(address, length) {
      for (let done = 0; done < length; done += MOST_RANDOM_BYTES)
        crypto.getRandomValues(
          wasm.bytes(address + done, Math.min(length - done, MOST_RANDOM_BYTES)),
        );
      return 0;
    },
    proc_exit(status) {
      throw new Error(`the library called exit(${status})`);
    },
  };
}

/** Each import is looked up when it is called, so that it can be provided after loading. */
function linkImports(module, wasm) {
  const linked = Object.create(null);
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    wasm.imports[from] ??= {};
    linked[from] ??= Object.create(null);
    linked[from][name] = (...values) => {
      const provided = wasm.imports[from][name];
      if (provided !== undefined) return provided(...values);
      if (from === "wasi_snapshot_preview1") return NOT_SUPPORTED;
      throw new Error(`wasm.imports.${from}.${name} is not set`);
    };
  }
  return linked;
}

/** What a pointer parameter is given, as bytes to copy. */
function bytesOf(value, { arrays }, describe) {
  if (arrays === undefined && typeof value === "string") return encoder.encode(value);
  if (arrays === undefined && value instanceof ArrayBuffer) return new Uint8Array(value);
  if (ArrayBuffer.isView(value) && (arrays?.includes(value[Symbol.toStringTag]) ?? true))
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  const wanted = arrays === undefined ? "a string or a typed array" : (arrays[0] ?? "null");
  throw new TypeError(`${describe()} must be ${wanted}, or an address`);
}

/** Replaces arrays and strings with the addresses of copies, which it adds to `copies`. */
function copyArguments(wasm, name, parameters, values, copies) {
  // Allocating may grow the memory and so empty all views of it: those are dealt with first.
  const { buffer } = wasm.memory;
  const given = values.map((value) => (value?.buffer === buffer ? value.byteOffset : value));
  return parameters.map((parameter, index) => {
    const value = given[index];
    if (parameter === "number") return value;
    if (parameter === "boolean") return Boolean(value);
    if (parameter === "bigint") return BigInt(value);
    if (value === null || typeof value === "number") return value;
    const bytes = bytesOf(value, parameter, () => `argument ${index + 1} of ${name}`);
    const isText = typeof value === "string";
    let copy = isText ? undefined : copies.find((each) => each.value === value);
    if (copy === undefined) {
      copy = { value, bytes, address: wasm.malloc(bytes.length + 1), isWritten: false };
      copies.push(copy);
      const room = wasm.bytes(copy.address, bytes.length + 1);
      room.set(bytes);
      room[bytes.length] = 0;
    }
    copy.isWritten ||= parameter.isWritten && !isText;
    return copy.address;
  });
}

export async function load(url) {
  let exports;
  const wasm = {
    get memory() {
      return exports.memory;
    },
    imports: Object.create(null),
    print: (line) => console.log(line),
    printError: (line) => console.error(line),
    bytes: (address, length) => new Uint8Array(exports.memory.buffer, address >>> 0, length),
    malloc(size) {
      const address = size < 2 ** 32 ? exports.malloc(size) >>> 0 : 0;
      if (address === 0) throw new RangeError(`cannot allocate ${size} bytes`);
      return address;
    },
    free: (address) => exports.free(address),
    readString(address) {
      if (address === 0) return null;
      const rest = wasm.bytes(address);
      return decoder.decode(rest.subarray(0, rest.indexOf(0)));
    },
    takeString(address) {
      const text = wasm.readString(address);
      wasm.free(address);
      return text;
    },
  };
  wasm.imports.wasi_snapshot_preview1 = createSystem(wasm);
  const module = await WebAssembly.compile(await readModule(url));
  ({ exports } = await WebAssembly.instantiate(module, linkImports(module, wasm)));
  exports._initialize?.();

  const results = {
    plain: (value) => value,
    boolean: (value) => value !== 0,
    unsigned: (value) => value >>> 0,
    "unsigned bigint": (value) => BigInt.asUintN(64, value),
    string: wasm.readString,
    "owned string": wasm.takeString,
  };
  const stackPointer = exports.__stack_pointer;
  const emptyStack = stackPointer.value;
  let depth = 0;

  function bind(name, result, parameters) {
    const [call, convert] = [exports[name], results[result]];
    const isPlain = parameters.every((parameter) => parameter === "number");
    return (...values) => {
      const copies = [];
      const stack = depth++ === 0 ? emptyStack : stackPointer.value;
      try {
        const value = call(
          ...(isPlain ? values : copyArguments(wasm, name, parameters, values, copies)),
        );
        for (const { bytes, address, isWritten } of copies) {
          if (isWritten) bytes.set(wasm.bytes(address, bytes.length));
        }
        return convert(value);
      } catch (error) {
        // A trap leaves the frames that it ended on the stack in memory.
        stackPointer.value = stack;
        throw error;
      } finally {
        depth--;
        for (const { address } of copies) wasm.free(address);
      }
    };
  }
  return { wasm, bind };
}
