/** `atob` and `btoa`. */
export function btoa(data: unknown): string {
  if (/[\u0100-\uffff]/.test(`${data}`))
    throw new DOMException("Invalid character", "InvalidCharacterError");
  return Buffer.from(`${data}`, "latin1").toString("base64");
}

export function atob(data: unknown): string {
  const spaceless = `${data}`.replace(/[\t\n\f\r ]/g, "");
  const text = spaceless.length % 4 === 0 ? spaceless.replace(/==?$/, "") : spaceless;
  if (/[^A-Za-z\d+/]/.test(text))
    throw new DOMException("Invalid character", "InvalidCharacterError");
  if (text.length % 4 === 1)
    throw new DOMException(
      "The string to be decoded is not correctly encoded.",
      "InvalidCharacterError",
    );
  return Buffer.from(text, "base64").toString("latin1");
}
