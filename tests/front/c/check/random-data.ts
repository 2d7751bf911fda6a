/** Seeded generators of static objects, named `v0`, `v1`..., whose bytes can be compared. */

const INTEGERS = [
  ["_Bool", 1],
  ["char", 8],
  ["unsigned char", 8],
  ["short", 16],
  ["unsigned short", 16],
  ["int", 32],
  ["unsigned", 32],
  ["long", 64],
  ["unsigned long long", 64],
  ["__int128", 128],
  ["unsigned __int128", 128],
];
const FLOATS = ["float", "double", "long double", "_Float128"];
const INTEGER_LITERALS = (
  "0 1 2 7 31 255 'a' '\\377' 0177 65535 2147483647 2147483648 0x80000000 4294967295u 3l 5ull " +
  "9007199254740993 0x7fffffffffffffff 0xfedcba9876543210"
).split(" ");

function floatLiteral(random) {
  const digits = `${random.below(1000)}.${random.below(1e9)}${random.below(1e9)}`;
  const hexadecimal = `0x1.${random.below(1e9).toString(16)}p${random.below(40) - 20}`;
  const number = random.below(4) === 0 ? hexadecimal : `${digits}e${random.below(12) - 6}`;
  return number + random.pick(["", "f", "L", "f128"]);
}

function integerExpression(random, depth) {
  const inner = () => integerExpression(random, depth - 1);
  switch (depth === 0 ? 0 : random.below(8)) {
    case 0:
      return random.pick(INTEGER_LITERALS);
    case 1:
      return `(${random.pick(["-", "~", "!", "+"])}${inner()})`;
    case 2:
      return `((${random.pick(INTEGERS)[0]})${inner()})`;
    case 3:
      return `(${inner()} ${random.pick(["<<", ">>"])} ${random.below(32)})`;
    case 4:
      return `(${inner()} ${random.pick(["/", "%"])} (${inner()} | 1))`;
    case 5:
      return `(${inner()} ? ${inner()} : ${inner()})`;
    default:
      return `(${inner()} ${random.pick("+ - * & | ^ < >= == && ||".split(" "))} ${inner()})`;
  }
}

function floatExpression(random, depth) {
  const inner = () => floatExpression(random, depth - 1);
  if (depth === 0) return floatLiteral(random);
  if (random.below(4) === 0) return `((${random.pick(FLOATS)})-${inner()})`;
  if (random.below(4) === 0) return `(${inner()} + ${random.pick(INTEGER_LITERALS)})`;
  return `(${inner()} ${random.pick(["+", "-", "*"])} ${inner()} / 3.7)`;
}

/** Objects that have the type and value of a constant expression. */
export function randomConstants(random, count) {
  return Array.from({ length: count }, (_, index) => {
    const expression = (index % 3 === 0 ? floatExpression : integerExpression)(
      random,
      index % 3 === 0 ? 2 : 3,
    );
    return `__auto_type v${index} = ${expression};`;
  }).join("\n");
}

class RecordWriter {
  lines = [];
  records = [];
  memberCount = 0;

  constructor(random) {
    this.random = random;
  }

  attribute() {
    const { random } = this;
    if (random.below(7) > 0) return "";
    return ` __attribute__((${random.pick(["packed", "packed", `aligned(${1 << random.below(6)})`])}))`;
  }

  /** A member's text, and its shape: a scalar, or what has `members` or `length` elements. */
  member(depth) {
    const { random } = this;
    const name = `m${this.memberCount++}`;
    const [integer, bits] = random.pick(INTEGERS);
    const choice = random.below(12);
    if (choice < 4) return { name, text: `${integer} ${name} : ${1 + random.below(bits)}` };
    if (choice === 4)
      return { text: `${integer} : ${random.below(2) * random.below(bits + 1)}`, isPadding: true };
    if (choice === 5 && depth === 0) return this.record("", 1);
    const inner = choice < 8 && this.records.length > 0 ? random.pick(this.records) : null;
    const type = inner?.type ?? (choice === 8 ? random.pick(FLOATS) : integer);
    if (random.below(3) > 0) return { name, members: inner?.members, text: `${type} ${name}` };
    const length = 1 + random.below(4);
    return { name, length, element: inner ?? {}, text: `${type} ${name}[${length}]` };
  }

  record(tag, depth) {
    const { random } = this;
    const all = Array.from({ length: random.below(5) }, () => this.member(depth));
    const name = `m${this.memberCount++}`;
    all.splice(random.below(all.length + 1), 0, { name, text: `char ${name}` });
    const type = `${random.below(4) === 0 ? "union" : "struct"} ${tag}`;
    const body = all.map(({ text }) => `${text}${this.attribute()};`).join(" ");
    const members = all.filter((member) => !member.isPadding);
    return { type, members, text: `${type} { ${body} }${this.attribute()}` };
  }

  /** A designator for some part of `shape`, and the shape of that part. */
  designate(shape) {
    const { random } = this;
    let text = "";
    let part = shape.element;
    if (shape.length !== undefined) {
      const index = random.below(shape.length);
      text = random.below(4) === 0 ? `[${index} ... ${shape.length - 1}]` : `[${index}]`;
    } else {
      part = random.pick(shape.members);
      if (part.name === undefined) return this.designate(part);
      text = `.${part.name}`;
    }
    if ((part.length ?? part.members) === undefined || random.below(2) === 0) return { text, part };
    const inner = this.designate(part);
    return { text: text + inner.text, part: inner.part };
  }

  initializer(shape) {
    const { random } = this;
    const scalar = () => String(random.below(2e9) - 1e9);
    if ((shape.length ?? shape.members) === undefined) return scalar();
    const items = Array.from({ length: 1 + random.below(4) }, () => {
      if (random.below(2) === 0) return scalar();
      const { text, part } = this.designate(shape);
      return `${text} = ${random.below(4) === 0 ? scalar() : this.initializer(part)}`;
    });
    return `{ ${items.join(", ")} }`;
  }
}

/** Structs and unions with bit-fields and attributes, and initialisers with designators. */
export function randomRecords(random, count) {
  const writer = new RecordWriter(random);
  for (let index = 0; index < count; index++) {
    if (index % 4 === 0) writer.records = [];
    const record = writer.record(`t${index}`, 0);
    writer.records.push(record);
    writer.lines.push(
      `#pragma pack(${random.below(5) === 0 ? 1 << random.below(5) : ""})`,
      `${record.text};`,
      `${record.type} v${index} = ${writer.initializer(record)};`,
    );
  }
  return writer.lines.join("\n");
}
