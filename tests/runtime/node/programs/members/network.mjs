import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { show } from "../shared/show.mjs";

const host = "127.0.0.1";

async function sockets() {
  const server = new net.Server().unref().ref();
  await once(server.listen(0, host), "listening");
  const { port } = server.address();
  const client = new net.Socket().setNoDelay().setKeepAlive(true);
  const accepted = once(server, "connection");
  console.log(client.pending, client.connect(port, host).readyState);
  const [[peer]] = await Promise.all([accepted, once(client, "connect")]);
  console.log(client.readyState, client.remoteAddress, client.remoteFamily, client.localAddress);
  console.log(client.remotePort === port, client.localPort === peer.remotePort);
  console.log(await promisify(server.getConnections).call(server));
  client.unref().ref().pause().resume().write("sent");
  client.destroySoon();
  console.log(await text(peer), client.bytesWritten, peer.bytesRead);
  await once(server.close(), "close");
}

function answer(request, response) {
  response.setHeaders(new Map([["X-One", "1"]])).appendHeader("X-One", "2");
  response.setHeader("Gone", 1).setHeader("Trailer", "Sum").removeHeader("gone");
  console.log(response.getHeaders(), response.getHeaderNames(), response.getRawHeaderNames());
  console.log(response.hasHeader("x-one"), response.getHeader("X-ONE"), response.headersSent);
  console.log(request.headersDistinct.twice, request instanceof http.IncomingMessage);
  response.writeContinue();
  response.flushHeaders();
  response.cork();
  response.write("body");
  response.uncork();
  response.addTrailers({ Sum: "7" });
  console.log(response.headersSent, response.end().writableEnded);
}

async function messages() {
  const server = new http.Server().on("checkContinue", answer).on("request", (_, out) => out.end());
  await once(server.listen(0, host), "listening");
  const { port } = server.address();
  const agent = new http.Agent({ keepAlive: true });
  const headers = { Twice: ["a", "b"], Expect: "100-continue" };
  const request = http.get({ host, port, agent, headers }).on("continue", () => console.log(100));
  request.setNoDelay(true);
  const [response] = await once(request, "response");
  console.log(await text(response), response.trailers, response.trailersDistinct);
  const fetched = await fetch(new Request(`http://${host}:${port}`, { redirect: "manual" }));
  console.log(fetched.statusText, fetched.bodyUsed, await fetched.text(), fetched.bodyUsed);
  agent.destroy();
  server.closeIdleConnections();
  await once(server.close(), "close");
}

export async function network() {
  show(
    () =>
      ["1.2.3.4", "::1", "1.2.3.04"].map((ip) => [net.isIP(ip), net.isIPv4(ip), net.isIPv6(ip)]),
    () => http.validateHeaderName("a b"),
    () => http.validateHeaderValue("a", "b\n"),
    () => [http.maxHeaderSize, http.globalAgent instanceof http.Agent],
  );
  await sockets();
  await messages();
}
