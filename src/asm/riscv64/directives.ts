/** RISC-V's own directives, and what they leave in the file: its flags and `.riscv.attributes`. */
import { ByteWriter } from "../../back/byte-writer.ts";
import { RiscvFlag, SectionFlag, SectionType } from "../../object/elf.ts";
import { addSection, type ObjectFile } from "../../object/model.ts";
import { Riscv64Relocation } from "../../object/riscv64-relocations.ts";
import { decodeText, encodeText } from "../../source/text.ts";
import type { Assembly } from "../assembly.ts";
import { Char, isDigit, type Scanner } from "../scanner.ts";

export interface Options {
  readonly mayCompress: boolean;
  /** Whether `la` goes through the GOT. */
  readonly isPic: boolean;
}

const FORMAT_VERSION = 0x41;
const WHOLE_FILE = 1;
const ARCHITECTURE = 5;
/** An attribute with an odd tag is a string, and one with an even tag a number. */
const TAGS: Readonly<Record<string, number>> = {
  stack_align: 4,
  arch: ARCHITECTURE,
  unaligned_access: 6,
  priv_spec: 8,
  priv_spec_minor: 10,
  priv_spec_revision: 12,
  atomic_abi: 14,
};

/** The extensions that make up RV64GC, in the order of an architecture's name, with versions. */
const VERSIONS: Readonly<Record<string, string>> = {
  i: "2p1",
  m: "2p0",
  a: "2p1",
  f: "2p2",
  d: "2p2",
  c: "2p0",
  zicsr: "2p0",
  zifencei: "2p0",
  zmmul: "1p0",
  zaamo: "1p0",
  zalrsc: "1p0",
  zca: "1p0",
  zcd: "1p0",
};

