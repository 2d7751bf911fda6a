	.globl global, hidden, indirect
	.hidden hidden
	.weak weak
	.type indirect, @gnu_indirect_function
start:	jmp 1f
	.skip 127, 0x90
1:	jne 1f
	.skip 128, 0x90
1:	.skip 126, 0x90
	jz 1b
	jnae 1b
	jmp .
	jmp .+2
	jmp start + 1
	jmp global
	jmp global@PLT
	jmp hidden@PLT
	jmp weak
	.set own, global
	jmp own@PLT
	call own
	jmp indirect
	jg outside
	jmp cold
	{disp32} jmp 1f
1:	call global
	call hidden
	call start
	callq outside@PLT
	call cold
	loop 1b
	jrcxz 1f
	xbegin 1f
1:	jmp *%rax
	jmpq *8(%rax,%rbx,8)
	call *pointer(%rip)
	call *pointer
	notrack jmp *%rdx
	bnd jmp 1b
global:
hidden:
weak:
indirect:
	rep ret
	.p2align 4
	nop
	.p2align 5,,8
	.balign 8, 0x90
	ret $8
	.section .text.cold, "ax", @progbits
cold:	jmp start
	call own
	leaq own + 1(%rip), %rax
