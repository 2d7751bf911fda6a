// The packages under dist/node that have no types of their own. Each is one of Node's modules.
declare module "events/events.js" {
  import EventEmitter = require("node:events");
  export = EventEmitter;
}
declare module "readable-stream/lib/stream.js" {
  import Stream = require("node:stream");
  export = Stream;
}
declare module "fflate/index.js" {
  export * from "fflate";
}
declare module "web-streams-polyfill/index.js" {
  export * from "node:stream/web";
}
