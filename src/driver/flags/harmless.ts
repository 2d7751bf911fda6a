/**
 * Flags that are accepted and change nothing. Each asks for what Quern does anyway, only tunes
 * another compiler, or only permits something. A flag that changes what a program means or
 * promises a protection does not belong here: it is implemented or refused.
 */

/** `-fNAME` and `-fno-NAME` are both harmless. */
const EITHER_WAY = `align-.* associative-math branch-count-reg caller-saves crossjumping cse-.*
  cx-limited-range debug-types-section defer-pop delete-null-pointer-checks diagnostics-show-.*
  dwarf2-cfi-asm early-inlining eliminate-unused-debug-.* exceptions expensive-optimizations fat-lto-objects
  finite-math-only gcse.* guess-branch-probability ident if-conversion2? inline inline-functions.*
  inline-limit=.* inline-small-functions ipa-.* ira-.* ivopts jump-tables lto-.*
  merge-constants merge-all-constants modulo-sched.* move-loop-invariants optimize-sibling-calls
  optimize-strlen partial-inlining peel-loops peephole2? plt predictive-commoning
  prefetch-loop-arrays reciprocal-math record-gcc-switches rename-registers reorder-.* sched.*
  show-column shrink-wrap signed-zeros slp-vectorize split-loops split-wide-types strength-reduce
  thread-jumps tracer trapping-math tree-.* unit-at-a-time unroll-all-loops unroll-loops
  unsafe-math-optimizations unswitch-loops use-linker-plugin var-tracking.* vect-cost-model.*
  vectorize web working-directory zero-initialized-in-bss aggressive-loop-optimizations
  allow-store-data-races auto-inc-dec bit-tests code-hoisting combine-stack-adjustments compare-elim
  conserve-stack cprop-registers cx-fortran-rules dce dse devirtualize.* diagnostics-plain-output
  finite-loops force-addr forward-propagate function-cse gnu-unique graphite.* hoist-adjacent-loads
  indirect-inlining inline-limit-.* isolate-erroneous-paths-.* lifetime-dse live-range-shrinkage
  loop-.* lra-remat merge-debug-strings move-loop-stores printf-return-value profile-correction
  ree regmove rerun-.* section-anchors sel-sched.* selective-scheduling2? shrink-wrap-separate
  split-ivs-in-unroller split-paths ssa-.* stdarg-opt store-merging unsafe-loop-optimizations
  variable-expansion-in-unroller version-loops-for-strides whole-program
  canonical-system-headers openmp-simd strict-enums`;

const ONE_WAY = `-pipe -gz(=.*)? -g(no-)?column-info
  -g(no-)?record-gcc-switches -g(no-)?strict-dwarf
  -static-libgcc -shared-libgcc -no-canonical-prefixes -pass-exit-codes -Qunused-arguments
  --param=.* -fmessage-length=.* -frandom-seed=.* -ftrack-macro-expansion.* -fexcess-precision=.*
  -ffp-contract=.* -f(input|exec)-charset=(UTF|utf)-8 -fdollars-in-identifiers -fasm
  -fsigned-bitfields -ftoplevel-reorder -fno-short-wchar -fno-trapv
  -fno-rounding-math -fno-signaling-nans -fno-sanitize-.* -static-lib(a|ub|l)?san -fno-openmp -fno-stack-check
  -mbranch-protection=none -f(no-)?(verbose-asm|opt-info.*) -fno-fast-math -fpermissive -fdiagnostics-(urls=.*|format=text)
  -fno-profile-arcs -fno-test-coverage -fno-rtti -fvisibility-inlines-hidden
  -fpch-preprocess -m64 -mtune=.* -mfpmath=sse
  -mcmodel=(small|medlow|medany) -masm=att -m(no-)?omit-leaf-frame-pointer -m(no-)?vzeroupper
  -m(no-)?(accumulate-outgoing-args|align-stringops|inline-all-stringops|fancy-math-387|sahf)
  -m(no-)?avx256-split-unaligned-(load|store) -mprefer-(avx128|vector-width=.*) -malign-double
  -mhard-float -m80387 -m128bit-long-double -mtls-dialect=(gnu2?|desc|trad) -gdwarf32 -gno-split-dwarf
  -ftabstop=.* -nostdinc\\+\\+ -fno-keep-(inline-functions|static-consts) -fno-stack-limit -mno-ms-bitfields
  -fno-pcc-struct-return -freg-struct-return -fno-strict-volatile-bitfields -m(no-)?recip
  -m(no-)?inline-stringops-dynamically -g(no-)?inline-points
  -fextended-identifiers -ffloat-store -fstack-reuse=all -fno-non-call-exceptions
  -mieee-fp -m(no-)?stv -mpreferred-stack-boundary=4 -mno-(avx512\\w*|sse4a|xop|fma4|3dnow)
  -mabi=lp64d -mcpu=.* -m(no-)?relax -m(no-)?outline-atomics -mlittle-endian
  -m(simd128|bulk-memory|sign-ext|nontrapping-fptoint|mutable-globals|multivalue|tail-call)`;

export function isHarmless(flag: string): boolean {
  const choices = (list: string): string => list.split(/\s+/).join("|");
  return new RegExp(`^(${choices(ONE_WAY)}|-f(no-)?(${choices(EITHER_WAY)}))$`).test(flag);
}
