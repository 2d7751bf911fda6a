// `npm run inputs [NAME...]`: puts pinned outside programs and suites in .cache/inputs/NAME.

import { DEFAULT_INPUTS, requireInput } from "./inputs/catalogue.ts";

const names = process.argv.slice(2);
try {
  for (const name of names.length > 0 ? names : DEFAULT_INPUTS) console.log(requireInput(name));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
