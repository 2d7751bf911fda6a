	.section .rodata
	.byte 1, -1, 255; .short 2; .word 3; .value 4; .int 5; .2byte 6; .4byte 7; .8byte 8
	.ascii "a\tb\n\"\\\101\x41\0", "second" " joined"
	.asciz "one", "two"   /* a comment
	over two lines */
	.string "semi;colon # hash /* not a comment */ é"
	.balign 8
	.float 1.5, -0.1, 3e38, 0f2.5, inf
	.double 0.1, -1e-310, 0d1e300, 5, nan
	.tfloat 1.1
	.p2align 4, 0xcc
	.skip 3, 7
	.space 2
	.fill 3, 2, 0x1234
	.fill 2, 8, -1
	.fill 5
	.align 16,, 1
	.uleb128 0, 127, 128, 624485, 0xffffffffffffffff, 2f - 1f
	.sleb128 0, -1, 63, 64, -64, -65, -9223372036854775808, 1f - 2f
1:	.uleb128 2f - 1b
	.skip 126
2:	.org 600, 0x55
	. = . + 3
	.skip 4f - 3f, 9
	.fill 4f - 3f, 1, 2
	.data
3:	.long 0
4:
	.bss
	.zero 1 << 33
	.long 0
