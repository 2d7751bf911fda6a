import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { onTestFinished } from "vitest";

const MEDIA_TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves a folder on loopback until the current test ends, as the plainest of hosts would. */
export async function serveFolder(folder) {
  const server = createServer(({ url }, response) => {
    const path = join(folder, url);
    if (!existsSync(path)) response.writeHead(404).end();
    else
      response
        .writeHead(200, { "content-type": MEDIA_TYPES[extname(path)] ?? "text/plain" })
        .end(readFileSync(path));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}
