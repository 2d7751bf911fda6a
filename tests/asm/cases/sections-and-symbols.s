	.file "original.c"
	.ident "a comment"
	.text
	.globl function, "quoted name", undefined, renamed, base
	.type function, @function
function: ret
	.size function, . - function
	.subsection 2
	int3
	.text 1
	hlt
	.text
"quoted name": nop
	.set copy, function
	.weak weak_alias, weak_undefined, weak_unused
	.set weak_alias, function
	call weak_alias
	call weak_undefined
	.weakref reference, optional
	call reference
	.protected function
	.pushsection .init_array, "aw"
	.quad function
	.popsection
	.section .data.rel.ro, "aw"
	.type object, %object
object:	.quad object
	.size object, 8
	.previous
	.symver old, old@VERSION_1
	call old
base:
renamed:
	.symver base, base@@VERSION_2
	.symver renamed, renamed@@@VERSION_3
	.section .text.inline, "axG", @progbits, inline, comdat
	.weak inline
inline:	ret
	.section .rodata.inline, "aG", @progbits, inline, comdat
	.byte 1
	.section .note.GNU-stack, "", @progbits
	.section .note.custom, "a"
	.long 1, .text, custom + 1
	.section .text.hot.thing
	nop
	.section custom, "aw", @nobits
	.zero 3
	.section .tdata.x
variable: .long 1
	.comm shared, 24
	.comm aligned, 4, 64
	.local private
	.comm private, 40, 32
	.lcomm small, 4
	.globl absolute
	absolute = 0x1234
	.end
	this is not read
