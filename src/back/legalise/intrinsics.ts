/** The immediates of `Op.Machine`. */
export enum Intrinsic {
  /** The address of the first argument that the caller put on the stack. */
  StackArguments,
}
