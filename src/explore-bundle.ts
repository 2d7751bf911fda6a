/** The entry point of `dist/explore.cjs`, which only `quern explore` loads. */
export { explore } from "./cli/explore.ts";

/** It is too small to gain by a code cache. */
export function rehearse(): void {}
