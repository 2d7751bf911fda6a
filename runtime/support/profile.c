// Records a profile, and adds it to a file when the program exits. src/profile/recording.ts lays
// out the tables, and docs/reference/profiles.md gives the format. It works with any C library.
#include "support.h"

typedef struct file FILE;
FILE *fopen(const char *path, const char *mode);
int setvbuf(FILE *file, char *buffer, int mode, size_t size);
size_t fwrite(const void *bytes, size_t size, size_t count, FILE *file);
int fclose(FILE *file);
void perror(const char *text);
void *realloc(void *block, size_t size);
char *getcwd(char *buffer, size_t size);
int strcmp(const char *one, const char *other);
int atexit(void (*handler)(void));

enum { UNBUFFERED = 2, VALUES_PER_SITE = 8, LONGEST_FOLDER = 4096 };

struct site {
  struct sighting {
    uint64_t value, count;
  } sightings[VALUES_PER_SITE];
  uint64_t other_count;
};

struct function {
  const char *identity;
  const void *address;
  uint64_t *counters; // Its sites follow them.
  size_t counter_count, site_count;
};

struct unit {
  struct unit *next;
  const char *path;
  const struct function *functions;
  size_t function_count;
  size_t sees_labels; // Otherwise its sites see the addresses of functions.
};

struct text {
  char *bytes;
  size_t length, capacity;
  bool has_failed;
};

static struct unit *units;
static char start_folder[LONGEST_FOLDER];

// A full site gives up its rarest value, so that one which becomes common late still gets in.
ROUTINE void __quern_profile_see(struct site *site, const void *value) {
  struct sighting *rarest = site->sightings;
  for (struct sighting *one = rarest; one < site->sightings + VALUES_PER_SITE; one++) {
    if (one->value == (uintptr_t)value) {
      one->count++;
      return;
    }
    if (one->count < rarest->count) rarest = one;
  }
  site->other_count += rarest->count;
  *rarest = (struct sighting){(uintptr_t)value, 1};
}

static void put(struct text *text, const char *part) {
  for (; *part && !text->has_failed; part++) {
    if (text->length + 1 >= text->capacity) {
      text->capacity = text->capacity * 2 + 4096;
      text->bytes = realloc(text->bytes, text->capacity);
      text->has_failed = !text->bytes;
      if (text->has_failed) return;
    }
    text->bytes[text->length++] = *part;
    text->bytes[text->length] = 0;
  }
}

static void put_number(struct text *text, uint64_t number) {
  char digits[24], *start = digits + sizeof digits;
  *--start = 0;
  do *--start = '0' + number % 10;
  while (number /= 10);
  *--start = ' ';
  put(text, start);
}

static void put_seen(struct text *text, size_t site, uint64_t count, const char *label) {
  if (count == 0) return;
  put(text, "seen");
  put_number(text, site);
  put_number(text, count);
  put(text, " ");
  put(text, label ? label : "other");
  put(text, "\n");
}

static const char *label_of(const struct unit *unit, uintptr_t value) {
  if (unit->sees_labels || value == 0) return (const char *)value;
  for (size_t index = 0; index < unit->function_count; index++) {
    const struct function *function = &unit->functions[index];
    if ((uintptr_t)function->address == value) return function->identity;
  }
  return NULL;
}

static void put_function(struct text *text, const struct unit *unit, const struct function *one) {
  size_t used = one->counter_count;
  while (used > 1 && one->counters[used - 1] == 0) used--;
  put(text, "function ");
  put(text, one->identity);
  for (size_t index = 0; index < used; index++) put_number(text, one->counters[index]);
  put(text, "\n");
  const struct site *sites = (const struct site *)(one->counters + one->counter_count);
  for (size_t index = 0; index < one->site_count && one->counters[0] > 0; index++) {
    for (int slot = 0; slot < VALUES_PER_SITE; slot++) {
      struct sighting seen = sites[index].sightings[slot];
      put_seen(text, index, seen.count, label_of(unit, seen.value));
    }
    put_seen(text, index, sites[index].other_count, NULL);
  }
}

// One write at the end of the file, so that programs that finish together do not mix their runs.
static bool append(const char *path, const struct text *run) {
  struct text full = {0};
  if (path[0] != '/' && start_folder[0]) {
    put(&full, start_folder);
    put(&full, "/");
  }
  put(&full, path);
  FILE *file = run->has_failed || full.has_failed ? NULL : fopen(full.bytes, "a");
  if (!file) return false;
  setvbuf(file, NULL, UNBUFFERED, 0);
  bool is_whole = fwrite(run->bytes, 1, run->length, file) == run->length;
  return fclose(file) == 0 && is_whole;
}

// Takes the units that go to one file off the list, and writes them.
static void write_run(const char *path) {
  struct text run = {0};
  put(&run, "quern-profile 1\n");
  for (struct unit **link = &units, *unit; (unit = *link);) {
    if (strcmp(unit->path, path) != 0) {
      link = &unit->next;
      continue;
    }
    *link = unit->next;
    for (size_t index = 0; index < unit->function_count; index++) {
      put_function(&run, unit, &unit->functions[index]);
    }
  }
  put(&run, "end\n");
  if (append(path, &run)) return;
  struct text message = {0};
  put(&message, "cannot write the profile ");
  put(&message, path);
  perror(message.bytes);
}

static void write_profiles(void) {
  while (units) write_run(units->path);
}

ROUTINE void __quern_profile_start(struct unit *unit) {
  if (!units) {
    if (!getcwd(start_folder, sizeof start_folder)) start_folder[0] = 0;
    atexit(write_profiles);
  }
  unit->next = units;
  units = unit;
}
