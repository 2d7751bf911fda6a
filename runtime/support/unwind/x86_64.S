// Saves and restores the registers that live across a call, in an array indexed by DWARF number.

#ifdef __x86_64__
	.text
	.globl __unwind_save
	.hidden __unwind_save
	.type __unwind_save, @function
__unwind_save:
	mov %rbx, 3*8(%rdi)
	mov %rbp, 6*8(%rdi)
	lea 8(%rsp), %rax
	mov %rax, 7*8(%rdi)
	mov %r12, 12*8(%rdi)
	mov %r13, 13*8(%rdi)
	mov %r14, 14*8(%rdi)
	mov %r15, 15*8(%rdi)
	mov (%rsp), %rax
	mov %rax, 16*8(%rdi)
	ret
	.size __unwind_save, .-__unwind_save

	.globl __unwind_restore
	.hidden __unwind_restore
	.type __unwind_restore, @function
__unwind_restore:
	mov 0*8(%rdi), %rax
	mov 1*8(%rdi), %rdx
	mov 3*8(%rdi), %rbx
	mov 6*8(%rdi), %rbp
	mov 12*8(%rdi), %r12
	mov 13*8(%rdi), %r13
	mov 14*8(%rdi), %r14
	mov 15*8(%rdi), %r15
	mov 16*8(%rdi), %rcx
	// Last, since a signal may overwrite the array once it lies below the stack pointer.
	mov 7*8(%rdi), %rsp
	jmp *%rcx
	.size __unwind_restore, .-__unwind_restore
#endif

	.section .note.GNU-stack, "", @progbits
