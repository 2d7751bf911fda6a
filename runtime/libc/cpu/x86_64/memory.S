/* memcpy, memmove, memset and memcmp.
 *
 * A short block is handled as a head and a tail that may overlap, with no loop. All loads come
 * before all stores there, so one routine is both memcpy and memmove. Longer blocks use AVX2 where
 * the processor has it, and otherwise SSE2. */
#include "assembly.h"

/* From this size on, rep stosb is the fastest way to fill. Its twin rep movsb is not used: on
 * some processors it is several times slower than a loop unless the blocks are aligned alike. */
#define STRING_INSTRUCTION_SIZE 8192

FUNCTION(memmove)
ENTRY(memcpy)
  mov %rdi, %rax
  cmp $16, %rdx
  jb .Lmove_under_16
  cmp $32, %rdx
  ja .Lmove_over_32
  movups (%rsi), %xmm0
  movups -16(%rsi,%rdx), %xmm1
  movups %xmm0, (%rdi)
  movups %xmm1, -16(%rdi,%rdx)
  ret
.Lmove_under_16:
  cmp $8, %edx
  jae .Lmove_from_8
  cmp $4, %edx
  jae .Lmove_from_4
  cmp $1, %edx
  jb 2f
  movzbl (%rsi), %ecx
  je 1f
  movzwl -2(%rsi,%rdx), %esi
  mov %si, -2(%rdi,%rdx)
1:
  mov %cl, (%rdi)
2:
  ret
.Lmove_from_4:
  mov (%rsi), %ecx
  mov -4(%rsi,%rdx), %esi
  mov %ecx, (%rdi)
  mov %esi, -4(%rdi,%rdx)
  ret
.Lmove_from_8:
  mov (%rsi), %rcx
  mov -8(%rsi,%rdx), %rsi
  mov %rcx, (%rdi)
  mov %rsi, -8(%rdi,%rdx)
  ret

.Lmove_over_32:
  JUMP_UNLESS_AVX2(.Lmove_sse2)
  vmovdqu (%rsi), %ymm0
  vmovdqu -32(%rsi,%rdx), %ymm7
  cmp $64, %rdx
  jbe .Lstore_2
  vmovdqu 32(%rsi), %ymm1
  vmovdqu -64(%rsi,%rdx), %ymm6
  cmp $128, %rdx
  jbe .Lstore_4
  vmovdqu 64(%rsi), %ymm2
  vmovdqu 96(%rsi), %ymm3
  vmovdqu -128(%rsi,%rdx), %ymm4
  vmovdqu -96(%rsi,%rdx), %ymm5
  cmp $256, %rdx
  ja .Lmove_long
.Lstore_8:
  vmovdqu %ymm2, 64(%rdi)
  vmovdqu %ymm3, 96(%rdi)
  vmovdqu %ymm4, -128(%rdi,%rdx)
  vmovdqu %ymm5, -96(%rdi,%rdx)
.Lstore_4:
  vmovdqu %ymm1, 32(%rdi)
  vmovdqu %ymm6, -64(%rdi,%rdx)
.Lstore_2:
  vmovdqu %ymm0, (%rdi)
  vmovdqu %ymm7, -32(%rdi,%rdx)
  vzeroupper
  ret

/* The first and last 128 bytes wait in registers, while a loop with aligned stores moves the
 * middle: %rcx walks the destination, and %rsi is the distance to the source. */
#define MOVE_128 \
  vmovdqu (%rcx,%rsi), %ymm8; vmovdqu 32(%rcx,%rsi), %ymm9; \
  vmovdqu 64(%rcx,%rsi), %ymm10; vmovdqu 96(%rcx,%rsi), %ymm11; \
  vmovdqa %ymm8, (%rcx); vmovdqa %ymm9, 32(%rcx); \
  vmovdqa %ymm10, 64(%rcx); vmovdqa %ymm11, 96(%rcx)
.Lmove_long:
  mov %rdi, %rcx
  sub %rsi, %rcx
  sub %rdi, %rsi
  cmp %rdx, %rcx
  jb .Lmove_backward
  lea 128(%rdi), %rcx
  and $-64, %rcx
  lea -128(%rdi,%rdx), %r8
  .p2align 4
.Lmove_forward:
  MOVE_128
  sub $-128, %rcx
  cmp %r8, %rcx
  jb .Lmove_forward
  jmp .Lstore_8
.Lmove_backward:
  lea -65(%rdi,%rdx), %rcx
  and $-64, %rcx
  lea 128(%rdi), %r8
  .p2align 4
1:
  add $-128, %rcx
  MOVE_128
  cmp %r8, %rcx
  ja 1b
  jmp .Lstore_8

.Lmove_sse2:
  mov %rdi, %rcx
  sub %rsi, %rcx
  cmp %rdx, %rcx
  jb 2f
  sub $16, %rdx
  movups (%rsi,%rdx), %xmm1
  xor %ecx, %ecx
1:
  movups (%rsi,%rcx), %xmm0
  movups %xmm0, (%rdi,%rcx)
  add $16, %rcx
  cmp %rdx, %rcx
  jb 1b
  movups %xmm1, (%rdi,%rdx)
  ret
2:
  movups (%rsi), %xmm1
  sub $16, %rdx
