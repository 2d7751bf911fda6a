/** The bytes of a body or a blob. They are a web stream only in a program that could tell. */
import { ReadableStream } from "web-streams-polyfill/index.js" with {
  when: "ReadableStream getReader pipeThrough pipeTo fromWeb body\\W+(cancel|tee|locked|values)",
};

export type Chunks = AsyncIterable<Uint8Array>;

export async function* chunksOf(bytes: () => Promise<Uint8Array>): Chunks {
  const all = await bytes();
  if (all.length > 0) yield all;
}

export function streamOf(chunks: Chunks): Chunks {
  if (ReadableStream === undefined || chunks instanceof ReadableStream) return chunks;
  return ReadableStream.from(chunks);
}
