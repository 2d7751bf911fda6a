/* strlen, strchr, memchr and strcmp.
 *
 * These read whole vectors, also beyond the end of the text, but never into a page that holds none
 * of it. The searches begin 16 bytes at a time, which is all that most strings need, and go on
 * with 128 aligned bytes at a time if the processor has AVX2. */
#include "assembly.h"

/* Tests the aligned block that holds the first byte: bit 0 of %eax is that byte. MATCH turns the
 * block at %r8 into a mask. */
#define FIRST_BLOCK(MATCH) \
  mov %rdi, %r8; and $-16, %r8; mov %edi, %ecx; and $15, %ecx; MATCH(); shr %cl, %eax

/* The smallest of four registers' bytes is zero if any of theirs is. %ymm0 is zero. */
#define TEST_FOR_ZERO \
  vpminub %ymm2, %ymm1, %ymm5; vpminub %ymm4, %ymm3, %ymm6; vpminub %ymm6, %ymm5, %ymm5; \
  vpcmpeqb %ymm0, %ymm5, %ymm5; vpmovmskb %ymm5, %eax; test %eax, %eax

/* Advances %r8 to the first zero byte of %ymm1 to %ymm4, which were loaded from there. */
#define LOCATE_IN(first, second) \
  vpcmpeqb %ymm0, first, first; vpcmpeqb %ymm0, second, second; \
  vpmovmskb first, %eax; vpmovmskb second, %ecx; shl $32, %rcx; or %rcx, %rax
#define LOCATE_ZERO \
  LOCATE_IN(%ymm1, %ymm2); jnz 9f; add $64, %r8; LOCATE_IN(%ymm3, %ymm4); \
  9: bsf %rax, %rax; add %r8, %rax; vzeroupper

/* Tests the next four blocks. After two rounds of this, %r8 may be rounded down to 128 bytes. */
#define NEXT_BLOCK(MATCH, found) add $16, %r8; MATCH(); test %eax, %eax; jnz found
#define NEXT_FOUR(MATCH, found) \
  NEXT_BLOCK(MATCH, found); NEXT_BLOCK(MATCH, found); \
  NEXT_BLOCK(MATCH, found); NEXT_BLOCK(MATCH, found)

#define MATCH_END() movdqa (%r8), %xmm1; pcmpeqb %xmm0, %xmm1; pmovmskb %xmm1, %eax

FUNCTION(strlen)
  pxor %xmm0, %xmm0
  /* Away from a page's end, one test of 32 bytes settles most strings with no branch to guess. */
  mov %edi, %eax
  and $4095, %eax
  cmp $4064, %eax
  ja .Llength_near_page_end
  movdqu (%rdi), %xmm1
  movdqu 16(%rdi), %xmm2
  pcmpeqb %xmm0, %xmm1
  pcmpeqb %xmm0, %xmm2
  pmovmskb %xmm1, %eax
  pmovmskb %xmm2, %ecx
  shl $16, %ecx
  or %ecx, %eax
  jz .Llength_over_32
.Llength_in_mask:
  rep bsf %eax, %eax
  ret
.Llength_near_page_end:
  FIRST_BLOCK(MATCH_END)
  test %eax, %eax
  jnz .Llength_in_mask
  jmp 1f
.Llength_over_32:
  lea 16(%rdi), %r8
  and $-16, %r8
1:
  NEXT_FOUR(MATCH_END, .Llength_found)
  NEXT_FOUR(MATCH_END, .Llength_found)
  JUMP_UNLESS_AVX2(1b)
  vpxor %xmm0, %xmm0, %xmm0
  and $-128, %r8
  add $-128, %r8
  .p2align 4
2:
  sub $-128, %r8
  vmovdqa (%r8), %ymm1
  vmovdqa 32(%r8), %ymm2
  vmovdqa 64(%r8), %ymm3
  vmovdqa 96(%r8), %ymm4
  TEST_FOR_ZERO
  jz 2b
  LOCATE_ZERO
  sub %rdi, %rax
  ret
.Llength_found:
  rep bsf %eax, %eax
  sub %rdi, %r8
  add %r8, %rax
  ret
END(strlen)

/* min(text ^ wanted, text) is zero at the wanted byte and at the terminator. */
#define MATCH_BYTE_OR_END() \
  movdqa (%r8), %xmm1; pxor %xmm7, %xmm1; pminub (%r8), %xmm1; \
  pcmpeqb %xmm0, %xmm1; pmovmskb %xmm1, %eax
#define LOAD_BYTE_OR_END(offset, vector) \
  vmovdqa offset(%r8), %ymm5; vpxor %ymm5, %ymm7, vector; vpminub %ymm5, vector, vector

FUNCTION(strchr)
  call .Lfind_byte_or_end
  xor %ecx, %ecx
  cmp %sil, (%rax)
  cmovne %rcx, %rax
  ret
END(strchr)

  .p2align 4
ENTRY(strchrnul)
.Lfind_byte_or_end:
  pxor %xmm0, %xmm0
  BROADCAST(%esi, %xmm7)
  FIRST_BLOCK(MATCH_BYTE_OR_END)
  test %eax, %eax
  jz 1f
  rep bsf %eax, %eax
  add %rdi, %rax
  ret
