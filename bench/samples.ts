/** Input for the drivers of other people's packages, and a digest of what they give. */
import { Random } from "../examples/random.ts";
import { makeWords } from "./typescript/words.ts";

export { Random };

export interface Order {
  id: number;
  customer: { name: string; email: string; isMember: boolean };
  note: string;
  tags: string[];
  lines: { item: string; count: number; price: number }[];
}

export function makeOrders(seed: number, count: number): Order[] {
  const random = new Random(seed);
  const words = makeWords(random, 4000, 2000);
  const some = (most: number): string[] =>
    Array.from({ length: 1 + random.below(most) }, () => random.pick(words));
  return Array.from({ length: count }, (_, id) => ({
    id,
    customer: {
      name: some(3).join(" "),
      email: `${random.pick(words)}@example.com`,
      isMember: random.next() < 0.3,
    },
    note: some(30).join(" "),
    tags: some(4),
    lines: some(5).map((item) => ({
      item,
      count: 1 + random.below(9),
      price: random.below(10_000) / 100,
    })),
  }));
}

export function makeBytes(seed: number, count: number): Uint8Array {
  const random = new Random(seed);
  const bytes = new Uint8Array(count);
  for (let index = 0; index < count; index++) bytes[index] = random.below(256);
  return bytes;
}

export function makePage(seed: number, count: number): string {
  const sections = makeOrders(seed, count).map(({ id, customer, note, tags, lines }) => {
    const rows = lines.map(({ item, price }) => `<tr><td>${item}<td>&euro;${price}</tr>`);
    return `<section id="order-${id}" class="${tags.join(" ")}">
      <h2><a href="mailto:${customer.email}">${customer.name}</a> &amp; co &#8212;</h2>
      <p>${note}&hellip;<br><table>${rows.join("")}</table></section>`;
  });
  return `<!doctype html><html><body>${sections.join("\n")}</body></html>`;
}

export function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
  return hash;
}
