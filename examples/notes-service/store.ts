// A table of notes in SQLite, through its C interface and nothing else.
import "./sqlite3.c";
import {
  SQLITE_DONE,
  SQLITE_OK,
  SQLITE_ROW,
  SQLITE_TRANSIENT,
  type sqlite3,
  sqlite3_bind_blob,
  sqlite3_bind_text,
  sqlite3_changes,
  sqlite3_column_blob,
  sqlite3_column_bytes,
  sqlite3_errmsg,
  sqlite3_exec,
  sqlite3_open,
  sqlite3_prepare_v2,
  sqlite3_reset,
  sqlite3_step,
  type sqlite3_stmt,
} from "./sqlite3.h";

const SCHEMA = `
  pragma journal_mode = wal;
  pragma synchronous = normal;
  create table if not exists notes (name text primary key, body blob not null) without rowid`;

export class Store {
  private readonly database: sqlite3 | null;
  private readonly select: sqlite3_stmt | null;
  private readonly replace: sqlite3_stmt | null;
  private readonly remove: sqlite3_stmt | null;

  constructor(path: string) {
    const opened: (sqlite3 | null)[] = [null];
    const status = sqlite3_open(path, opened);
    this.database = opened[0];
    this.check(status);
    this.check(sqlite3_exec(this.database, SCHEMA, null, null, null));
    this.select = this.prepare("select body from notes where name = ?");
    this.replace = this.prepare("insert or replace into notes values (?, ?)");
    this.remove = this.prepare("delete from notes where name = ?");
  }

  get(name: string): Uint8Array | undefined {
    const { select } = this;
    try {
      if (!this.step(select, name)) return undefined;
      const body = sqlite3_column_blob(select, 0);
      return body?.$bytes(sqlite3_column_bytes(select, 0)) ?? new Uint8Array(0);
    } finally {
      sqlite3_reset(select);
    }
  }

  put(name: string, body: Uint8Array): void {
    this.check(sqlite3_bind_blob(this.replace, 2, body, body.length, SQLITE_TRANSIENT));
    this.change(this.replace, name);
  }

  /** Returns whether there was such a note. */
  delete(name: string): boolean {
    this.change(this.remove, name);
    return sqlite3_changes(this.database) > 0;
  }

  private prepare(sql: string): sqlite3_stmt | null {
    const prepared: (sqlite3_stmt | null)[] = [null];
    this.check(sqlite3_prepare_v2(this.database, sql, -1, prepared, null));
    return prepared[0];
  }

  private change(statement: sqlite3_stmt | null, name: string): void {
    try {
      this.step(statement, name);
    } finally {
      sqlite3_reset(statement);
    }
  }

  /** Returns whether there is a row. */
  private step(statement: sqlite3_stmt | null, name: string): boolean {
    this.check(sqlite3_bind_text(statement, 1, name, -1, SQLITE_TRANSIENT));
    const status = sqlite3_step(statement);
    if (status !== SQLITE_ROW && status !== SQLITE_DONE) this.check(status);
    return status === SQLITE_ROW;
  }

  private check(status: number): void {
    if (status !== SQLITE_OK) throw new Error(`SQLite: ${sqlite3_errmsg(this.database)}`);
  }
}
