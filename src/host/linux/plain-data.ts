/** Plain data as bytes, for the results that workers hand back. As between threads, classes are lost. */
import type { Reader, Writer } from "../../ir/binary/stream.ts";

enum Tag {
  Undefined,
  Null,
  False,
  True,
  Integer,
  Number,
  BigInt,
  Text,
  Bytes,
  Words,
  List,
  Map,
  Set,
  /** An object, and first its keys. */
  NewKeys,
  /** An object with the keys of an earlier one. */
  KnownKeys,
}

function areSame(one: readonly string[], other: readonly string[]): boolean {
  return one.length === other.length && one.every((key, index) => key === other[index]);
}

export class DataWriter {
  private readonly keyLists: string[][] = [];

  constructor(private readonly out: Writer) {}

  write(value: unknown): void {
    const { out } = this;
    if (typeof value === "number" && Object.is(value, value | 0)) {
      out.unsigned(Tag.Integer);
      out.signed(value);
    } else if (typeof value === "object" && value !== null) {
      this.writeObject(value);
    } else if (typeof value === "string") {
      this.writeText(Tag.Text, value);
    } else if (typeof value === "number") {
      this.writeText(Tag.Number, Object.is(value, -0) ? "-0" : `${value}`);
    } else if (typeof value === "bigint") {
      this.writeText(Tag.BigInt, `${value}`);
    } else if (typeof value === "boolean") {
      out.unsigned(value ? Tag.True : Tag.False);
    } else if (value === null || value === undefined) {
      out.unsigned(value === null ? Tag.Null : Tag.Undefined);
    } else {
      throw new TypeError(`a ${typeof value} is not plain data`);
    }
  }

  private writeText(tag: Tag, text: string): void {
    this.out.unsigned(tag);
    this.out.text(text);
  }

  private writeList(tag: Tag, items: readonly unknown[]): void {
    this.out.unsigned(tag);
    this.out.list(items, (item) => this.write(item));
  }

  private writeObject(value: object): void {
    if (Array.isArray(value)) {
      this.writeList(Tag.List, value);
    } else if (value instanceof Uint8Array) {
      this.out.unsigned(Tag.Bytes);
      this.out.bytes(value);
    } else if (value instanceof Int32Array) {
      this.writeList(Tag.Words, [...value]);
    } else if (value instanceof Map || value instanceof Set) {
      this.writeList(value instanceof Map ? Tag.Map : Tag.Set, [...value]);
    } else if (ArrayBuffer.isView(value)) {
      throw new TypeError("only arrays of bytes and of words are plain data");
    } else {
      this.writeKeys(Object.keys(value));
      for (const field of Object.values(value)) this.write(field);
    }
  }

  private writeKeys(keys: string[]): void {
    const { out, keyLists } = this;
    const known = keyLists.findIndex((list) => areSame(list, keys));
    out.unsigned(known < 0 ? Tag.NewKeys : Tag.KnownKeys);
    if (known >= 0) {
      out.unsigned(known);
      return;
    }
    keyLists.push(keys);
    out.list(keys, (key) => out.text(key));
  }
}

export class DataReader {
  private readonly keyLists: string[][] = [];

  constructor(private readonly input: Reader) {}

  read(): unknown {
    const { input } = this;
    const tag: Tag = input.unsigned();
    switch (tag) {
      case Tag.Integer:
        return input.signed();
      case Tag.KnownKeys:
        return this.readFields(this.keyLists[input.unsigned()]);
      case Tag.Undefined:
        return undefined;
      case Tag.Null:
        return null;
      case Tag.False:
      case Tag.True:
        return tag === Tag.True;
      case Tag.Number:
        return Number(input.text());
      case Tag.BigInt:
        return BigInt(input.text());
      case Tag.Text:
        return input.text();
      case Tag.Bytes:
        return input.bytes();
      case Tag.Words:
        return new Int32Array(this.readList<number>());
      case Tag.List:
        return this.readList();
      case Tag.Map:
        return new Map(this.readList<[unknown, unknown]>());
      case Tag.Set:
        return new Set(this.readList());
      case Tag.NewKeys: {
        const keys = input.list(() => input.text());
        this.keyLists.push(keys);
        return this.readFields(keys);
      }
    }
  }

  private readList<Item>(): Item[] {
    return this.input.list(() => this.read() as Item);
  }

  private readFields(keys: readonly string[]): object {
    const object: Record<string, unknown> = {};
    for (const key of keys) object[key] = this.read();
    return object;
  }
}
