/** `atob` and `btoa`. */
export function btoa(data: unknown): string {
  if (/[\u0100-\uffff]/.test(`${data}`))
    throw new DOMException("Invalid character", "InvalidCharacterError");
  return Buffer.from(`${data}`, "latin1").toString("base64");
}

export function atob(data: unknown): string {
  // Text that comes back from a round trip as it was needs no further check.
  const bytes = Buffer.from(`${data}`, "base64");
  if (bytes.toString("base64") === data) return bytes.toString("latin1");
  const spaceless = `${data}`.replace(/[\t\n\f\r ]/g, "");
  const text = spaceless.length % 4 === 0 ? spaceless.replace(/==?$/, "") : spaceless;
  if (/[^A-Za-z\d+/]/.test(text))
    throw new DOMException("Invalid character", "InvalidCharacterError");
  if (text.length % 4 === 1)
    throw new DOMException(
      "The string to be decoded is not correctly encoded.",
      "InvalidCharacterError",
    );
  return bytes.toString("latin1");
}
