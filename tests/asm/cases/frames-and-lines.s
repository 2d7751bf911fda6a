	.file 1 "one.c"
	.file 2 "two.h"
first:	.cfi_startproc
	.loc 1 10 3
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	.loc 1 11 0 prologue_end
	mov %rsp, %rbp
	.cfi_def_cfa_register rbp
	.loc 2 500 1 is_stmt 0 discriminator 3
	.loc 2 400 1 view .LVU1
	.loc 2 401 1 is_stmt 1 view .LVU2
	jmp 1f
	.skip 300, 0x90
	.cfi_remember_state
	.cfi_def_cfa 7, 8
	.cfi_restore 6
	.loc 1 12
	.p2align 4
	ret
	.cfi_restore_state
1:	.skip 70000, 0x90
	.cfi_register %rbx, %r12
	.cfi_undefined rip
	.cfi_same_value %r13
	.cfi_offset %xmm6, 32
	.cfi_val_offset %r14, -8
	.cfi_escape 0x2e, 0x10
	ret
	.cfi_endproc
	.section .text.second, "ax"
second:	.cfi_startproc
	.cfi_personality 0x9b, personality
	.cfi_lsda 0x1b, table
	.loc 1 20
	push %rbx
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbx, 0
	ret
	.cfi_endproc
third:	.cfi_startproc simple
	.cfi_signal_frame
	nop
	.cfi_def_cfa %rsp, 0
	nop
	.cfi_endproc
	.data
table:	.uleb128 .LVU1, .LVU2
	.section .debug_info
	.byte 0
