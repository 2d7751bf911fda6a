// Cycles, live bindings, namespaces, top-level await and import().

import * as all from "./modules/all.mts";
import greet, { count, increase } from "./modules/counter.mjs";
import data, { list } from "./modules/data.json" with { type: "json" };

export function hoisted(): string {
  return "hoisted";
}
export const late = "late";

increase();
all.increase();
console.log(greet(), count, all.count, all.counter.count, Object.keys(all), data, list);
console.log(Object.prototype.toString.call(all), Reflect.set(all, "count", 1), "default" in all);

const name = count > 0 ? "./modules/slow.mts" : "./modules/all.mts";
const [slow, again] = await Promise.all([import(name), import("./modules/slow.mts")]);
console.log(slow.value, slow === again, typeof import.meta.url);
