// The web's streams, forms, keys and Intl.
import { createHmac, createSecretKey, KeyObject } from "node:crypto";
import { Duplex, PassThrough, Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { domainToASCII } from "node:url";
import { show, showLater } from "./shared/show.mjs";

const streamOf = (...chunks) => ReadableStream.from(chunks);
const form = new FormData();
form.append("a", "one\ntwo");
form.append('q"é', new Blob(["\r\n--x"], { type: "text/x" }), "f.txt");
form.append("a", 2);
form.set("b", 3);

await showLater(
  () =>
    text(
      streamOf("a\ud83d", "\ude00é")
        .pipeThrough(new TextEncoderStream())
        .pipeThrough(new CompressionStream("gzip"))
        .pipeThrough(new DecompressionStream("gzip"))
        .pipeThrough(new TextDecoderStream()),
    ),
  () => new Response("ab").body.getReader().read(),
  () => new Response(new Blob(["cd"]).stream()).text(),
  () => text(Readable.fromWeb(new Response("ef").body)),
  () => new Response(Readable.toWeb(Readable.from([Buffer.from("gh")]))).text(),
  () =>
    pipeline(
      ["i", "j"],
      Writable.fromWeb(new WritableStream({ write: (all) => console.log(`${all}`) })),
    ),
  () => text(streamOf(Buffer.from("kl")).pipeThrough(Duplex.toWeb(new PassThrough()))),
  () => text(Duplex.fromWeb(new TransformStream()).end("mn")),
  () => text(Readable.fromWeb(new ReadableStream({ pull: (out) => out.error(new Error("torn")) }))),
  async () => {
    const copy = await new Response(form).formData();
    const file = copy.get('q"é');
    return [[...copy.keys()], copy.getAll("a"), file.name, file.type, await file.text()];
  },
  async () => [...(await new Response(new URLSearchParams("a=1&b=%C3%A9")).formData())],
  () =>
    new Response("x", {
      headers: { "content-type": "multipart/form-data; boundary=b" },
    }).formData(),
);

const key = createSecretKey("6b6579", "hex");
const swapped = new TextDecoder("utf-16be");
show(
  () => [key instanceof KeyObject, key.type, key.symmetricKeySize, key.export({ format: "jwk" })],
  () => createHmac("sha256", key).update("x").digest("hex"),
  () => swapped.decode(Uint8Array.of(0xfe, 0xff, 0xd8, 0x3d, 0xde), { stream: true }),
  () => swapped.decode(Uint8Array.of(0x00, 0x00, 0xe9)),
  () => domainToASCII("Español.com"),
  () => [1234.5678, "12", 5n].map(new Intl.NumberFormat("en-US").format),
  () => Intl.NumberFormat("en-US", { style: "currency", currency: "USD" }).format(-5),
  () => new Intl.DateTimeFormat("en-US", { timeZone: "UTC" }).format(0),
  () =>
    new Intl.DateTimeFormat("en-US", {
      timeZone: "UTC",
      hour: "numeric",
      hour12: false,
      minute: "2-digit",
    }).format(36e6),
  () => ["a10", "B", "a2"].sort(new Intl.Collator("en", { numeric: true, usage: "sort" }).compare),
  () => [0, 1, 1.5, -1].map((count) => new Intl.PluralRules("en-US").select(count)),
  () =>
    [1, 2, 3, 4, 11, 22, 113, 1.5].map((count) =>
      new Intl.PluralRules("en-US", { type: "ordinal" }).select(count),
    ),
);
for (const type of ["conjunction", "disjunction", "unit"])
  for (const style of ["long", "short", "narrow"])
    console.log(
      ["", "a", "ab", "abc"].map((items) =>
        new Intl.ListFormat("en-US", { type, style }).format(items),
      ),
    );
