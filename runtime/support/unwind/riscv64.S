// Saves and restores the registers that live across a call, in an array indexed by DWARF number.

#ifdef __riscv
	.macro move_preserved integer, float
	\integer ra, 1*8(a0)
	.irp number, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
	\integer x\number, \number*8(a0)
	\float f\number, (32+\number)*8(a0)
	.endr
	.endm

	.text
	.p2align 2
	.globl __unwind_save
	.hidden __unwind_save
	.type __unwind_save, @function
__unwind_save:
	move_preserved sd, fsd
	sd sp, 2*8(a0)
	ret
	.size __unwind_save, .-__unwind_save

	.globl __unwind_restore
	.hidden __unwind_restore
	.type __unwind_restore, @function
__unwind_restore:
	move_preserved ld, fld
	ld a2, 2*8(a0)
	ld a1, 11*8(a0)
	ld a0, 10*8(a0)
	// Last, since a signal may overwrite the array once it lies below the stack pointer.
	mv sp, a2
	ret
	.size __unwind_restore, .-__unwind_restore
#endif

	.section .note.GNU-stack, "", @progbits
