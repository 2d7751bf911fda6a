/** The immediates of `Op.Machine` on x86-64. */
export enum Intrinsic {
  /** The address of the first argument that the caller put on the stack. */
  StackArguments,
}
