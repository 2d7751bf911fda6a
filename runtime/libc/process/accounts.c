/* Users and groups, from /etc/passwd and /etc/group. */
#include "internal/libc.h"
#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Both files have lines of fields with colons between them: a name, a password, a number, and more.
 */
struct database {
  const char *path;
  int field_count;
  /* Fills in the entry, whose strings point into `line`; `spare` to `end` is free for its use. */
  bool (*parse)(void *entry, char *line, char *spare, char *end);
  /* For the functions that return static storage. */
  FILE *cursor;
  char *storage;
};

static unsigned take_number(char **line) {
  return strtoul(strsep(line, ":"), NULL, 10);
}

static bool parse_user(void *entry, char *line, char *spare, char *end) {
  struct passwd *user = entry;
  user->pw_name = strsep(&line, ":");
  user->pw_passwd = strsep(&line, ":");
  user->pw_uid = take_number(&line);
  user->pw_gid = take_number(&line);
  user->pw_gecos = strsep(&line, ":");
  user->pw_dir = strsep(&line, ":");
  user->pw_shell = line;
  return true;
}

static bool parse_group(void *entry, char *line, char *spare, char *end) {
  struct group *group = entry;
  group->gr_name = strsep(&line, ":");
  group->gr_passwd = strsep(&line, ":");
  group->gr_gid = take_number(&line);
  char **member = group->gr_mem = (char **)align_up((uintptr_t)spare, sizeof(char *));
  for (; (char *)(member + 1) <= end; member++) {
    if (!(*member = strtok_r(NULL, ",", &line))) return true;
  }
  return false;
}

static struct database users = {"/etc/passwd", 7, parse_user, NULL, NULL},
                       groups = {"/etc/group", 4, parse_group, NULL, NULL};

/* A name, a number, or with neither, whatever comes next. */
struct query {
  const char *name;
  const unsigned *number;
};

static bool matches(const struct database *database, const char *line, struct query query) {
  int count = 1;
  const char *number = NULL;
  for (const char *cursor = line; *cursor; cursor++) {
    if (*cursor == ':' && ++count == 3) number = cursor + 1;
  }
  if (count != database->field_count || *line == '#') return false;
  size_t length = strcspn(line, ":");
  if (query.name) return strlen(query.name) == length && memcmp(line, query.name, length) == 0;
  return !query.number || (*number != ':' && strtoul(number, NULL, 10) == *query.number);
}

/* The result comes from malloc. */
static char *next_match(const struct database *database, FILE *file, struct query query) {
  char *line = NULL;
  size_t capacity;
  while (file && getline(&line, &capacity, file) > 0) {
    line[strcspn(line, "\r\n")] = 0;
    if (matches(database, line, query)) return line;
  }
  free(line);
  return NULL;
}

static char *find_line(const struct database *database, struct query query) {
  FILE *file = fopen(database->path, "re");
  char *line = next_match(database, file, query);
  if (file) fclose(file);
  return line;
}

static int find_reentrantly(const struct database *database, struct query query, void *entry,
                            char *buffer, size_t size, void **result) {
  *result = NULL;
  errno = 0;
  char *line = find_line(database, query);
  if (!line) return errno == ENOENT ? 0 : errno;
  size_t length = strlcpy(buffer, line, size);
  free(line);
  if (length >= size || !database->parse(entry, buffer, buffer + length + 1, buffer + size))
    return errno = ERANGE;
  *result = entry;
  return 0;
}

/* Takes over the line, and makes it the database's static storage. */
static void *keep(struct database *database, char *line, void *entry) {
  if (!line) return NULL;
  size_t length = strlen(line), size = (length + 2) * (1 + sizeof(char *));
  free(database->storage);
  if (!(database->storage = realloc(line, size))) {
    free(line);
    return NULL;
  }
  database->parse(entry, database->storage, database->storage + length + 1,
                  database->storage + size);
  return entry;
}