3:
  movups (%rsi,%rdx), %xmm0
  movups %xmm0, (%rdi,%rdx)
  sub $16, %rdx
  ja 3b
  movups %xmm1, (%rdi)
  ret
END(memmove)
END(memcpy)

FUNCTION(memset)
  mov %rdi, %rax
  BROADCAST(%esi, %xmm0)
  cmp $16, %rdx
  jb .Lset_under_16
  cmp $32, %rdx
  ja .Lset_over_32
  movups %xmm0, (%rdi)
  movups %xmm0, -16(%rdi,%rdx)
  ret
.Lset_under_16:
  cmp $8, %edx
  jae .Lset_from_8
  cmp $4, %edx
  jae .Lset_from_4
  test %edx, %edx
  jz 1f
  mov %sil, (%rdi)
  mov %sil, -1(%rdi,%rdx)
  shr $1, %edx
  mov %sil, (%rdi,%rdx)
1:
  ret
.Lset_from_4:
  movd %xmm0, (%rdi)
  movd %xmm0, -4(%rdi,%rdx)
  ret
.Lset_from_8:
  movq %xmm0, (%rdi)
  movq %xmm0, -8(%rdi,%rdx)
  ret
.Lset_over_32:
  JUMP_UNLESS_AVX2(.Lset_by_instruction)
  cmp $STRING_INSTRUCTION_SIZE, %rdx
  jae .Lset_by_instruction
  vpbroadcastb %xmm0, %ymm0
  vmovdqu %ymm0, (%rdi)
  vmovdqu %ymm0, -32(%rdi,%rdx)
  cmp $64, %rdx
  jbe 2f
  vmovdqu %ymm0, 32(%rdi)
  vmovdqu %ymm0, -64(%rdi,%rdx)
  cmp $128, %rdx
  jbe 2f
  lea -128(%rdi,%rdx), %rdx
  vmovdqu %ymm0, (%rdx)
  vmovdqu %ymm0, 32(%rdx)
  add $64, %rdi
  and $-32, %rdi
  cmp %rdx, %rdi
  jae 2f
  .p2align 4
1:
  vmovdqa %ymm0, (%rdi)
  vmovdqa %ymm0, 32(%rdi)
  vmovdqa %ymm0, 64(%rdi)
  vmovdqa %ymm0, 96(%rdi)
  sub $-128, %rdi
  cmp %rdx, %rdi
  jb 1b
2:
  vzeroupper
  ret
.Lset_by_instruction:
  mov %rdx, %rcx
  mov %rdi, %rdx
  mov %esi, %eax
  rep stosb
  mov %rdx, %rax
  ret
END(memset)

/* Sets a bit of %eax for each of 16 bytes at the offset that differs, and the zero flag if none. */
#define COMPARE_16(offset) \
  movdqu (%rdi,offset), %xmm0; movdqu (%rsi,offset), %xmm1; \
  pcmpeqb %xmm1, %xmm0; pmovmskb %xmm0, %eax; xor $0xffff, %eax

FUNCTION(memcmp)
  xor %ecx, %ecx
  cmp $16, %rdx
  ja .Lcompare_over_16
  test %edx, %edx
  jz .Lcompare_equal
  /* Reading past the end is harmless unless it reaches into the next page. */
  mov %edi, %eax
  or %esi, %eax
  and $4095, %eax
  cmp $4080, %eax
  ja .Lcompare_bytes
  COMPARE_16(%rcx)
  bts %edx, %eax
  bsf %eax, %ecx
  cmp %edx, %ecx
  jb .Lcompare_difference
.Lcompare_equal:
  xor %eax, %eax
  ret
.Lcompare_bytes:
  movzbl (%rdi,%rcx), %eax
  movzbl (%rsi,%rcx), %r8d
  sub %r8d, %eax
  jnz 1f
  inc %ecx
  cmp %edx, %ecx
  jb .Lcompare_bytes
1:
  ret
.Lcompare_over_16:
  COMPARE_16(%rcx)
  jnz .Lcompare_found
  mov $16, %ecx
  cmp $80, %rdx
  ja .Lcompare_long
.Lcompare_rest:
  sub $16, %rdx
  jmp 2f
1:
  COMPARE_16(%rcx)
  jnz .Lcompare_found
  add $16, %rcx
2:
  cmp %rdx, %rcx
  jb 1b
  mov %rdx, %rcx
  COMPARE_16(%rcx)
  jnz .Lcompare_found
  ret
.Lcompare_found:
  bsf %eax, %eax
  add %rax, %rcx
.Lcompare_difference:
  movzbl (%rdi,%rcx), %eax
  movzbl (%rsi,%rcx), %edx
  sub %edx, %eax
  ret
.Lcompare_long:
  JUMP_UNLESS_AVX2(.Lcompare_rest)
  lea -64(%rdx), %r8
  .p2align 4
1:
  vmovdqu (%rdi,%rcx), %ymm0
  vmovdqu 32(%rdi,%rcx), %ymm1
  vpcmpeqb (%rsi,%rcx), %ymm0, %ymm0
  vpcmpeqb 32(%rsi,%rcx), %ymm1, %ymm1
  vpand %ymm1, %ymm0, %ymm0
  vpmovmskb %ymm0, %eax
  inc %eax
  jnz 2f
  add $64, %rcx
  cmp %r8, %rcx
  jbe 1b
2:
  vzeroupper
  jmp .Lcompare_rest
END(memcmp)
