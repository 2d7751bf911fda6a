// How the suites build for and run on each target.

export interface TestTarget {
  name: string;
  /** What runs its programs; empty for the machine's own. */
  launcher: string[];
  /** The compiler whose objects are linked with Quern's. */
  peer: string[];
  /** Features of the calling-convention generator that it lacks. */
  lacks: string[];
}

export const TEST_TARGETS: TestTarget[] = [
  { name: "x86_64-linux", launcher: [], peer: ["gcc"], lacks: [] },
  {
    name: "aarch64-linux",
    launcher: ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
    peer: ["clang-19", "--target=aarch64-linux-gnu", "-fuse-ld=lld"],
    lacks: ["ms_abi"],
  },
];

export const [HOST] = TEST_TARGETS;
