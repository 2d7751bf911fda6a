start:
	lui a0, %hi(datum + 0x800)
	addi a0, a0, %lo(datum + 0x800)
	lw a1, %lo(outside)(a0)
	fsd fa1, %lo(outside)(a0)
	lui a0, %hi(0x12345fff)
	addi a0, a0, %lo(0x12345fff)
	lui a0, %hi(LATER)
	sw a1, %lo(LATER)(a0)
	addi a0, a0, %lo(LATER)
.set LATER, 0x7654fabc

1:	auipc a0, %pcrel_hi(datum + 8)
	addi a1, a0, %pcrel_lo(1b)
	sb a1, %pcrel_lo(1b)(a0)
1:	auipc a0, %got_pcrel_hi(outside)
	ld a0, %pcrel_lo(1b)(a0)

	lui a0, %tprel_hi(counter)
	add a0, a0, tp, %tprel_add(counter)
	lw a1, %tprel_lo(counter)(a0)
	sw a1, %tprel_lo(counter)(a0)
1:	auipc a0, %tls_ie_pcrel_hi(counter)
	ld a0, %pcrel_lo(1b)(a0)
1:	auipc a0, %tls_gd_pcrel_hi(counter)
	addi a0, a0, %pcrel_lo(1b)
	la.tls.ie a0, counter
	la.tls.gd a0, counter
.Ldescriptor:
	auipc a0, %tlsdesc_hi(counter)
	ld a1, %tlsdesc_load_lo(.Ldescriptor)(a0)
	addi a0, a0, %tlsdesc_add_lo(.Ldescriptor)
	jalr t0, 0(a1), %tlsdesc_call(.Ldescriptor)
.Lend:

.data
datum:	.dword outside + 1, start
	.word outside, start - datum, outside - .
	.dword .Lend - datum, outside - start
	.half .Lend - start, outside - start
	.byte outside - start + 3

.section .tbss, "awT", @nobits
	.zero 5000
counter: .zero 4
