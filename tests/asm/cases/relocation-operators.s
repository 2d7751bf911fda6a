	movq a@GOTPCREL(%rip), %rax
	movl a@gotpcrel(%rip), %eax
	cmpq $0, a@GOTPCREL(%rip)
	addq a@GOTPCREL(%rip), %r9
	leaq a@GOTPCREL(%rip), %rax
	pushq a@GOTPCREL(%rip)
	call *a@GOTPCREL(%rip)
	jmp *a@GOTPCREL(%rip)
	movq local@GOTPCREL(%rip), %rax
local:	data16 leaq t@tlsgd(%rip), %rdi
	.value 0x6666
	rex64
	call __tls_get_addr@PLT
	leaq own@tlsld(%rip), %rdi
	movl own@dtpoff(%rax), %eax
	movq t@gottpoff(%rip), %rax
	movl %fs:own@tpoff + 4, %eax
	movl %fs:4 + own@tpoff, %eax
	addq $own@tpoff, %rax
	leaq t@TLSDESC(%rip), %rax
	call *t@TLSCALL(%rax)
1:	leaq 1b(%rip), %rbx
	movabsq $_GLOBAL_OFFSET_TABLE_ - 1b, %r11
	leaq _GLOBAL_OFFSET_TABLE_(%rip), %r15
	movabsq $a@GOT, %rax
	movabsq $local@GOTOFF, %rax
	movabsq $a@PLTOFF, %rax
	movl $a@SIZE, %eax
	leaq .LC1(%rip), %rax
	movl $.LC1, %eax
	movl $.LC1 + 1, %eax
	.data
	.quad own@dtpoff
	.long own@dtpoff, a@GOTPCREL + 4
	.section .tbss, "awT", @nobits
own:	.zero 8
	.section .rodata.str1.1, "aMS", @progbits, 1
.LC0:	.string "first"
.LC1:	.string "second"
