/** `node:stream/consumers`. */
type Chunks = AsyncIterable<string | Uint8Array>;

export async function buffer(stream: Chunks): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  for await (const chunk of stream)
    parts.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
  return Buffer.concat(parts);
}

export async function arrayBuffer(stream: Chunks): Promise<ArrayBuffer> {
  return new Uint8Array(await buffer(stream)).buffer;
}

export async function text(stream: Chunks): Promise<string> {
  return (await buffer(stream)).toString().replace(/^\uFEFF/, "");
}

export async function json(stream: Chunks): Promise<unknown> {
  return JSON.parse(await text(stream));
}
