/** `node:constants`: the old home of the file system's flags. */
export { constants as default } from "./internal/fs/constants.ts";