static char *next_line(struct database *database) {
  if (!database->cursor) database->cursor = fopen(database->path, "re");
  return next_match(database, database->cursor, (struct query){0});
}

static void restart(struct database *database) {
  if (database->cursor) fclose(database->cursor);
  database->cursor = NULL;
}

static struct passwd shared_user;
static struct group shared_group;

struct passwd *getpwnam(const char *name) {
  return keep(&users, find_line(&users, (struct query){.name = name}), &shared_user);
}

struct passwd *getpwuid(uid_t id) {
  return keep(&users, find_line(&users, (struct query){.number = &id}), &shared_user);
}

struct passwd *getpwent(void) {
  return keep(&users, next_line(&users), &shared_user);
}

void setpwent(void) {
  restart(&users);
}

ALIAS(endpwent, setpwent);

int getpwnam_r(const char *name, struct passwd *user, char *buffer, size_t size,
               struct passwd **result) {
  return find_reentrantly(&users, (struct query){.name = name}, user, buffer, size,
                          (void **)result);
}

int getpwuid_r(uid_t id, struct passwd *user, char *buffer, size_t size, struct passwd **result) {
  return find_reentrantly(&users, (struct query){.number = &id}, user, buffer, size,
                          (void **)result);
}

struct group *getgrnam(const char *name) {
  return keep(&groups, find_line(&groups, (struct query){.name = name}), &shared_group);
}

struct group *getgrgid(gid_t id) {
  return keep(&groups, find_line(&groups, (struct query){.number = &id}), &shared_group);
}

struct group *getgrent(void) {
  return keep(&groups, next_line(&groups), &shared_group);
}

void setgrent(void) {
  restart(&groups);
}

ALIAS(endgrent, setgrent);

int getgrnam_r(const char *name, struct group *group, char *buffer, size_t size,
               struct group **result) {
  return find_reentrantly(&groups, (struct query){.name = name}, group, buffer, size,
                          (void **)result);
}

int getgrgid_r(gid_t id, struct group *group, char *buffer, size_t size, struct group **result) {
  return find_reentrantly(&groups, (struct query){.number = &id}, group, buffer, size,
                          (void **)result);
}

int getgrouplist(const char *user, gid_t primary, gid_t *ids, int *count) {
  struct database own = {groups.path, groups.field_count, groups.parse, NULL, NULL};
  int capacity = *count;
  if (capacity > 0) ids[0] = primary;
  *count = 1;
  for (struct group group; keep(&own, next_line(&own), &group);) {
    char **member = group.gr_mem;
    while (*member && strcmp(*member, user) != 0) member++;
    if (*member && group.gr_gid != primary && ++*count <= capacity) ids[*count - 1] = group.gr_gid;
  }
  restart(&own);
  free(own.storage);
  return *count <= capacity ? *count : -1;
}

int initgroups(const char *user, gid_t primary) {
  int count = NGROUPS_MAX;
  gid_t *ids = malloc(count * sizeof *ids);
  int result = ids && getgrouplist(user, primary, ids, &count) >= 0 ? setgroups(count, ids) : -1;
  free(ids);
  return result;
}

/* The user who logged in, as the kernel's audit record has it. */
int getlogin_r(char *name, size_t size) {
  uid_t id = -1;
  FILE *file = fopen("/proc/self/loginuid", "re");
  if (file) {
    fscanf(file, "%u", &id);
    fclose(file);
  }
  char *line = find_line(&users, (struct query){.number = &id});
  int error = !line                                                                        ? ENXIO
              : (size_t)snprintf(name, size, "%.*s", (int)strcspn(line, ":"), line) < size ? 0
                                                                                           : ERANGE;
  free(line);
  return error;
}

char *getlogin(void) {
  static char name[LOGIN_NAME_MAX];
  int error = getlogin_r(name, sizeof name);
  return error ? FAIL_NULL(error) : name;
}
