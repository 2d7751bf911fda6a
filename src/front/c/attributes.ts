/** Every attribute that is known, and what it does. `__has_attribute` answers from this table. */
import { type Contract, NO_CONTRACT } from "./tree/contract.ts";
import {
  Attribute,
  type FormatAttribute,
  type Global,
  type TlsModel,
  type Visibility,
} from "./tree/declarations.ts";

/** The attributes written on one declaration. */
export interface Attributes {
  /** A set of `Attribute`s. */
  readonly flags: number;
  readonly align: number;
  /** Of several `aligned`, a declaration takes the greatest, but a struct or union the last. */
  readonly lastAlign: number;
  readonly vectorSize: number;
  readonly mode: string;
  readonly section: string;
  /** The symbol named by `alias`, `ifunc` or `weakref`. */
  readonly alias: string;
  /** The versioned name given by `symver`. */
  readonly version: string;
  /** WebAssembly's names for a function that the host provides, or calls. */
  readonly importModule: string;
  readonly importName: string;
  readonly exportName: string;
  readonly visibility: Visibility | null;
  readonly tlsModel: TlsModel | null;
  readonly constructorPriority: number | null;
  readonly destructorPriority: number | null;
  readonly cleanup: Global | null;
  readonly format: FormatAttribute | null;
  /** The sanitizers named by `no_sanitize` and its kin. */
  readonly sparedChecks: readonly string[];
  readonly contract: Contract;
}

export const NO_ATTRIBUTES: Attributes = {
  flags: 0,
  align: 0,
  lastAlign: 0,
  vectorSize: 0,
  mode: "",
  section: "",
  alias: "",
  version: "",
  importModule: "",
  importName: "",
  exportName: "",
  visibility: null,
  tlsModel: null,
  constructorPriority: null,
  destructorPriority: null,
  cleanup: null,
  format: null,
  sparedChecks: [],
  contract: NO_CONTRACT,
};

export function withFlags(attributes: Attributes, flags: number): Attributes {
  return { ...attributes, flags: attributes.flags | flags };
}

/** Attributes whose arguments, if they have any, do not matter. */
const FLAGS: Readonly<Record<string, number>> = {
  always_inline: Attribute.AlwaysInline,
  cold: Attribute.Cold,
  common: Attribute.Common,
  const: Attribute.Const,
  deprecated: Attribute.Deprecated,
  fallthrough: Attribute.Fallthrough,
  gnu_inline: Attribute.GnuInline,
  malloc: Attribute.Malloc,
  may_alias: Attribute.MayAlias,
  maybe_unused: Attribute.Unused,
  ms_abi: Attribute.MsAbi,
  musttail: Attribute.MustTail,
  no_stack_protector: Attribute.NoStackProtector,
  nocommon: Attribute.NoCommon,
  nodiscard: Attribute.NoDiscard,
  noinline: Attribute.NoInline,
  noipa: Attribute.NoInline | Attribute.Opaque,
  noreturn: Attribute.NoReturn,
  _Noreturn: Attribute.NoReturn,
  packed: Attribute.Packed,
  pure: Attribute.Pure,
  retain: Attribute.Retain,
  returns_twice: Attribute.ReturnsTwice,
  transparent_union: Attribute.TransparentUnion,
  unused: Attribute.Unused,
  used: Attribute.Used,
  warn_unused_result: Attribute.WarnUnusedResult,
  weak: Attribute.Weak,
};

const WITH_ARGUMENTS =
  " alias aligned cleanup constructor copy destructor export_name format format_arg ifunc import_module" +
  " import_name mode no_address_safety_analysis no_sanitize no_sanitize_address no_sanitize_memory" +
  " no_sanitize_undefined optimize section symver tls_model vector_size visibility weakref ";

/** Hints and requests for analysis: a program means the same without them. */
const HINTS =
  " access alloc_align alloc_size artificial assume_aligned cdecl cf_check designated_init" +
  " externally_visible fastcall flatten gcc_struct hot indirect_return leaf" +
  " nodirect_extern_access" +
  " no_icf no_instrument_function no_profile_instrument_function" +
  " no_sanitize_coverage no_sanitize_thread" +
  " no_split_stack no_stack_limit nocf_check noclone nonnull nonstring noplt nothrow regparm" +
  " quern_borrowed quern_empties quern_fills quern_nullable quern_owned quern_unsafe" +
  " reproducible returns_nonnull sentinel stdcall sysv_abi tainted_args target" +
  " target_clones thiscall uninitialized unsequenced warn_if_not_aligned warn_unused ";

/**
 * Accepted as hints, since headers use them without asking. But each promises something that Quern
 * does not do, so a program that asks is told to use its fallback.
 */
const UNKEPT_PROMISES = " error no_reorder simd stack_protect unavailable warning ";

/** These change what a program does, so they are refused rather than ignored. */
const UNSUPPORTED =
  " force_align_arg_pointer interrupt ms_hook_prologue ms_struct naked" +
  " no_caller_saved_registers noinit patchable_function_entry persistent" +
  " scalar_storage_order zero_call_used_regs ";

const STANDARD_VERSIONS: Readonly<Record<string, number>> = {
  deprecated: 201904,
  fallthrough: 201904,
  maybe_unused: 201904,
  nodiscard: 202003,
  noreturn: 202202,
  _Noreturn: 202202,
  reproducible: 202207,
  unsequenced: 202207,
};

export type AttributeClass = "flag" | "arguments" | "hint" | "unsupported" | "unknown";

/** `__name__` is another spelling of `name`, in attributes and in some of their arguments. */
export function stripUnderscores(name: string): string {
  return name.length > 4 && name.startsWith("__") && name.endsWith("__") ? name.slice(2, -2) : name;
}

export function classifyAttribute(name: string): AttributeClass {
  if (Object.hasOwn(FLAGS, name)) return "flag";
  const word = ` ${name} `;
  if (HINTS.includes(word) || UNKEPT_PROMISES.includes(word)) return "hint";
  if (WITH_ARGUMENTS.includes(word)) return "arguments";
  return UNSUPPORTED.includes(word) ? "unsupported" : "unknown";
}

export function attributeFlags(name: string): number {
  return FLAGS[name];
}

export function hasAttribute(spelling: string): boolean {
  const name = stripUnderscores(spelling);
  const found = classifyAttribute(name);
  return found !== "unknown" && found !== "unsupported" && !UNKEPT_PROMISES.includes(` ${name} `);
}

/** What `__has_c_attribute` gives for an attribute without a prefix. */
export function standardAttributeVersion(spelling: string): number {
  const name = stripUnderscores(spelling);
  return Object.hasOwn(STANDARD_VERSIONS, name) ? STANDARD_VERSIONS[name] : 0;
}
