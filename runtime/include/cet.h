/* For assembly: marks the file as fit for -fcf-protection, and names the mark of a branch target. */
#ifndef _CET_H_INCLUDED
#define _CET_H_INCLUDED
#ifdef __ASSEMBLER__

#if defined __CET__ && __CET__ & 1
#define _CET_ENDBR endbr64
#else
#define _CET_ENDBR
#endif

#ifdef __CET__
/* clang-format off */
	.pushsection .note.gnu.property, "a", @note
	.p2align 3
	.long 4, 16, 5
	.asciz "GNU"
	.long 0xc0000002, 4, __CET__, 0
	.popsection
/* clang-format on */
#endif

#endif
#endif
