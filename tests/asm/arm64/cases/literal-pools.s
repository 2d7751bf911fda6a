	ldr	x0, =0x123456789abcdef0
	ldr	x1, =outside + 8
	ldr	x2, =0x123456789abcdef0
	.ltorg
	ldr	w0, =0x12345678
	ret

	.section .text.other, "ax"
	ldr	x0, =outside
