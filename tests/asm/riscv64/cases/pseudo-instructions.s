.set FRAME, 48
.globl exported
exported:
local:
	call local
	call exported
	call outside@plt
	call t0, outside
	call a0
	tail outside
	tail a0
	jump outside, t2
a0:	la a0, datum
	la a1, 0x12345678
	lla a2, datum + 4
	lga a3, outside
.option push
.option pic
	la a4, outside
.option pop
	la a5, outside
	lw a0, datum
	lbu t0, datum + 1
	sd a0, datum, t1
	fld fa0, datum, t1
	fsw fa0, datum, t1
	sext.b a0, a0
	sext.h a0, a1
	zext.h t0, t0
	zext.w a0, a0
	li a0, 0xffffffffffffffff
	li a0, 0x8000000000000000
	li x31, 'a' + FRAME
	addi x2, x2, -FRAME
	ld fp, (FRAME - 8)(sp)
	ld a0, (a1)
	jalr (a1)
	amoadd.w a0, a1, 0(a2)
	fadd.d f0, f1, f31, dyn
	csrr a0, hpmcounter31
	ADD a0, a0, a1

.data
datum:	.dword 1
