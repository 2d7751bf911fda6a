/**
 * The x87 floating-point unit. `table.ts` explains the columns. The suffixes here name memory
 * formats, not operand sizes, so they are part of the names.
 */

/**
 * AT&T syntax has always swapped the names of fsub and fsubr (and fdiv and fdivr) when the
 * destination is not %st. The effect is that one name keeps one group number throughout.
 */
function arithmetic(name: string, group: number): string {
  const withFirst = (0xc1 + group * 8).toString(16);
  return `
f${name}   - sti/r,st d8 /${group}
f${name}   - st,sti/r dc /${group}
f${name}   - sti/r    d8 /${group} alias
f${name}p  - st,sti/r de /${group}
f${name}p  - sti/r    de /${group} alias
f${name}p  - -        de ${withFirst} alias${withMemory(name, group)}`;
}

function withMemory(name: string, group: number): string {
  return `
f${name}s  - m d8 /${group}
f${name}l  - m dc /${group}
fi${name}s - m de /${group}
fi${name}l - m da /${group}`;
}

function compareToFlags(name: string, opcode: string, group: number): string {
  return `
${name} - sti/r,st ${opcode} /${group}
${name} - sti/r    ${opcode} /${group} alias
${name} - -        ${opcode} ${(0xc1 + group * 8).toString(16)} alias`;
}

export const X87_TABLE = `
fld      - sti/r    d9 /0
flds     - m        d9 /0
fldl     - m        dd /0
fldt     - m        db /5
fst      - sti/r    dd /2
fsts     - m        d9 /2
fstl     - m        dd /2
fstp     - sti/r    dd /3
fstps    - m        d9 /3
fstpl    - m        dd /3
fstpt    - m        db /7
filds    - m        df /0
fildl    - m        db /0
fildll   - m        df /5
fildq    - m        df /5 alias
fists    - m        df /2
fistl    - m        db /2
fistps   - m        df /3
fistpl   - m        db /3
fistpll  - m        df /7
fistpq   - m        df /7 alias
fisttps  - m        df /1
fisttpl  - m        db /1
fisttpll - m        dd /1
fisttpq  - m        dd /1 alias
fbld     - m        df /4
fbstp    - m        df /6
fxch     - sti/r    d9 /1
fxch     - -        d9 c9 alias
ffree    - sti/r    dd /0
ffreep   - sti/r    df /0
${arithmetic("add", 0)}
${arithmetic("mul", 1)}
${arithmetic("sub", 4)}
${arithmetic("subr", 5)}
${arithmetic("div", 6)}
${arithmetic("divr", 7)}
${withMemory("com", 2)}
${withMemory("comp", 3)}
fcom     - sti/r    d8 /2
fcom     - -        d8 d1 alias
fcomp    - sti/r    d8 /3
fcomp    - -        d8 d9 alias
fcompp   - -        de d9
fucom    - sti/r    dd /4
fucom    - -        dd e1 alias
fucomp   - sti/r    dd /5
fucomp   - -        dd e9 alias
fucompp  - -        da e9
${compareToFlags("fucomi", "db", 5)}
${compareToFlags("fucomip", "df", 5)}
${compareToFlags("fcomi", "db", 6)}
${compareToFlags("fcomip", "df", 6)}
${compareToFlags("fucompi", "df", 5)}
${compareToFlags("fcompi", "df", 6)}
fcmovb   - sti/r,st da /0
fcmove   - sti/r,st da /1
fcmovbe  - sti/r,st da /2
fcmovu   - sti/r,st da /3
fcmovnb  - sti/r,st db /0
fcmovne  - sti/r,st db /1
fcmovnbe - sti/r,st db /2
fcmovnu  - sti/r,st db /3
fnop     - -        d9 d0
fchs     - -        d9 e0
fabs     - -        d9 e1
ftst     - -        d9 e4
fxam     - -        d9 e5
fld1     - -        d9 e8
fldl2t   - -        d9 e9
fldl2e   - -        d9 ea
fldpi    - -        d9 eb
fldlg2   - -        d9 ec
fldln2   - -        d9 ed
fldz     - -        d9 ee
f2xm1    - -        d9 f0
fyl2x    - -        d9 f1
fptan    - -        d9 f2
fpatan   - -        d9 f3
fxtract  - -        d9 f4
fprem1   - -        d9 f5
fdecstp  - -        d9 f6
fincstp  - -        d9 f7
fprem    - -        d9 f8
fyl2xp1  - -        d9 f9
fsqrt    - -        d9 fa
fsincos  - -        d9 fb
frndint  - -        d9 fc
fscale   - -        d9 fd
fsin     - -        d9 fe
fcos     - -        d9 ff
fwait    - -        9b
wait     - -        9b alias
fldcw    - m        d9 /5
fldenv   - m        d9 /4
frstor   - m        dd /4
fnstcw   - m        d9 /7
fstcw    - m        d9 /7 wait
fnstenv  - m        d9 /6
fstenv   - m        d9 /6 wait
fnsave   - m        dd /6
fsave    - m        dd /6 wait
fnstsw   - m        dd /7
fnstsw   - ax       df e0
fnstsw   - -        df e0 alias
fstsw    - m        dd /7 wait
fstsw    - ax       df e0 wait
fstsw    - -        df e0 wait alias
fnclex   - -        db e2
fclex    - -        db e2 wait
fninit   - -        db e3
finit    - -        db e3 wait
`;
