// net, http and fetch, all on this program's own servers.
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { text } from "node:stream/consumers";
import { showLater } from "./shared/show.mjs";

const HOST = "127.0.0.1";

async function start(server) {
  await once(server.listen(0, HOST), "listening");
  return server.address().port;
}

const echo = net.createServer((socket) => socket.pipe(socket));
const echoPort = await start(echo);
const server = http.createServer(
  { headersTimeout: 1500, connectionsCheckingInterval: 50 },
  async (request, response) => {
    const { method, url, headers } = request;
    response.sendDate = false;
    if (url === "/moved") return response.writeHead(303, { Location: "/" }).end();
    if (url === "/empty") return response.writeHead(204).end();
    if (url === "/cut") return response.write("some", () => response.destroy());
    if (url === "/large") {
      for (let part = 0; part < 200; part++)
        if (!response.write(Buffer.alloc(50000, 65))) await once(response, "drain");
      return response.end();
    }
    const body = await text(request).catch(() => "aborted");
    response
      .setHeader("Set-Cookie", ["a=1", "b=2"])
      .end(JSON.stringify([method, url, headers["x-tag"], body.length, body.slice(0, 9)]));
  },
);
server.on("upgrade", (_request, socket, head) => socket.end(`upgraded ${head}`));
const port = await start(server);

/** Sends bytes as they are, and gives all that comes back until the server closes. */
async function send(bytes) {
  const socket = net.connect(port, HOST);
  let answer = "";
  socket.on("data", (chunk) => {
    answer += chunk;
  });
  socket.on("error", () => {}).write(bytes);
  await new Promise((resolve) => socket.on("close", resolve));
  return answer;
}

async function ask(options, ...parts) {
  const request = http.request({ host: HOST, port, ...options });
  for (const part of parts) request.write(part);
  const [response] = await once(request.end(), "response");
  const body = await text(response);
  return [
    response.statusCode,
    response.statusMessage,
    response.headers,
    body.length,
    body.slice(0, 60),
  ];
}

const LAST = "Host: h\r\nConnection: close\r\n";
const origin = `http://${HOST}:${port}`;
await showLater(
  async () => (await text(net.connect(echoPort, HOST).end("x".repeat(3e6)))).length,
  () => once(net.createServer().listen(echoPort, HOST), "listening").catch(({ code }) => code),
  () => once(echo.close(), "close"),
  () => once(net.connect(echoPort, HOST), "connect").catch(({ code, syscall }) => [code, syscall]),
  () =>
    send(
      `GET /1 HTTP/1.1\r\nHost: h\r\nX-Tag: a\r\nx-tag:  b \r\n\r\nHEAD /2 HTTP/1.1\r\n${LAST}\r\n`,
    ),
  () =>
    send(
      `POST / HTTP/1.1\r\n${LAST}Transfer-Encoding: chunked\r\n\r\n2;x=y\r\nab\r\n1\r\nc\r\n0\r\nT: 1\r\n\r\n`,
    ),
  () => send(`PUT / HTTP/1.1\r\n${LAST}Expect: 100-continue\r\nContent-Length: 2\r\n\r\nab`),
  () => send("GET / HTTP/1.0\r\n\r\n"),
  () => send("GET / HTTP/1.1\r\nHost: h\r\nConnection: Upgrade\r\nUpgrade: other\r\n\r\nearly"),
  () => send("\x16\x03\x01 not HTTP"),
  () => send("GET / HTTP/1.1\r\nBad Name: 1\r\n\r\n"),
  () => send(`POST / HTTP/1.1\r\n${LAST}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab`),
  () => send(`POST / HTTP/1.1\r\n${LAST}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n`),
  () => send(`POST / HTTP/1.1\r\n${LAST}Transfer-Encoding: chunked\r\n\r\nzz\r\n`),
  () => send(`GET / HTTP/1.1\r\nX: ${"x".repeat(20000)}\r\n\r\n`),
  () => send("GET / HTTP/1.1\r\nHost: slow"),
  () => ask({ path: "/?q", headers: { "X-Tag": "one" } }),
  () => ask({ method: "POST" }, "é".repeat(200000), "!"),
  () => ask({ path: "/large" }),
  () => ask({ path: "/empty", agent: false }),
  () => ask({ path: "/cut" }),
  () => ask({ headers: { "X-Tag": "a\r\nb" } }),
  async () => {
    const response = await fetch(`${origin}/moved`, { method: "POST", body: "lost" });
    return [
      response.status,
      response.ok,
      response.redirected,
      response.headers.getSetCookie(),
      await response.clone().text(),
      await response.json(),
    ];
  },
  async () =>
    (
      await fetch(origin, {
        method: "put",
        body: new URLSearchParams({ a: "é" }),
        headers: [["x-tag", "t"]],
      })
    ).json(),
  () => fetch(`http://${HOST}:${echoPort}`).catch(({ message, cause }) => [message, cause.code]),
  () => fetch(origin, { signal: AbortSignal.abort() }),
  async () => [...Response.json({ a: 1 }).headers],
);
server.closeAllConnections();
server.close(() => console.log("closed"));
