	mov %eax, %ebx
	MOV %RAX, %RBX
	mov $1, %al
	mov %ah, %bl
	movb %ch, (%rsi)
	movzbl %ah, %ecx
	movzb (%rax), %ecx
	movsb %al, %cx
	push $1
	push $1000
	push (%rax)
	pop %rbp
	shl %eax
	sal $1, %rdx
	shr %cl, %bx
	shld %rax, %rbx
	movl ( %rax , %rbx , 2 ), %eax
	movl (%rax,%rbx), %eax
	movl (,%rbx,1), %eax
	movl 4(%eax,%ebx,2), %eax
	movl %gs:8, %eax
	movl %ds:(%rax), %eax
	movl %ds:(%rbp), %eax
	movl %es:(%rax), %eax
	movq %fs:(%rax), %rax
	movabs 0x1122334455667788, %al
	movabsq $outside, %rax
	movq $outside, %rax
	movl $outside + 4, %eax
	leal outside(,%rax,4), %eax
	movl $1, outside(%rip)
	cmpb $1, outside + 3(%rip)
	movw $outside, outside(%rip)
	pshufd $1, local(%rip), %xmm0
	cmpltsd local(%rip), %xmm0
local:	lock addw $1, (%rax)
	lock; incl (%rax)
	lock
	cmpxchg16b (%rdi)
	rep stosw
	rep; movsq
	rep movsb (%rsi), %es:(%rdi)
	repne scasb
	rep bsf %eax, %eax
	movsb %fs:(%rsi), (%rdi)
	nopw %cs:0x0(%rax,%rax,1)
	{disp8} movl (%rax), %eax
	{disp32} movl 1(%rax), %eax
	{vex3} vaddps %xmm0, %xmm1, %xmm2
	fadd %st(1), %st
	fsubrp %st, %st( 2 )
	fxch
	cvtsi2sd %rax, %xmm0
	cvtsi2sd (%rax), %xmm0
	cvttsd2si %xmm0, %rax
	pmovmskb %xmm0, %rax
	int $3
	int $0x80
	inb (%dx), %al
	outl %eax, (%dx)
	cmovnle %rax, %rbx
	setnae %al
	movsd
	pointer = %rdi
	.set counter, %rcx
	movq 8(pointer,counter,4), counter
	movq (pointer), %rax
