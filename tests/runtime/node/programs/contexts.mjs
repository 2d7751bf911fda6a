// AsyncLocalStorage through every way of waiting, and diagnostics_channel.
import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { channel, hasSubscribers, tracingChannel } from "node:diagnostics_channel";
import dns from "node:dns";
import { once } from "node:events";
import { stat } from "node:fs";
import http from "node:http";
import { Http2ServerRequest } from "node:http2";

const storage = new AsyncLocalStorage();
const server = http.createServer((request, response) => {
  const before = storage.getStore();
  storage.enterWith(request.url);
  setImmediate(() => response.end(`${before} ${storage.getStore()}`));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const address = `http://127.0.0.1:${server.address().port}`;

async function* later() {
  yield await storage.getStore();
  yield storage.getStore();
}

const WAYS = {
  microtask: queueMicrotask,
  tick: process.nextTick,
  immediate: setImmediate,
  timeout: setTimeout,
  reaction: (done) => Promise.resolve().then(done),
  // biome-ignore lint/suspicious/noThenProperty: a thenable is what is tested
  thenable: (done) => Promise.resolve({ then: done }),
  file: (done) => stat(".", done),
  request: (done) => http.get(address, (response) => response.resume().on("end", done)),
  generator: async (done) => {
    for await (const seen of later()) if (seen !== storage.getStore()) return;
    done();
  },
};
for (const [name, wait] of Object.entries(WAYS)) {
  const see = (store) =>
    new Promise((resolve) => storage.run(store, () => wait(() => resolve(storage.getStore()))));
  console.log(name, await Promise.all([1, 2].map(see)), await see(3), storage.getStore());
}
for (const path of ["/a", "/b"]) console.log(await (await fetch(address + path)).text());
server.close();
server.closeAllConnections();

const [bound, snapshot] = storage.run("kept", () => [
  AsyncResource.bind((extra) => storage.getStore() + extra),
  AsyncLocalStorage.snapshot(),
]);
console.log(
  bound("!"),
  snapshot(() => storage.getStore()),
  bound.length,
);
storage.run(1, () =>
  console.log(
    storage.exit(() => storage.getStore()),
    storage.getStore(),
  ),
);

const news = channel("news");
const listener = (message, name) => console.log(name, message, storage.getStore());
console.log(news.hasSubscribers, news === channel("news"));
news.subscribe(listener);
news.publish({ first: hasSubscribers("news") });
news.bindStore(storage, (message) => message * 2);
console.log(news.runStores(4, () => storage.getStore()));
console.log(news.unsubscribe(listener), news.unsubscribe(listener));

const tracer = tracingChannel("work");
const stages = ["start", "end", "asyncStart", "asyncEnd", "error"];
tracer.subscribe(Object.fromEntries(stages.map((stage) => [stage, listener])));
console.log(tracer.traceSync((value) => value + 1, {}, null, 1));
console.log(await tracer.tracePromise(() => Promise.reject("no")).catch(String));
await new Promise((done) =>
  tracer.traceCallback((back) => setImmediate(back, null, 5), -1, {}, null, done),
);

console.log(await dns.promises.lookup("127.0.0.1"), server instanceof Http2ServerRequest);
dns.lookup("::1", { all: true }, console.log);
