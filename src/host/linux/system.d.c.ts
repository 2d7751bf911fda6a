/** What scripts see of system.c. A build leaves this file alone, since it did not write it. */
type Bytes = Uint8Array;

export declare const ENOENT: number;
export declare const ENOTDIR: number;
export declare const EPIPE: number;
export declare const S_IFMT: number;
export declare const S_IFDIR: number;
export declare const S_IFREG: number;

export declare const TO_READ: number;
export declare const TO_APPEND: number;
export declare const TO_CREATE: number;

export declare const FACT_MODE: number;
export declare const FACT_SIZE: number;
export declare const FACT_MODIFIED: number;
export declare const FACT_DEVICE: number;
export declare const FACT_INODE: number;
export declare const FACT_INODE_HIGH: number;
export declare const FACTS: number;

export declare function describe_error(number: number, buffer: Bytes, room: number): number;
export declare function name_cpu(buffer: Bytes, room: number): number;
export declare function count_processors(): number;

export declare function current_folder(buffer: Bytes, room: number): number;
export declare function real_path(path: string, buffer: Bytes, room: number): number;
export declare function read_link(path: string, buffer: Bytes, room: number): number;
export declare function describe_path(path: string, facts: Float64Array): number;
export declare function rename_file(from: string, to: string): number;
export declare function remove_file(path: string): number;
export declare function change_mode(path: string, mode: number): number;

export declare function open_file(path: string, opening: number, mode: number): number;
export declare function close_file(file: number): number;
export declare function is_terminal(file: number): number;
export declare function read_fully(
  file: number,
  bytes: Bytes,
  size: number,
  offset: number,
): number;
export declare function write_fully(file: number, bytes: Bytes, size: number): number;
export declare function open_scratch_file(): number;
export declare function rewind_file(file: number): number;
export declare function make_standard_input(file: number): number;

export declare function open_counter(first: number): number;
export declare function claim_item(counter: number): number;
export declare function close_counter(counter: number): void;
export declare function copy_process(): number;
export declare function await_process(process: number): void;
export declare function end_at_once(status: number): void;
export declare function replace_process(words: Bytes, count: number): number;
