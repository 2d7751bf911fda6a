import { join } from "node:path";
import { testScriptsIn } from "../../support/scripts.ts";

testScriptsIn(join(import.meta.dirname, "programs"), { levels: ["2"] });
