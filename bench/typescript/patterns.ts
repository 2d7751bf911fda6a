/** RegExp: parsing, searching and rewriting a server's log. */
import { Random } from "../../examples/random.ts";
import { makeWords } from "./words.ts";

const random = new Random(17);
const words = makeWords(random, 2000, 800);
const lines = Array.from({ length: 10_000 }, () => {
  const address = Array.from({ length: 4 }, () => random.below(256)).join(".");
  const path = `/${random.pick(words)}/${random.pick(words)}.${random.pick(["html", "png", "js"])}`;
  const user = random.next() < 0.1 ? `${random.pick(words)}@${random.pick(words)}.example` : "-";
  const day = `2024-${String(1 + random.below(12)).padStart(2, "0")}-${10 + random.below(19)}`;
  return `${address} ${user} [${day}] "${random.pick(["GET", "POST"])} ${path}" ${random.pick([200, 200, 404])} ${random.below(90_000)}`;
});
const log = lines.join("\n");

const ENTRY = /^(\d+(?:\.\d+){3}) (\S+) \[([^\]]+)\] "(GET|POST) ([^"]*)" (\d{3}) (\d+)$/;
let checksum = 0;
for (let round = 0; round < 60; round++) {
  for (const line of lines) {
    const match = ENTRY.exec(line);
    if (match !== null && /\.(?:png|js)$/.test(match[5])) checksum += Number(match[7]) % 7;
  }
  checksum += log.match(/[a-z]+@[a-z]+\.example/g)?.length ?? 0;
  checksum += log.replace(/(\d{4})-(\d\d)-(\d\d)/g, "$3/$2/$1").length;
  checksum += log.replace(/\bqua\w*/gi, (word) => word.toUpperCase()).split(/\s+/).length;
}
console.log(checksum);
