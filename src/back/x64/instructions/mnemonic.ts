import { type Form, FormFlag } from "./form.ts";
import type { Operand } from "./operands.ts";
import { CONDITIONS, formsNamed } from "./table.ts";

/**
 * An instruction's name in AT&T syntax, such as `addl` or `cvtsi2sdq`. Making one costs nothing:
 * its forms are read from the table when it is first used.
 */
export class Mnemonic {
  private resolved: readonly Form[] | undefined = undefined;

  private vexTwin: Mnemonic | undefined = undefined;

  constructor(readonly name: string) {}

  /** The same instruction as AVX spells it. */
  get withVex(): Mnemonic {
    this.vexTwin ??= this.name.startsWith("v") ? this : new Mnemonic(`v${this.name}`);
    return this.vexTwin;
  }

  get forms(): readonly Form[] {
    this.resolved ??= formsNamed(this.name);
    return this.resolved;
  }

  /** The best form for these operands; `Token.None` stands for those that are not there. */
  select(
    fits: Int32Array,
    first: Operand,
    second: Operand,
    third: Operand,
    fourth: Operand,
  ): Form | undefined {
    const forms = this.forms;
    const firstFit = fits[first];
    const secondFit = fits[second];
    for (let index = 0; index < forms.length; index++) {
      const form = forms[index];
      if ((form.accepts0 & firstFit) === 0 || (form.accepts1 & secondFit) === 0) continue;
      if ((form.accepts2 & fits[third]) === 0 || (form.accepts3 & fits[fourth]) === 0) continue;
      const isChoosy = (form.flags & (FormFlag.Exchange | FormFlag.Reversible)) !== 0;
      if (!isChoosy || !form.declines(first, second, third)) return form;
    }
    return undefined;
  }
}

/** The b, w, l and q variants of a name, indexed by the logarithm of the size. */
export function sizedMnemonics(stem: string): Mnemonic[] {
  return ["b", "w", "l", "q"].map((suffix) => new Mnemonic(stem + suffix));
}

/** `j`, `set` or `cmov` (with a suffix) for each condition, indexed by its number in the opcode. */
export function conditionalMnemonics(stem: string, suffix = ""): Mnemonic[] {
  return CONDITIONS.map((spellings) => new Mnemonic(stem + spellings.split(" ")[0] + suffix));
}
