// Each member of the modules that the other programs do not reach, one topic after another.
import { files } from "./members/files.mjs";
import { network } from "./members/network.mjs";
import { system } from "./members/system.mjs";
import { values } from "./members/values.mjs";

for (const topic of [values, system, files, network]) await topic();