export class Riscv64Directives {
  options: Options = { mayCompress: true, isPic: false };
  /** Whether the file as a whole, or some part of it, may hold compressed instructions. */
  allowsCompression = true;
  private readonly pushed: Options[] = [];
  private readonly attributes = new Map<number, number | Uint8Array>();
  private readonly scanner: Scanner;

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
  }

  handle(name: string): boolean {
    if (name === ".option") this.option();
    else if (name === ".attribute") this.attribute();
    else if (name === ".dtprelword") this.threadLocalOffset(Riscv64Relocation.DtpRel32, 4);
    else if (name === ".dtpreldword") this.threadLocalOffset(Riscv64Relocation.DtpRel64, 8);
    else return false;
    return true;
  }

  describeIn(object: ObjectFile): void {
    object.flags = RiscvFlag.DoubleFloatAbi | (this.allowsCompression ? RiscvFlag.Compressed : 0);
    if (this.attributes.size === 0) return;
    const type = SectionType.RiscVAttributes;
    const index = addSection(object, ".riscv.attributes", type, SectionFlag.None, 1);
    object.sections[index].data = encodeAttributes(this.attributes);
  }

  private option(): void {
    const { scanner } = this;
    const name = scanner.name().text;
    if (name === "push") {
      this.pushed.push(this.options);
    } else if (name === "pop") {
      this.options = this.pushed.pop() ?? scanner.fail("'.option pop' has no '.option push'");
    } else if (name === "rvc" || name === "norvc") {
      this.setCompression(name === "rvc");
    } else if (name === "pic" || name === "nopic") {
      this.options = { ...this.options, isPic: name === "pic" };
    } else if (name === "arch") {
      do {
        scanner.expect(Char.Comma);
        this.changeArchitecture(scanner.looseWord());
      } while (!scanner.atEnd());
    } else if (name !== "relax" && name !== "norelax") {
      scanner.fail(`the option '${name}' is unknown or not supported`);
    }
  }

  private setCompression(mayCompress: boolean): void {
    this.options = { ...this.options, mayCompress };
    this.allowsCompression ||= mayCompress;
  }

  private changeArchitecture(change: string): void {
    const extension = change.slice(1);
    if (change[0] !== "+" && change[0] !== "-") {
      this.setCompression(this.parseArchitecture(change).has("c"));
    } else if (extension === "c") {
      this.setCompression(change[0] === "+");
    } else if (change[0] === "-") {
      this.scanner.fail(`only the extension 'c' can be turned off, not '${extension}'`);
    } else {
      this.checkExtension(extension);
    }
  }

  private checkExtension(name: string): void {
    if (!Object.hasOwn(VERSIONS, name)) {
      this.scanner.fail(`the extension '${name}' is not supported: it is no part of RV64GC`);
    }
  }

  /** The extensions in a name such as `rv64gc` or `rv64i2p1_m2p0`, each with its version. */
  private parseArchitecture(text: string): Map<string, string> {
    const unsupported = `the architecture '${text}' is not supported: it must be RV64G or RV64GC`;
    if (!/^rv64[a-z\d_]{1,4096}$/.test(text)) this.scanner.fail(unsupported);
    const spelled = text.slice(4).replace(/^g/, "zicsr_zifencei_imafd");
    const extensions = new Map<string, string>();
    for (const [, name, version] of spelled.matchAll(/([zsx][a-z\d]*[a-oq-z]|[a-z])(\d+p\d+)?/g)) {
      this.checkExtension(name);
      extensions.set(name, version ?? VERSIONS[name]);
    }
    if (![..."imafd"].every((name) => extensions.has(name))) this.scanner.fail(unsupported);
    return extensions;
  }

  // .attribute (name | number) "," (string | number)
  private attribute(): void {
    const { scanner } = this;
    const { expressions } = this.assembly;
    const tag = isDigit(scanner.peek())
      ? expressions.constantIn(4, 2 ** 30, "the tag")
      : this.namedTag();
    scanner.expect(Char.Comma);
    if (tag === ARCHITECTURE) this.setArchitecture(decodeText(scanner.string()));
    else if (tag % 2 === 1) this.attributes.set(tag, scanner.string());
    else this.attributes.set(tag, expressions.constantIn(0, 2 ** 30, "the value"));
  }

  private namedTag(): number {
    const name = this.scanner.name().text.replace(/^Tag_RISCV_/, "");
    return Object.hasOwn(TAGS, name)
      ? TAGS[name]
      : this.scanner.fail(`unknown attribute '${name}'`);
  }

  /** Linkers want the name spelled out, with every version. */
  private setArchitecture(text: string): void {
    const extensions = this.parseArchitecture(text);
    const names = Object.keys(VERSIONS).filter((name) => extensions.has(name));
    const spelled = names.map((name) => name + extensions.get(name)).join("_");
    this.attributes.set(ARCHITECTURE, encodeText(`rv64${spelled}`));
    this.allowsCompression = false;
    this.setCompression(extensions.has("c"));
  }

  private threadLocalOffset(type: Riscv64Relocation, size: number): void {
    const { assembly } = this;
    assembly.code.relocate(type, assembly.refer(assembly.expressions.plain()), 0);
    assembly.code.integer(0, size);
  }
}

function encodeAttributes(attributes: ReadonlyMap<number, number | Uint8Array>): Uint8Array {
  const list = new ByteWriter();
  for (const [tag, value] of attributes) {
    list.unsignedLeb(tag);
    if (typeof value === "number") {
      list.unsignedLeb(value);
    } else {
      list.append(value);
      list.byte(0);
    }
  }
  // Each of the two lengths counts itself, and the second counts the byte before it too.
  const vendor = encodeText("riscv\0");
  const listSize = 1 + 4 + list.length;
  const out = new ByteWriter();
  out.byte(FORMAT_VERSION);
  out.integer(4 + vendor.length + listSize, 4);
  out.append(vendor);
  out.byte(WHOLE_FILE);
  out.integer(listSize, 4);
  out.append(list.toBytes());
  return out.toBytes();
}
