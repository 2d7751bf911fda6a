.attribute stack_align, 16
.attribute 5, "rv64i2p1_m2p0_a2p1_f2p2_d2p2_zicsr2p0_zmmul1p0"
.attribute unaligned_access, 0
function:
	.cfi_startproc
	addi sp, sp, -32
	.cfi_def_cfa_offset 32
	sd ra, 24(sp)
	sd s0, 16(sp)
	fsd fs0, 8(sp)
	.cfi_offset ra, -8
	.cfi_offset 8, -16
	.cfi_offset fs0, -24
	addi s0, sp, 32
	.cfi_def_cfa s0, 0
.option push
.option arch, +c
	ld ra, 24(sp)
.option pop
	.cfi_restore x1
	ret
	.cfi_endproc