1:
  NEXT_FOUR(MATCH_BYTE_OR_END, 3f)
  NEXT_FOUR(MATCH_BYTE_OR_END, 3f)
  JUMP_UNLESS_AVX2(1b)
  vpxor %xmm0, %xmm0, %xmm0
  vpbroadcastb %xmm7, %ymm7
  and $-128, %r8
  add $-128, %r8
  .p2align 4
2:
  sub $-128, %r8
  LOAD_BYTE_OR_END(0, %ymm1)
  LOAD_BYTE_OR_END(32, %ymm2)
  LOAD_BYTE_OR_END(64, %ymm3)
  LOAD_BYTE_OR_END(96, %ymm4)
  TEST_FOR_ZERO
  jz 2b
  LOCATE_ZERO
  ret
3:
  rep bsf %eax, %eax
  add %r8, %rax
  ret
END(strchrnul)

#define MATCH_BYTE() movdqa (%r8), %xmm1; pcmpeqb %xmm7, %xmm1; pmovmskb %xmm1, %eax

FUNCTION(memchr)
  test %rdx, %rdx
  jz .Lnot_found
  BROADCAST(%esi, %xmm7)
  /* %rdx becomes the end, or the top of memory if the size is too large for that. */
  add %rdi, %rdx
  sbb %rax, %rax
  or %rax, %rdx
  FIRST_BLOCK(MATCH_BYTE)
  test %eax, %eax
  jz 1f
  mov %rdi, %r8
.Lbyte_in_mask:
  rep bsf %eax, %eax
  add %r8, %rax
.Lcheck_end:
  cmp %rdx, %rax
  jae .Lnot_found
  ret
.Lnot_found:
  xor %eax, %eax
  ret
1:
  mov $8, %ecx
2:
  add $16, %r8
  cmp %rdx, %r8
  jae .Lnot_found
  MATCH_BYTE()
  test %eax, %eax
  jnz .Lbyte_in_mask
  dec %ecx
  jnz 2b
  JUMP_UNLESS_AVX2(1b)
  vpxor %xmm0, %xmm0, %xmm0
  vpbroadcastb %xmm7, %ymm7
  and $-128, %r8
  .p2align 4
3:
  vpxor (%r8), %ymm7, %ymm1
  vpxor 32(%r8), %ymm7, %ymm2
  vpxor 64(%r8), %ymm7, %ymm3
  vpxor 96(%r8), %ymm7, %ymm4
  TEST_FOR_ZERO
  jnz 4f
  sub $-128, %r8
  cmp %rdx, %r8
  jb 3b
  vzeroupper
  xor %eax, %eax
  ret
4:
  LOCATE_ZERO
  jmp .Lcheck_end
END(memchr)

/* %rcx is the offset reached, %rdx the limit, and %r8 the last offset at which 16 bytes of both
 * strings can be read without touching a new page. */
FUNCTION(strcmp)
  mov $-1, %rdx
ENTRY(strncmp)
  xor %ecx, %ecx
  test %rdx, %rdx
  jz .Lstrings_equal
  pxor %xmm2, %xmm2
.Lmeasure_room:
  lea (%rdi,%rcx), %eax
  lea (%rsi,%rcx), %r9d
  and $4095, %eax
  and $4095, %r9d
  cmp %r9d, %eax
  cmovb %r9d, %eax
  lea 4080(%rcx), %r8
  sub %rax, %r8
  cmp $4080, %eax
  ja .Lone_byte
1:
  movdqu (%rdi,%rcx), %xmm0
  movdqu (%rsi,%rcx), %xmm1
  pcmpeqb %xmm0, %xmm1
  pminub %xmm0, %xmm1
  pcmpeqb %xmm2, %xmm1
  pmovmskb %xmm1, %eax
  test %eax, %eax
  jz 2f
.Lstrings_stop:
  rep bsf %eax, %eax
  add %rax, %rcx
  cmp %rdx, %rcx
  jae .Lstrings_equal
  movzbl (%rdi,%rcx), %eax
  movzbl (%rsi,%rcx), %edx
  sub %edx, %eax
  ret
2:
  add $16, %rcx
  cmp %rdx, %rcx
  jae .Lstrings_equal
  lea 16(%rcx), %r9
  cmp %r8, %r9
  jg .Lnear_page_end
  JUMP_UNLESS_AVX2(1b)
  vpxor %xmm2, %xmm2, %xmm2
  lea -16(%r8), %r9
  .p2align 4
4:
  vmovdqu (%rdi,%rcx), %ymm0
  vpcmpeqb (%rsi,%rcx), %ymm0, %ymm1
  vpminub %ymm0, %ymm1, %ymm1
  vpcmpeqb %ymm2, %ymm1, %ymm1
  vpmovmskb %ymm1, %eax
  test %eax, %eax
  jnz 5f
  add $32, %rcx
  cmp %rdx, %rcx
  jae 5f
  cmp %r9, %rcx
  jle 4b
5:
  vzeroupper
  test %eax, %eax
  jnz .Lstrings_stop
  cmp %rdx, %rcx
  jae .Lstrings_equal
.Lnear_page_end:
  cmp %r8, %rcx
  jbe 1b
.Lone_byte:
  movzbl (%rdi,%rcx), %eax
  movzbl (%rsi,%rcx), %r9d
  sub %r9d, %eax
  jnz 3f
  test %r9d, %r9d
  jz 3f
  inc %rcx
  cmp %rdx, %rcx
  jb .Lmeasure_room
.Lstrings_equal:
  xor %eax, %eax
3:
  ret
END(strcmp)
END(strncmp)
