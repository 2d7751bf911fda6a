/** Directives that read other files, give messages, or have no effect on an object file. */
import type { FileReader } from "../../host/host.ts";
import { decodeText } from "../../source/text.ts";
import { type Assembly, type DirectiveTable, MAX_CONTENTS } from "../assembly.ts";
import { Char, fileInput, type Scanner } from "../scanner.ts";
import type { Macros } from "./macros.ts";

/** For listings, for other linkers' optimisations, or (`.extern`) true of every symbol anyway. */
const IGNORED =
  ".extern .addrsig .addrsig_sym .list .nolist .title .sbttl .psize .eject .noaltmacro .cg_profile";

export class FileDirectives {
  private readonly scanner: Scanner;
  private includedBytes = 0;

  constructor(
    private readonly assembly: Assembly,
    private readonly macros: Macros,
    private readonly files: FileReader | undefined,
    private readonly folders: readonly string[],
  ) {
    this.scanner = assembly.scanner;
  }

  directives(): DirectiveTable {
    const { assembly, scanner } = this;
    const table: DirectiveTable = {
      ".include": () => this.include(),
      ".incbin": () => this.includeBinary(),
      ".err": () => scanner.fail(".err was reached"),
      ".error": () => scanner.fail(this.message(".error")),
      ".warning": () => assembly.warn(this.message(".warning")),
      ".end": () => scanner.stop(),
    };
    for (const name of IGNORED.split(" ")) table[name] = () => scanner.skipStatement();
    return table;
  }

  private message(directive: string): string {
    return this.scanner.atEnd() ? `${directive} was reached` : decodeText(this.scanner.string());
  }

  private find(): { path: string; bytes: Uint8Array } {
    const name = decodeText(this.scanner.string());
    for (const path of [name, ...this.folders.map((folder) => `${folder}/${name}`)]) {
      const bytes = name.includes("\0") ? undefined : this.files?.readFile(path);
      if (bytes !== undefined) return { path, bytes };
    }
    this.scanner.fail(`cannot find the file '${name}'`);
  }

  private include(): void {
    const scanner = this.scanner;
    const { path, bytes } = this.find();
    scanner.expectEnd();
    this.macros.charge(bytes.length);
    scanner.push(
      fileInput(this.assembly.diagnostics.sources.addFile(path, bytes, scanner.position())),
    );
  }

  // .incbin "file" [, skip [, count]]
  private includeBinary(): void {
    const { assembly, scanner } = this;
    const { bytes } = this.find();
    const expressions = assembly.expressions;
    const start = scanner.accept(Char.Comma)
      ? expressions.constantIn(0, bytes.length, "the offset")
      : 0;
    const rest = bytes.length - start;
    const count = scanner.accept(Char.Comma) ? expressions.constantIn(0, rest, "the count") : rest;
    this.includedBytes += bytes.length;
    if (this.includedBytes > MAX_CONTENTS) scanner.abandon(".incbin may read at most 1 GiB in all");
    assembly.code.append(bytes, start, start + count);
  }
}
