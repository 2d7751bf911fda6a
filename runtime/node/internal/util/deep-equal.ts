/** Whether two values are alike all the way down, by the rules of `node:assert`. */
declare function nativeKindOf(value: unknown): string;

type Thing = Record<PropertyKey, unknown>;

export function isDeepEqual(left: unknown, right: unknown, isStrict: boolean): boolean {
  return new Comparison(isStrict).equal(left, right);
}

export function isLooselyEqual(left: unknown, right: unknown): boolean {
  // biome-ignore lint/suspicious/noDoubleEquals: this is what the loose assertions mean.
  return left == right || (Number.isNaN(left) && Number.isNaN(right));
}

function isObject(value: unknown): value is Thing {
  return typeof value === "object" && value !== null;
}

function bytesIn(value: unknown): Uint8Array {
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value as ArrayBuffer);
}

class Comparison {
  /** The pairs that are being compared, which a cycle leads back to. */
  private readonly open = new Map<object, Set<object>>();

  constructor(private readonly isStrict: boolean) {}

  equal(left: unknown, right: unknown): boolean {
    if (!isObject(left) || !isObject(right)) {
      if (this.isStrict) return Object.is(left, right);
      return !isObject(left) && !isObject(right) && isLooselyEqual(left, right);
    }
    if (left === right || this.open.get(left)?.has(right)) return true;
    if (this.isStrict && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
    const { toString: tagOf } = Object.prototype;
    if (tagOf.call(left) !== tagOf.call(right)) return false;
    const partners = this.open.get(left) ?? new Set();
    this.open.set(left, partners.add(right));
    const isEqual = this.equalInsides(left, right) && this.equalProperties(left, right);
    partners.delete(right);
    return isEqual;
  }

  private equalInsides(left: Thing, right: Thing): boolean {
    const kind = nativeKindOf(left);
    if (Array.isArray(left)) return left.length === right.length;
    if (kind === "Date" || kind.startsWith("boxed"))
      return Object.is(left.valueOf(), right.valueOf());
    if (kind === "RegExp") return `${left}` === `${right}` && left.lastIndex === right.lastIndex;
    if (kind === "Error" || left instanceof Error)
      return ["message", "name", "cause", "errors"].every((key) =>
        this.equal(left[key], right[key]),
      );
    if (kind === "Map" || kind === "Set")
      return this.equalMembers(left as unknown as Set<unknown>, right as unknown as Set<unknown>);
    if (typeof left.href === "string" && left[Symbol.toStringTag] === "URL")
      return left.href === right.href;
    if (!ArrayBuffer.isView(left) && !kind.endsWith("ArrayBuffer")) return true;
    const [one, other] =
      !this.isStrict && kind.startsWith("Float")
        ? ([left, right] as unknown as Uint8Array[])
        : [left, right].map(bytesIn);
    return one.length === other.length && one.every((item, index) => item === other[index]);
  }

  /** A set counts as a map from each member to itself. */
  private equalMembers(left: Set<unknown> | Map<unknown, unknown>, right: typeof left): boolean {
    if (left.size !== right.size) return false;
    const isMap = "get" in right;
    const unmatched = new Map<unknown, unknown>(right.entries());
    const take = (key: unknown, value: unknown): boolean => {
      if (unmatched.has(key) && (!isMap || this.equal(value, unmatched.get(key))))
        return unmatched.delete(key);
      for (const [otherKey, otherValue] of unmatched) {
        if (this.equal(key, otherKey) && (!isMap || this.equal(value, otherValue)))
          return unmatched.delete(otherKey);
      }
      return false;
    };
    return [...left.entries()].every(([key, value]) => take(key, value));
  }

  private equalProperties(left: Thing, right: Thing): boolean {
    if (ArrayBuffer.isView(left)) return true;
    const isListed = (object: Thing, key: PropertyKey): boolean =>
      Object.prototype.propertyIsEnumerable.call(object, key);
    const [keys, otherKeys] = [left, right].map((object) => [
      ...Object.keys(object),
      ...(this.isStrict
        ? Object.getOwnPropertySymbols(object).filter((key) => isListed(object, key))
        : []),
    ]);
    return (
      keys.length === otherKeys.length &&
      keys.every((key) => isListed(right, key) && this.equal(left[key], right[key]))
    );
  }
}
