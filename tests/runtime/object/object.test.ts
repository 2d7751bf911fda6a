import { testScriptsIn } from "../../support/scripts.ts";

testScriptsIn(import.meta.dirname, { levels: ["2"] });
