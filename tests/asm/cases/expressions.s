	.data
	.quad 1 + 2 * 3, (1 + 2) * 3, 1 + 2 & 4, 1 | 2 + 4, 7 / 2, -7 / 2, -7 % 3, 1 << 63, -1 >> 1
	.quad 0x10, 010, 0b101, 0XfF, 'a, 'b', '\n, '\\', ~0, !0, !5, 5 ! 2, 5 ^ 1, - - 3, [1 + 2] * 2
	.quad 1 == 1, 1 != 1, 1 <> 2, 1 < 2, 2 <= 1, 3 > 2, 3 >= 4, 1 && 2, 0 || 0, 1 + 1 == 2 && 3 > 2
	.quad 0xffffffffffffffff, 0x8000000000000000, 9007199254740993, 0x123456789abcdef0 * 3
	.quad 9007199254740991 + 2, -9007199254740991 - 5, 1UL << 40
	.octa 0x00112233445566778899aabbccddeeff, 5
	.long later, later * 2, end - start, (end - start) / 4, . - start
	.byte end - start, end > start
	later = 42
	count = 0
	.long count
	count = count + 1
	.long count
	.set count, count * 10
	.long count
start:	.zero 20
	.byte 1
end:
	.equ size, end - start
	.equiv twice, size * 2
	.if size == 21
	.long twice
	.endif
	.quad outside + 8, start + 4, outside + 0x123456789, global - 1
	.long outside - ., outside - start, code - .
	.globl global, alias
global:	.short 1
	.set alias, global + 1
	.quad alias, alias + 2
	.text
code:	movl $size, %eax
	addl $forward, %eax
	addl $~0x80000000, %eax
	andb $~0x80, %al
	addl $0xffffffff, %ecx
	addw $0xff80, %cx
	movq $0xffffffff, %rax
	movq $-1, %rax
	movq $0xffffffffffffff80, %rax
	movl (1 + 2) * 4(%rax), %eax
	movl (4)(%rax), %eax
	movl forward(%rax), %eax
	leal 0xd76aa478(%rax,%r10), %eax
	movl $(2f - 1f), %eax
1:	jmp 2f
2:	forward = 8
