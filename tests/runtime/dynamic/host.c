#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>

static int (*count)(void);
static sem_t opened;

int fromHost(void) { return 100; }
int fromProgram(void) { return 0; }

int atoi(const char *text) {
  return 1 + ((int (*)(const char *))dlsym(RTLD_NEXT, "atoi"))(text);
}

static void *countOnce(void *unused) {
  sem_wait(&opened);
  return (void *)(long)count();
}

static int isPlugin(struct dl_phdr_info *info, size_t size, void *unused) {
  return strstr(info->dlpi_name, "plugin.so") != NULL;
}

int main(void) {
  pthread_t early, late;
  void *first, *second;
  sem_init(&opened, 0, 0);
  pthread_create(&early, NULL, countOnce, NULL);
  void *plugin = dlopen("plugin.so", RTLD_LAZY);
  if (!plugin)
    return puts(dlerror());
  count = dlsym(plugin, "count");
  count();
  sem_post(&opened), sem_post(&opened);
  pthread_create(&late, NULL, countOnce, NULL);
  pthread_join(early, &first), pthread_join(late, &second);
  printf("%ld %ld %d %d\n", (long)first, (long)second, count(),
         *(int *)dlsym(plugin, "counter"));

  double (*mix)(int, int, int, int, int, int, double, double) =
      dlsym(plugin, "mix");
  printf("%g\n", mix(1, 2, 3, 4, 5, 6, 0.5, 0.25));
  Dl_info info;
  dladdr((char *)mix + 1, &info);
  printf("%s %d %d\n", info.dli_sname, dl_iterate_phdr(isPlugin, NULL),
         dlsym(plugin, "bump") != NULL);
  int wasVisible = dlsym(RTLD_DEFAULT, "count") != NULL;
  int hadError = dlerror() != NULL;
  int isSame = dlopen("plugin.so", RTLD_NOW | RTLD_GLOBAL) == plugin;
  printf("%d %d %d %d\n", wasVisible, hadError, isSame,
         dlsym(RTLD_DEFAULT, "count") == count);
  int (*volatile convert)(const char *) = atoi;
  printf("%d\n", convert("41"));
  return 0;
}
