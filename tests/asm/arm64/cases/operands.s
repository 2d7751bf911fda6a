# Spellings of operands, as compilers and people write them.
start:	ADD	X0, X1, #1		// a comment
	add	x0, x1, 4096 ; add sp, sp, #-16 /* another */
	cmp	w0, #-1
	add	x0, sp, x1
	add	x0, fp, w1, sxtw 2
	mov	x0, #-1
	mov	w0, #-2
	mov	w0, #0xffffffff
	mov	x0, #0x8000000000000000
	mov	x0, #-6148914691236517206
	mov	lr, (1 << 20)
	mov	w1, #'a'
	and	w0, w1, #~15
	bic	x0, x1, #7
	ldr	x0, [x1, -8]
	ldr	x0, [x1, 3]
	ldrb	w0, [x1, x2, lsl 0]
	stp	x29, x30, [sp, -32]!
	ld1	{v0.16b - v3.16b}, [x0], 64
	ld2	{ v31.s, v0.s }[1], [x0]
	ins	v0.d[1], x1
	movi	v0.2d, #0000000000000000
	movi	d0, #0xff00ff00ff00ff00
	fmov	d0, 1.0e+0
	fmov	s0, #-0.50000000
	fmov	v0.4s, #2
	fcmpe	d0, #0.0
	csel	x0, x1, x2, HS
	mrs	x0, TPIDR_EL0
	mrs	x0, S3_3_C13_C0_2
	dc	ZVA, x0
	dmb	ish
	prfm	pldl1keep, [x0, 64]
	.inst	0xd503201f, 0xd65f03c0

count	.req	w3
	add	count, count, #1
	.unreq	count
count	.req	x4
	add	count, count, #1

	adr	x1, later
	ldr	w2, later
	beq	start
	b.lo	1f
	tbz	x0, #63, start
1:	cbnz	w0, 1b
	bl	later
	b	. + 8
	.align	4
later:	.word	later - start
	.xword	-1
	ret
