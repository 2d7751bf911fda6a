import { readFileSync } from "node:fs";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { serveExplorer } from "../../bench/explorer.ts";
import { project } from "../support/quern.ts";

/** Unlike `fetch`, it sends the path as it is written. */
function ask(address, path, options = {}) {
  return new Promise((resolve, reject) => {
    const asked = request(address, { path, ...options }, async (response) => {
      const body = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, body });
    });
    asked.on("error", reject).end();
  });
}

test("the server gives out only the page and the files named", async () => {
  const { folder, path } = project({
    "my app/é.c": "\uFEFFint main(void) {}\r\n",
    "private.c": "int hidden;",
  });
  const args = ["my app/é.c", "--port", "0", "--flags=-Wextra"];
  const { address, stop } = await serveExplorer(args, folder);
  onTestFinished(stop);
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect((await ask(address, "/")).body).toContain("<title>Quern explorer</title>");
  expect(JSON.parse((await ask(address, "/program.json")).body)).toMatchObject({
    files: [{ name: "my app/é.c", text: "int main(void) {}\r\n" }],
    flags: "-Wextra",
  });

  const others = ["/private.c", "/../private.c", "/%2e%2e/%2e%2e/package.json", "/../quern.cjs"];
  for (const other of [...others, `/${path("private.c")}`, "/chunks/", "/constructor"])
    expect((await ask(address, other)).status, other).toBe(404);
  expect((await ask(address, "/program.json", { method: "PUT" })).status).toBe(405);
  const misnamed = await ask(address, "/program.json", { headers: { host: "other.invalid" } });
  expect(misnamed.status).toBe(403);
  expect(readFileSync(path("my app/é.c"), "utf8")).toBe("\uFEFFint main(void) {}\r\n");

  const second = project().quern(["explore", "--port", new URL(address).port]);
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining("cannot listen") });
});

test.each([
  ["explore absent.c", "absent.c"],
  ["explore --port 70000", "--port needs a number"],
])("quern %s is refused", (command, message) => {
  const { status, stderr } = project().quern(command);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
