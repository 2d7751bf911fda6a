// `atexit` tags each handler with the address of its module's `__dso_handle`, so that a shared
// library's handlers can run when `dlclose` unloads it rather than after its code is gone.

__attribute__((visibility("hidden"))) void *__dso_handle = &__dso_handle;

// A static program may lack it, and is never unloaded anyway.
__attribute__((weak)) void __cxa_finalize(void *module);

// This priority runs after the module's ordinary destructors.
__attribute__((destructor(65534))) static void run_exit_handlers(void) {
  if (__cxa_finalize) __cxa_finalize(__dso_handle);
}
