	.data
	.macro pair first, second=7
	.long \first, \second
	.endm
	pair 1, 2
	pair 1
	pair 3 4
	pair second=5, first=6
	pair 1 + 2, (3 + 4)*2
	PAIR 8,
	.macro sum from:req, to
	.long \from
	.if \to - \from
	sum "(\from + 1)", \to
	.endif
	.endm
	sum 0, 5
	.macro list head, rest:vararg
	.byte \head
	.ifnb \rest
	list \rest
	.endif
	.endm
	list 1, 2, 3
	.macro named stem
\stem\()_start: .ascii "\stem"
unique\@: .byte 0
	.endm
	named alpha
	named beta
	.macro early value
	.if \value
	.exitm
	.endif
	.byte 0xee
	.endm
	early 1
	early 0
	.macro outer name
	.macro \name value
	.short \value
	.endm
	.endm
	outer inner
	inner 9
	.purgem inner
	outer inner
	step = 0
	.rept 3
	.rept 2; .byte step; .endr
	step = step + 1
	.endr
	.rept 0
	.error "skipped"
	.endr
	.irpc digit, 123
	.byte \digit
	.endr
	.ifdef step
	.byte 1
	.else
	.if nonsense (
	.endif
	.endif
	.ifndef nothing; .byte 2; .endif
	.if 0
	.byte 3
	.elseif 0
	.byte 4
	.elseif 1
	.byte 5
	.else
	.byte 6
	.endif
	.ifc a, a; .byte 7; .endif
	.ifnc %rax, %rbx; .byte 8; .endif
	.ifeqs "x", "x"; .byte 9; .endif
	.ifeq 0; .iflt -1; .ifge 0; .byte 10; .endif; .endif; .endif
	.text
	.irp register, rbx, rbp r12
	push %\register
	.endr
	.macro copy from to
1:	movq \from, \to
	jmp 1b
	.endm
	copy %rax %rbx
	copy "8(%rsp,%rax,2)", %rcx
