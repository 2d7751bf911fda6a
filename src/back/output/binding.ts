/** How code may reach a global, given what the linker and the loader can still change. */
import { Attribute, type Global, Linkage, TlsModel, Visibility } from "../../ir/module.ts";
import { type CodeOptions, Placement } from "../options.ts";

export const THREAD_LOCAL_ROUTINE = "__tls_get_addr";

/** Whether the global is sure to be in the same executable or library as the code. */
export function bindsLocally(global: Global, options: CodeOptions): boolean {
  if (global.has(Attribute.Indirect)) return false;
  if (global.linkage === Linkage.Internal) return true;
  // An undefined weak symbol may be null, which no offset from the code can give.
  if (!global.isDefined() && global.linkage === Linkage.Weak) return false;
  if (global.visibility === Visibility.Hidden || global.visibility === Visibility.Internal)
    return true;
  return global.isDefined() && options.placement !== Placement.SharedLibrary;
}

export function tlsModelOf(global: Global, options: CodeOptions): TlsModel {
  const asked = global.tlsModel === TlsModel.Default ? options.tlsModel : global.tlsModel;
  if (options.placement === Placement.SharedLibrary) return Math.max(asked, TlsModel.GlobalDynamic);
  return Math.max(asked, bindsLocally(global, options) ? TlsModel.LocalExec : TlsModel.InitialExec);
}
