# Each length of branch, forwards and backwards, on both sides of each limit.
.macro across gap, branch:vararg
	\branch 1f
2:	.skip \gap
1:	\branch 2b
.endm

.irp gap, 250, 252, 254, 256, 258, 4088, 4090, 4092, 4094, 4096, 4098
	across \gap, beqz a0,
	across \gap, bnez t0,
	across \gap, bltu a0, a1,
	across \gap, ble s1, t6,
.endr
.irp gap, 2042, 2044, 2046, 2048, 2050
	across \gap, j
	across \gap, jal
.endr

.section .text.others, "ax"
	across 100, c.j
	across 5000, c.bnez a5,
.option push
.option norvc
	across 8, j
	across 8, beqz a0,
	across 5000, beqz a0,
.option pop
	across 8, j

	j outside
	jal t0, outside + 8
	bgez a0, outside
	beqz a0, elsewhere
	j f1
	j .

.section .text.elsewhere, "ax"
	nop
elsewhere:
	.p2align 4
f1:	ret
	.align 3
	ret
