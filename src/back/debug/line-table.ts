/** Encodes `.debug_line`, which maps addresses to places in the source (DWARF 5, section 6.2). */

import { Relocations } from "../../object/model.ts";
import { encodeText } from "../../source/text.ts";
import { ByteWriter, storeInteger } from "../byte-writer.ts";

export interface LineFile {
  /** Empty for the folder of the compilation. */
  readonly folder: string;
  readonly name: string;
}

export enum LineFlag {
  Statement = 1,
  BasicBlock = 2,
  PrologueEnd = 4,
  EpilogueBegin = 8,
}

export class LineRow {
  address = 0;
  file = 1;
  line = 1;
  column = 0;
  flags = 0;
  discriminator = 0;
}

enum Opcode {
  Extended = 0,
  AdvancePc = 2,
  AdvanceLine = 3,
  SetFile = 4,
  SetColumn = 5,
  NegateStatement = 6,
  SetBasicBlock = 7,
  SetPrologueEnd = 10,
  SetEpilogueBegin = 11,
  /** From here up, an opcode advances both the address and the line, and adds a row. */
  FirstSpecial = 13,
}

enum Extended {
  EndSequence = 1,
  SetAddress = 2,
  SetDiscriminator = 4,
}

const LINE_BASE = -5;
const LINE_RANGE = 14;
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const ADDRESS_SIZE = 8;
/** Version 5 describes its entries: a path as a string; then that and a folder's index. */
const FOLDER_FORMAT = [1, 1, 0x08];
const FILE_FORMAT = [2, 1, 0x08, 2, 0x0f];

export class LineTable {
  readonly relocations = new Relocations();
  private readonly out = new ByteWriter();

  /** `files` is indexed by number. A file 0 calls for version 5; without one, version 4 is made. */
  constructor(
    files: readonly (LineFile | undefined)[],
    private readonly addressRelocation: number,
  ) {
    const out = this.out;
    const isVersion5 = files[0] !== undefined;
    out.integer(0, 4);
    out.integer(isVersion5 ? 5 : 4, 2);
    if (isVersion5) this.bytes([ADDRESS_SIZE, 0]);
    const lengthAt = out.length;
    out.integer(0, 4);
    this.bytes([1, 1, 1, LINE_BASE, LINE_RANGE, Opcode.FirstSpecial, ...OPERAND_COUNTS]);
    this.writeFiles(files, isVersion5);
    storeInteger(out.bytes, lengthAt, out.length - lengthAt - 4, 4);
  }

  /** Rows in order of address, the first of which is at `symbol`. */
  addSequence(symbol: number, rows: readonly LineRow[], end: number): void {
    const out = this.out;
    this.bytes([Opcode.Extended, 1 + ADDRESS_SIZE, Extended.SetAddress]);
    this.relocations.add(out.length, this.addressRelocation, symbol, 0);
    out.integer(0, ADDRESS_SIZE);
    let previous = new LineRow();
    previous.address = rows[0].address;
    previous.flags = LineFlag.Statement;
    for (const row of rows) {
      this.writeRow(row, previous);
      previous = row;
    }
    this.withOperand(Opcode.AdvancePc, end - previous.address);
    this.bytes([Opcode.Extended, 1, Extended.EndSequence]);
  }

  finish(): Uint8Array {
    storeInteger(this.out.bytes, 0, this.out.length - 4, 4);
    return this.out.toBytes();
  }

  private writeFiles(files: readonly (LineFile | undefined)[], isVersion5: boolean): void {
    const out = this.out;
    const first = isVersion5 ? 0 : 1;
    const listed = Array.from(files, (file) => file ?? { folder: "", name: "" }).slice(first);
    const folders = new Map([[files[0]?.folder ?? "", 0]]);
    for (const { folder } of listed) {
      if (folder !== "" && !folders.has(folder)) folders.set(folder, folders.size);
    }
    if (isVersion5) this.listHeader(FOLDER_FORMAT, folders.size);
    for (const folder of [...folders.keys()].slice(first)) this.string(folder);
    if (isVersion5) this.listHeader(FILE_FORMAT, listed.length);
    else out.byte(0);
    for (const { folder, name } of listed) {
      this.string(name || "<unknown>");
      out.unsignedLeb(folders.get(folder) ?? 0);
      // The file's time and size are not known.
      if (!isVersion5) this.bytes([0, 0]);
    }
    if (!isVersion5) out.byte(0);
  }

  private listHeader(format: readonly number[], count: number): void {
    this.bytes(format);
    this.out.unsignedLeb(count);
  }

  private writeRow(row: LineRow, previous: LineRow): void {
    const out = this.out;
    if (row.file !== previous.file) this.withOperand(Opcode.SetFile, row.file);
    if (row.column !== previous.column) this.withOperand(Opcode.SetColumn, row.column);
    if (row.discriminator !== 0) {
      this.bytes([Opcode.Extended, 0, Extended.SetDiscriminator]);
      const start = out.length;
      out.unsignedLeb(row.discriminator);
      out.bytes[start - 2] = 1 + out.length - start;
    }
    if (((row.flags ^ previous.flags) & LineFlag.Statement) !== 0) out.byte(Opcode.NegateStatement);
    if ((row.flags & LineFlag.BasicBlock) !== 0) out.byte(Opcode.SetBasicBlock);
    if ((row.flags & LineFlag.PrologueEnd) !== 0) out.byte(Opcode.SetPrologueEnd);
    if ((row.flags & LineFlag.EpilogueBegin) !== 0) out.byte(Opcode.SetEpilogueBegin);
    let lines = row.line - previous.line;
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
      out.byte(Opcode.AdvanceLine);
      out.signedLeb(lines);
      lines = 0;
    }
    const special = Opcode.FirstSpecial + lines - LINE_BASE;
    const distance = row.address - previous.address;
    const fits = special + distance * LINE_RANGE <= 0xff;
    if (!fits) this.withOperand(Opcode.AdvancePc, distance);
    out.byte(fits ? special + distance * LINE_RANGE : special);
  }

  private withOperand(opcode: Opcode, operand: number): void {
    this.out.byte(opcode);
    this.out.unsignedLeb(operand);
  }

  private bytes(values: readonly number[]): void {
    for (const value of values) this.out.byte(value);
  }

  private string(text: string): void {
    this.out.append(encodeText(text + "\0"));
  }
}
