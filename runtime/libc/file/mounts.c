/* Mounting file systems, and the tables that list them. */
#include "internal/syscall.h"
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>

int mount(const char *source, const char *target, const char *type, unsigned long flags,
          const void *options) {
  return SYSCALL(mount, source, target, type, flags, options);
}

int umount2(const char *target, int flags) {
  return SYSCALL(umount2, target, flags);
}

int umount(const char *target) {
  return umount2(target, 0);
}

FILE *setmntent(const char *path, const char *mode) {
  return fopen(path, mode);
}

int endmntent(FILE *table) {
  if (table) fclose(table);
  return 1;
}

/* Spaces and the like are written as a backslash and three octal digits. */
static char *take_field(char **line) {
  char *field = strtok_r(NULL, " \t\n", line), *target = field;
  if (!field) return "";
  for (const char *source = field; (*target = *source++); target++) {
    if (*target != '\\' || strspn(source, "01234567") < 3) continue;
    *target = (source[0] - '0') * 64 + (source[1] - '0') * 8 + source[2] - '0';
    source += 3;
  }
  return field;
}

struct mntent *getmntent_r(FILE *table, struct mntent *entry, char *line, int size) {
  while (fgets(line, size, table)) {
    if (!strchr(line, '\n')) {
      for (int byte = 0; byte != EOF && byte != '\n';) byte = getc(table);
    }
    char *rest = line;
    entry->mnt_fsname = take_field(&rest);
    if (!entry->mnt_fsname[0] || entry->mnt_fsname[0] == '#') continue;
    entry->mnt_dir = take_field(&rest);
    entry->mnt_type = take_field(&rest);
    entry->mnt_opts = take_field(&rest);
    entry->mnt_freq = atoi(take_field(&rest));
    entry->mnt_passno = atoi(take_field(&rest));
    return entry;
  }
  return NULL;
}

struct mntent *getmntent(FILE *table) {
  static struct mntent entry;
  static char line[8192];
  return getmntent_r(table, &entry, line, sizeof line);
}

char *hasmntopt(const struct mntent *entry, const char *option) {
  size_t length = strlen(option);
  for (char *cursor = entry->mnt_opts; cursor; cursor = strchr(cursor, ',')) {
    cursor += *cursor == ',';
    if (strncmp(cursor, option, length) == 0 && strchr(",=", cursor[length])) return cursor;
  }
  return NULL;
}
