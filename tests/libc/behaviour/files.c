#include "../check.h"
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <grp.h>
#include <iconv.h>
#include <locale.h>
#include <mntent.h>
#include <pty.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>
#include <wchar.h>

static void paths_resolve_through_links(void) {
  CHECK(mkdir("top", 0777) == 0 && mkdir("top/inner", 0777) == 0);
  write_file("top/inner/a.c", "abc");
  write_file("top/b.c", "");
  write_file("top/.hidden.c", "");
  CHECK(symlink("top/inner", "short") == 0 && symlink("loop", "loop") == 0);
  char *here = getcwd(NULL, 0), *resolved = realpath("./short//../inner/a.c", NULL);
  CHECK_TEXT(resolved + strlen(here), "/top/inner/a.c");
  CHECK_TEXT(realpath("/..", NULL), "/");
  CHECK(!realpath("loop", NULL) && errno == ELOOP);
  CHECK(!realpath("top/b.c/", NULL) && errno == ENOTDIR);
  CHECK_FAILS(rmdir("top"), ENOTEMPTY);
}

static void status_and_mappings_see_the_file(void) {
  struct stat status;
  CHECK(utime("short/a.c", &(struct utimbuf){5, 7}) == 0 && chmod("short/a.c", 0640) == 0);
  CHECK(stat("short/a.c", &status) == 0 && status.st_size == 3 && status.st_mtime == 7 &&
        status.st_mode == (S_IFREG | 0640));
  CHECK(lstat("short", &status) == 0 && S_ISLNK(status.st_mode));
  char name[] = "draftXXXXXX.txt";
  int file = mkstemps(name, 4);
  CHECK(pwrite(file, "xyz", 3, 2) == 3 && lockf(file, F_TLOCK, 0) == 0);
  CHECK(memcmp(mmap(NULL, 5, PROT_READ, MAP_SHARED, file, 0), "\0\0xyz", 5) == 0);
}

static void wildcards_list_sorted_paths(void) {
  glob_t found;
  CHECK(glob("top/*", GLOB_MARK, NULL, &found) == 0 && found.gl_pathc == 2);
  CHECK(glob("{top/*,none}/?.c", GLOB_APPEND | GLOB_BRACE, NULL, &found) == 0 &&
        !found.gl_pathv[3]);
  CHECK_TEXT(found.gl_pathv[0], "top/b.c");
  CHECK_TEXT(found.gl_pathv[1], "top/inner/");
  CHECK_TEXT(found.gl_pathv[2], "top/inner/a.c");
  globfree(&found);
  CHECK(glob("*.none", 0, NULL, &found) == GLOB_NOMATCH);
  struct dirent **entries;
  CHECK(scandir("top", &entries, NULL, alphasort) == 5 && entries[4]->d_type == DT_DIR);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  CHECK(!strchr(path + place->base, '/'));
  return remove(path);
}

static void memory_streams_hold_what_is_written(void) {
  char *text, fixed[8], word[8];
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  fprintf(stream, "%20000d", 1);
  CHECK(fflush(stream) == 0 && size == 20000 && fputs("!", stream) >= 0 && fclose(stream) == 0);
  CHECK_TEXT(text + 19998, " 1!");
  stream = fmemopen(fixed, sizeof fixed, "w+");
  fputs("ab cd", stream);
  rewind(stream);
  CHECK(ungetc('y', stream) == 'y' && ungetc('x', stream) == 'x' && getc(stream) == 'x');
  CHECK(fscanf(stream, "%*s %s", word) == 1 && feof(stream) && fclose(stream) == 0);
  CHECK_TEXT(word, "cd");
}

static void stream_errors_are_reported(void) {
  CHECK(!fopen("short", "wx") && errno == EEXIST);
  FILE *full = fopen("/dev/full", "w");
  CHECK(fgetc(full) == EOF && ferror(full) && fputs("lost", full) >= 0);
  CHECK_FAILS(fclose(full), ENOSPC);
  CHECK(freopen("redirected", "w", stdout) && fileno(stdout) == 1);
}

static void text_converts_between_encodings(void) {
  setlocale(LC_ALL, "C.UTF-8");
  FILE *file = fopen("wide", "w+");
  wchar_t line[8];
  CHECK(fwprintf(file, L"\u20ac%d\n", 5) == 3 && fwide(file, 0) > 0);
  rewind(file);
  CHECK(ungetwc(fgetwc(file), file) == 0x20ac && wcscmp(fgetws(line, 8, file), L"\u20ac5\n") == 0);
  char *input = "\u00e9\U0001f600", converted[8], *output = converted;
  CHECK(iconv(iconv_open("UTF-16BE", "UTF-8"), &input, &(size_t){6}, &output, &(size_t){8}) == 0);
  CHECK(output == converted + 6 && memcmp(converted, "\0\xe9\xd8\x3d\xde\0", 6) == 0);
}

static void terminals_keep_their_settings(void) {
  int master, slave;
  struct termios settings;
  CHECK(openpty(&master, &slave, NULL, NULL, NULL) == 0 && isatty(slave));
  CHECK_TEXT(ttyname(slave), ptsname(master));
  CHECK(tcgetattr(slave, &settings) == 0 && settings.c_lflag & ECHO);
  cfmakeraw(&settings);
  CHECK(tcsetattr(slave, TCSANOW, &settings) == 0);
  char received[8];
  CHECK(fputs("line\nrest", fdopen(slave, "w")) >= 0 && read(master, received, 8) == 5);
}

int main(void) {
  paths_resolve_through_links();
  status_and_mappings_see_the_file();
  wildcards_list_sorted_paths();
  CHECK(nftw("top", remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0 && access("top", F_OK) != 0);
  memory_streams_hold_what_is_written();
  stream_errors_are_reported();
  text_converts_between_encodings();
  terminals_keep_their_settings();
  CHECK_TEXT(getpwuid(0)->pw_name, "root");
  CHECK(getgrnam("root")->gr_gid == 0 && !getpwnam("no such user"));
  write_file("mounts", "# comment\n/dev/a /my\\040disk ext4 errors=ro,rw 0 2");
  struct mntent *mounted = getmntent(setmntent("mounts", "r"));
  CHECK_TEXT(mounted->mnt_dir, "/my disk");
  CHECK(hasmntopt(mounted, "rw") && !hasmntopt(mounted, "ro") && mounted->mnt_passno == 2);
  struct passwd user, *found;
  CHECK(getpwnam_r("root", &user, (char[4]){0}, 4, &found) == ERANGE);
}
