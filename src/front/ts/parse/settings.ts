/** The compiler options that change what a file's syntax means, named as in `tsconfig.json`. */
export interface Settings {
  readonly target?: string;
  readonly useDefineForClassFields?: boolean;
  readonly experimentalDecorators?: boolean;
  readonly emitDecoratorMetadata?: boolean;
  readonly verbatimModuleSyntax?: boolean;
  readonly jsx?: string;
  readonly jsxFactory?: string;
  readonly jsxFragmentFactory?: string;
  readonly jsxImportSource?: string;
}

/** Whether a field is assigned in the constructor, as it was before ES2022 defined it. */
export function assignsFields({ useDefineForClassFields, target }: Settings): boolean {
  return !(useDefineForClassFields ?? !/^es(\d|201\d|202[01])$/i.test(`${target}`));
}
