/** Serves a site on loopback, or writes it out. A request can only name one of the site's own files. */
import { mkdirSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { deflateSync } from "node:zlib";
import type { Site } from "../driver/site.ts";
import { directoryOf, extensionOf } from "../source/path.ts";
import { writeFileAtomically } from "./node-files.ts";
import { describeFailure } from "./write-file.ts";

const LOOPBACK = "127.0.0.1";
/** Under any other name, the request comes from another site's page whose name has been pointed here. */
const OWN_NAME = /^(127\.0\.0\.1|localhost)(:\d+)?$/;
const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

export function compress(bytes: Uint8Array): Uint8Array {
  return deflateSync(bytes);
}

/** Gives the page's address once it listens. Port 0 is any that is free. */
export function serveSite(site: Site, port: number): Promise<string> {
  const made = new Map<string, Uint8Array>();
  const answer = (
    { method, url = "", headers }: IncomingMessage,
    response: ServerResponse,
  ): void => {
    const refuse = (status: number, text: string): void => {
      response.writeHead(status, { "content-type": MEDIA_TYPES[".txt"] }).end(`${text}\n`);
    };
    const path = url.replace(/\?.*/, "").slice(1) || "index.html";
    const make = site.get(path);
    if (!OWN_NAME.test(headers.host ?? "")) refuse(403, "This server answers only to localhost.");
    else if (method !== "GET" && method !== "HEAD") refuse(405, "This server only gives files.");
    else if (make === undefined) refuse(404, "There is no such file.");
    else {
      try {
        const bytes = made.get(path) ?? make();
        made.set(path, bytes);
        response.writeHead(200, {
          "content-type": MEDIA_TYPES[extensionOf(path)] ?? "application/octet-stream",
          "content-length": bytes.length,
          "cache-control": "no-cache",
          "cross-origin-resource-policy": "same-origin",
          "x-content-type-options": "nosniff",
        });
        response.end(bytes);
      } catch (error) {
        refuse(500, String(error));
      }
    }
  };
  return new Promise((resolve, reject) => {
    const server = createServer(answer);
    server.on("error", (error) => reject(describeFailure(`cannot listen on port ${port}`, error)));
    server.listen(port, LOOPBACK, () =>
      resolve(`http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`),
    );
  });
}

export function writeSite(site: Site, folder: string): void {
  for (const [name, make] of site) {
    const path = `${folder}/${name}`;
    try {
      mkdirSync(directoryOf(path), { recursive: true });
    } catch (error) {
      throw describeFailure(directoryOf(path), error);
    }
    writeFileAtomically(path, make(), false);
  }
}
