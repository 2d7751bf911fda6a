/* Stands in for Node where there is none: loads an add-on, and calls what needs no Node-API. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  void *addon = dlopen("./probe.node", RTLD_LAZY);
  if (!addon) return puts(dlerror()), 1;
  ((void (*)(void))dlsym(addon, "probe"))();
  dlclose(addon);
  puts(getenv("PROBE"));
  return fflush(stdout);
}
