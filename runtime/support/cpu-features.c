// What `__builtin_cpu_supports` reads on x86-64, in the layout that GCC's and Clang's objects
// expect.
#include "support.h"

#ifdef __x86_64__
enum Vendor { INTEL = 1, AMD, OTHER_VENDOR };

enum Word {
  UNKNOWN,
  BASIC_ECX,
  BASIC_EDX,
  STRUCTURED_EBX,
  STRUCTURED_ECX,
  EXTENDED_ECX,
  WORD_COUNT
};

// The registers that the operating system must save for a feature to be usable, as bits of XCR0.
enum State { ANY = 0, YMM = 0x06, ZMM = 0xe6 };

typedef struct {
  uint32_t eax, ebx, ecx, edx;
} Registers;

ROUTINE struct {
  unsigned vendor, type, subtype, features;
} __cpu_model;

ROUTINE unsigned __cpu_features2[4];

// In the order of the bits of `features`, and then of `__cpu_features2`.
static const struct {
  uint8_t word, bit, state;
} FEATURES[] = {
    {BASIC_EDX, 15, ANY},                  // cmov
    {BASIC_EDX, 23, ANY},                  // mmx
    {BASIC_ECX, 23, ANY},                  // popcnt
    {BASIC_EDX, 25, ANY},                  // sse
    {BASIC_EDX, 26, ANY},                  // sse2
    {BASIC_ECX, 0, ANY},                   // sse3
    {BASIC_ECX, 9, ANY},                   // ssse3
    {BASIC_ECX, 19, ANY},                  // sse4.1
    {BASIC_ECX, 20, ANY},                  // sse4.2
    {BASIC_ECX, 28, YMM},                  // avx
    {STRUCTURED_EBX, 5, YMM},              // avx2
    {EXTENDED_ECX, 6, ANY},                // sse4a
    {EXTENDED_ECX, 16, YMM},               // fma4
    {EXTENDED_ECX, 11, YMM},               // xop
    {BASIC_ECX, 12, YMM},                  // fma
    {STRUCTURED_EBX, 16, ZMM},             // avx512f
    {STRUCTURED_EBX, 3, ANY},              // bmi
    {STRUCTURED_EBX, 8, ANY},              // bmi2
    {BASIC_ECX, 25, ANY},                  // aes
    {BASIC_ECX, 1, ANY},                   // pclmul
    {STRUCTURED_EBX, 31, ZMM},             // avx512vl
    {STRUCTURED_EBX, 30, ZMM},             // avx512bw
    {STRUCTURED_EBX, 17, ZMM},             // avx512dq
    {STRUCTURED_EBX, 28, ZMM},             // avx512cd
    {STRUCTURED_EBX, 27, ZMM},             // avx512er
    {STRUCTURED_EBX, 26, ZMM},             // avx512pf
    {STRUCTURED_ECX, 1, ZMM},              // avx512vbmi
    {STRUCTURED_EBX, 21, ZMM},             // avx512ifma
    {UNKNOWN, 0, ZMM},                     // avx5124vnniw, of the Xeon Phi alone
    {UNKNOWN, 0, ZMM},                     // avx5124fmaps, likewise
    {STRUCTURED_ECX, 14, ZMM},             // avx512vpopcntdq
    {STRUCTURED_ECX, 6, ZMM},              // avx512vbmi2
    [32 + 0] = {STRUCTURED_ECX, 8, ANY},   // gfni
    [32 + 1] = {STRUCTURED_ECX, 10, YMM},  // vpclmulqdq
    [32 + 2] = {STRUCTURED_ECX, 11, ZMM},  // avx512vnni
    [32 + 3] = {STRUCTURED_ECX, 12, ZMM},  // avx512bitalg
    [32 + 8] = {STRUCTURED_EBX, 19, ANY},  // adx
    [32 + 9] = {EXTENDED_ECX, 5, ANY},     // abm
    [32 + 14] = {BASIC_ECX, 13, ANY},      // cmpxchg16b
    [32 + 17] = {BASIC_ECX, 29, YMM},      // f16c
    [32 + 25] = {EXTENDED_ECX, 5, ANY},    // lzcnt
    [32 + 26] = {BASIC_ECX, 22, ANY},      // movbe
    [32 + 30] = {BASIC_ECX, 27, ANY},      // osxsave
    [32 + 37] = {BASIC_ECX, 30, ANY},      // rdrnd
    [32 + 38] = {STRUCTURED_EBX, 18, ANY}, // rdseed
    [32 + 42] = {STRUCTURED_EBX, 29, ANY}, // sha
    [32 + 46] = {STRUCTURED_ECX, 9, YMM},  // vaes
    [32 + 49] = {BASIC_ECX, 26, ANY},      // xsave
};

static Registers cpuid(uint32_t leaf) {
  Registers out;
  __asm__("cpuid" : "=a"(out.eax), "=b"(out.ebx), "=c"(out.ecx), "=d"(out.edx) : "a"(leaf), "c"(0));
  return out;
}

static uint32_t saved_state(Registers basic) {
  bool has_xgetbv = basic.ecx >> 27 & 1;
  uint32_t state = 0;
  if (has_xgetbv) __asm__ volatile("xgetbv" : "=a"(state) : "c"(0) : "edx");
  return state;
}

ROUTINE __attribute__((constructor(101))) int __cpu_indicator_init(void) {
  if (__cpu_model.vendor != 0) return 0;
  Registers identity = cpuid(0);
  Registers basic = cpuid(1);
  Registers structured = identity.eax >= 7 ? cpuid(7) : (Registers){0};
  uint32_t words[WORD_COUNT] = {
      0, basic.ecx, basic.edx, structured.ebx, structured.ecx, cpuid(0x80000001).ecx};
  uint32_t state = saved_state(basic);
  for (size_t index = 0; index < sizeof FEATURES / sizeof *FEATURES; index++) {
    bool is_usable = (state & FEATURES[index].state) == FEATURES[index].state;
    uint32_t is_present = words[FEATURES[index].word] >> FEATURES[index].bit & 1;
    unsigned *bits = index < 32 ? &__cpu_model.features : &__cpu_features2[index / 32 - 1];
    *bits |= (is_usable & is_present) << index % 32;
  }
  // The vendor's name starts "Genu" or "Auth".
  __cpu_model.vendor = identity.ebx == 0x756e6547   ? INTEL
                       : identity.ebx == 0x68747541 ? AMD
                                                    : OTHER_VENDOR;
  return 0;
}
#endif
