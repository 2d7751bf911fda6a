import { readFileSync } from "node:fs";
import { z } from "zod";

const entry = z.object({
  version: z.string().regex(/^[1-9]/),
  integrity: z.string().min(90).optional(),
});
const lock = z.object({ name: z.enum(["inputs"]), packages: z.record(z.string(), entry) });
console.log(
  z.prettifyError(lock.safeParse(JSON.parse(readFileSync("package-lock.json", "utf8"))).error),
);
console.log(z.email().safeParse("a@b.cd"), z.toJSONSchema(entry));
