/**
 * How the package's files reach a browser. A *pack* is some files end to end, compressed with zlib,
 * so that it is small on a host that compresses nothing. An index says what each pack holds.
 */
import { VERSION } from "../source/version.ts";

/** Named for the version, so that no cache can mix the files of two. */
export const PACKS_FOLDER = `package-${VERSION}`;
export const PACK_INDEX = `${PACKS_FOLDER}/index.json`;

/** By a pack's name: its files in order, each as its path in the package and its size. */
export type PackIndex = Record<string, (readonly [string, number])[]>;
