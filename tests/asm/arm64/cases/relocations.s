	.globl	entry
	.type	entry, %function
entry:	.cfi_startproc
	paciasp
	.cfi_negate_ra_state
	stp	x29, x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	.cfi_offset w30, -24
	.cfi_offset 29, -32
	str	d8, [sp, #16]
	.cfi_offset b8, -16
	mov	x29, sp
	.cfi_def_cfa w29, 32
	bl	entry
	b	outside
	b.ne	outside
	tbnz	w0, #1, outside
	adr	x0, outside + 4
	ldr	q0, outside
	adrp	x0, value
	add	x0, x0, :lo12:value
	ldrb	w1, [x0, :lo12:value + 1]
	ldrh	w1, [x0, #:lo12:value]
	ldr	s1, [x0, :lo12:value]
	str	x1, [x0, :lo12:value]
	ldr	q1, [x0, :lo12:value]
	movz	x0, #:abs_g3:outside
	movk	x0, #:abs_g2_nc:outside
	movk	x0, #:abs_g1_nc:outside
	movk	x0, #:abs_g0_nc:outside
	movz	x0, #:abs_g1:0x12345678
	movk	x0, #:abs_g0_nc:0x12345678
	adrp	x0, :got:outside
	ldr	x0, [x0, :got_lo12:outside]
	ldr	x0, [x0, #:gotpage_lo15:outside]
	adrp	x0, :tlsdesc:local
	ldr	x1, [x0, :tlsdesc_lo12:local]
	add	x0, x0, :tlsdesc_lo12:local
	.tlsdesccall local
	blr	x1
	adrp	x0, :gottprel:local
	ldr	x0, [x0, :gottprel_lo12:local]
	add	x0, x0, :tprel_hi12:local
	add	x0, x0, #:tprel_hi12:local, lsl #12
	add	x0, x0, :tprel_lo12_nc:local
	ldr	w0, [x0, :tprel_lo12_nc:local]
	add	x0, x0, :dtprel_hi12:local
	add	x0, x0, :dtprel_lo12_nc:local
	.cfi_endproc
	.size	entry, . - entry

	.data
	.p2align 4
value:	.xword	entry, outside - .
	.word	entry, outside - .
	.hword	outside

	.section .tbss, "awT", @nobits
local:	.zero	4
