/** Dense integer ids, branded so that one kind cannot be passed for another. */

/** An instruction, a block parameter or a constant, and the value it gives. */
export type Value = number & { readonly brand: "Value" };
export type Block = number & { readonly brand: "Block" };
/** One way out of a block, with the arguments it passes to its target's parameters. */
export type Edge = number & { readonly brand: "Edge" };

export const NO_VALUE = 0 as Value;
export const NO_EDGE = 0 as Edge;
export const NO_BLOCK = -1 as Block;
/** The entry has no incoming edges, and its parameters are the function's. */
export const ENTRY = 0 as Block;
