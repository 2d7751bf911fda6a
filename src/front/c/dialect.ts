/** Which C is being compiled: what `-std=` selects. */
export interface Dialect {
  readonly year: 1989 | 1999 | 2011 | 2017 | 2023;
  /** `-std=gnu*`: `asm` and `typeof` are keywords, and `linux` and `unix` are macros. */
  readonly gnu: boolean;
}

/** Whether it has what the standard of a year brought, which GNU's dialects all take up early. */
export function hasFeatureOf({ year, gnu }: Dialect, edition: Dialect["year"]): boolean {
  return gnu || year >= edition;
}

export const DEFAULT_DIALECT: Dialect = { year: 2017, gnu: true };
