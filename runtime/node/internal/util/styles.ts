/** The sequences that colour a terminal's text. */
import { checkString, invalidValue } from "../errors.ts";
import { getColorDepth } from "../terminal.ts";

const COLOURS = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const MODIFIERS: Record<string, [number, number]> = {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
  gray: [90, 39],
  grey: [90, 39],
  bgGray: [100, 49],
  bgGrey: [100, 49],
};

/** The codes that start and end each style. */
export const colors: Record<string, [number, number]> = Object.fromEntries([
  ...Object.entries(MODIFIERS),
  ...COLOURS.flatMap((name, index) => {
    const background = `bg${name[0].toUpperCase()}${name.slice(1)}`;
    return [
      [name, [30 + index, 39]],
      [background, [40 + index, 49]],
      [`${name}Bright`, [90 + index, 39]],
      [`${background}Bright`, [100 + index, 49]],
    ];
  }),
]);

export function styleText(
  format: string | string[],
  text: string,
  options: { validateStream?: boolean; stream?: { isTTY?: boolean } } = {},
): string {
  checkString(text, "text");
  const { validateStream = true, stream = process.stdout } = options;
  const styled = [format].flat().reduceRight((inner, name) => {
    if (!Object.hasOwn(colors, name))
      throw invalidValue("format", name, "must be one of the styles of util.inspect.colors");
    return `\x1b[${colors[name][0]}m${inner}\x1b[${colors[name][1]}m`;
  }, text);
  const isColoured = (stream.isTTY || process.env.FORCE_COLOR !== undefined) && getColorDepth() > 2;
  return validateStream && !isColoured ? text : styled;
}

export function stripVTControlCharacters(text: string): string {
  checkString(text, "str");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it takes out.
  return text.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)|(\x1b[[()#]?|\x9b)[\d;?]*[@-~=><]/g, "");
}
