// Saves and restores the registers that live across a call, in an array indexed by DWARF number.

#ifdef __aarch64__
	.text
	.p2align 2
	.globl __unwind_save
	.hidden __unwind_save
	.type __unwind_save, @function
__unwind_save:
	add x2, x0, 64*8
	stp x19, x20, [x0, 19*8]
	stp x21, x22, [x0, 21*8]
	stp x23, x24, [x0, 23*8]
	stp x25, x26, [x0, 25*8]
	stp x27, x28, [x0, 27*8]
	stp x29, x30, [x0, 29*8]
	stp d8, d9, [x2, 8*8]
	stp d10, d11, [x2, 10*8]
	stp d12, d13, [x2, 12*8]
	stp d14, d15, [x2, 14*8]
	mov x1, sp
	str x1, [x0, 31*8]
	ret
	.size __unwind_save, .-__unwind_save

	.globl __unwind_restore
	.hidden __unwind_restore
	.type __unwind_restore, @function
__unwind_restore:
	add x2, x0, 64*8
	ldp x19, x20, [x0, 19*8]
	ldp x21, x22, [x0, 21*8]
	ldp x23, x24, [x0, 23*8]
	ldp x25, x26, [x0, 25*8]
	ldp x27, x28, [x0, 27*8]
	ldp x29, x30, [x0, 29*8]
	ldp d8, d9, [x2, 8*8]
	ldp d10, d11, [x2, 10*8]
	ldp d12, d13, [x2, 12*8]
	ldp d14, d15, [x2, 14*8]
	ldr x2, [x0, 31*8]
	ldp x0, x1, [x0]
	// Last, since a signal may overwrite the array once it lies below the stack pointer.
	mov sp, x2
	ret
	.size __unwind_restore, .-__unwind_restore
#endif

	.section .note.GNU-stack, "", @progbits
