/* What the library builds on WASI: one tree of folders, mappings, waiting and signals. It runs in
 * an empty folder, and its argument is another one that it has been granted. */
#include "check.h"
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

enum { MEGABYTE = 1 << 20 };

static char home[PATH_MAX], path[PATH_MAX], text[PATH_MAX];

static char *under(const char *folder, const char *name) {
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

static char *contents(const char *name) {
  FILE *file = fopen(name, "r");
  CHECK(file);
  text[fread(text, 1, sizeof text - 1, file)] = 0;
  fclose(file);
  return text;
}

static void paths_start_anywhere(const char *other) {
  CHECK(getcwd(home, sizeof home) && home[0] == '/' && home[1]);
  CHECK(mkdir("a", 0777) == 0 && mkdir(under(home, "a/b é"), 0777) == 0 && chdir("a//b é/.") == 0);
  write_file("../one", "1");
  CHECK_TEXT(getcwd(text, sizeof text), under(home, "a/b é"));
  CHECK_TEXT(contents(under(home, "a/one")), "1");
  CHECK(chdir(other) == 0 && rename(under(home, "a/one"), "moved") == 0 && chdir(home) == 0);
  CHECK_TEXT(contents(under(other, "moved")), "1");
  CHECK(symlink("a/b é", "link") == 0 && readlink("link", text, 3) == 3);
  CHECK_TEXT(realpath("link/..", text), under(home, "a"));

  struct stat status;
  CHECK(stat("..", &status) == 0 && S_ISDIR(status.st_mode));
  CHECK_FAILS(open("../../../../etc/passwd", O_RDONLY), ENOENT);
  CHECK_FAILS(open("/", O_RDONLY), EACCES);
  CHECK_FAILS(access("..", W_OK), EACCES);
  CHECK_FAILS(stat(under(other, "moved/"), &status), ENOTDIR);
  CHECK_FAILS(chdir(under(other, "moved")), ENOTDIR);
  CHECK_FAILS(open("", O_RDONLY), ENOENT);
  CHECK_FAILS(rmdir("a"), ENOTEMPTY);

  int folder = open("a", O_RDONLY);
  CHECK(close(openat(folder, "b é/../two", O_WRONLY | O_CREAT, 0666)) == 0 && fchdir(folder) == 0);
  CHECK(access("two", R_OK | W_OK) == 0 && chdir("..") == 0 && close(folder) == 0);
}

static void files_are_read_and_written(void) {
  struct stat status;
  int file = open("data", O_RDWR | O_CREAT | O_EXCL, 0666);
  off_t far = (off_t)5 << 30;
  CHECK(lseek(file, far, SEEK_SET) == far && write(file, "x", 1) == 1);
  CHECK(fstat(file, &status) == 0 && status.st_size == far + 1 && S_ISREG(status.st_mode));
  CHECK(pread(file, text, 9, far) == 1 && ftruncate(file, 0) == 0 &&
        pwrite(file, "abc", 3, 0) == 3);
  CHECK_TEXT(mmap(NULL, 3, PROT_READ, MAP_PRIVATE, file, 0), "abc");
  CHECK(!isatty(file) && (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDWR && close(file) == 0);
  CHECK_FAILS(close(file), EBADF);
  CHECK_FAILS(open("data", O_WRONLY | O_CREAT | O_EXCL, 0666), EEXIST);
  CHECK_FAILS(write(open("data", O_RDONLY), "x", 1), EBADF);

  FILE *stream = fopen("data", "a");
  CHECK(fputs("d", stream) >= 0 && ftell(stream) == 4 && freopen("other", "w", stream));
  CHECK(write(fileno(stream), "e", 1) == 1 && fclose(stream) == 0);
  CHECK_TEXT(contents("data"), "abcd");
  CHECK_TEXT(contents("other"), "e");
  CHECK(utime("data", &(struct utimbuf){5, 7}) == 0 && stat("data", &status) == 0);
  CHECK(status.st_mtime == 7 && remove("data") == 0 && remove("a/b é") == 0);
  CHECK((stream = tmpfile()) && fputs("t", stream) >= 0 && fseek(stream, 0, SEEK_SET) == 0);
  CHECK(fgetc(stream) == 't');
}

static int visited;

static int visit(const char *name, const struct stat *status, int type, struct FTW *place) {
  visited += type == FTW_F;
  return remove(name);
}

static void folders_are_listed_whole(void) {
  enum { COUNT = 700 };

  CHECK(mkdir("many", 0777) == 0);
  for (int index = 0; index < COUNT; index++) {
    sprintf(text, "many/%0*d", 1 + index % 90, index);
    write_file(text, "");
  }
  DIR *folder = opendir("many");
  for (int pass = 0; pass < 2; pass++, rewinddir(folder)) {
    int sum = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
      sum += entry->d_type == DT_REG ? atoi(entry->d_name) + 1 : 0;
    CHECK(sum == COUNT * (COUNT + 1) / 2);
  }
  glob_t found;
  CHECK(glob("many/*", 0, NULL, &found) == 0 && found.gl_pathc == COUNT);
  CHECK(nftw("many", visit, 1, FTW_DEPTH) == 0 && visited == COUNT && access("many", F_OK) != 0);
}

static size_t memory_size(void) {
  return __builtin_wasm_memory_size(0) << 16;
}

static void memory_is_used_again(void) {
  for (int round = 0; round < 100; round++) {
    char *block = calloc(50, MEGABYTE);
    CHECK(block && block[round * 1000] == 0 && block[50 * MEGABYTE - 1] == 0);
    block[(round + 1) * 1000] = block[50 * MEGABYTE - 1] = 1;
    free(block);
  }
  char *growing = NULL;
  for (size_t size = 1; size < 100 * MEGABYTE; size += size / 4 + 1) {
    CHECK((growing = realloc(growing, size + 1)) && (size == 1 || growing[0] == 7));
    growing[0] = growing[size] = 7;
  }
  free(growing);
  CHECK(memory_size() < 200 * MEGABYTE);

  /* All 4 GiB, so that addresses have their top bit set. */
  char *blocks[5];
  int count = 0;
  while ((blocks[count] = malloc(1000 * MEGABYTE))) count++;
  CHECK(count >= 3 && errno == ENOMEM);
  char *last = strcpy(blocks[count - 1] + 999 * MEGABYTE, "high");
  CHECK(last > blocks[0] && strlen(last) == 4 && write(1, last, 4) == 4);
}

static long long milliseconds(void) {
  struct timespec now;
  CHECK(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void waits_last_long_enough(void) {
  long long start = milliseconds();
  CHECK(usleep(5000) == 0 && poll(NULL, 0, 5) == 0);
  CHECK(select(0, NULL, NULL, NULL, &(struct timeval){0, 5000}) == 0);
  CHECK(milliseconds() - start >= 15 && time(NULL) > 1700000000 && clock() >= 0);
  struct pollfd watched[] = {
      {open("other", O_RDONLY), POLLIN}, {999, POLLIN}, {-1, POLLIN}, {1, POLLOUT}};
  CHECK(poll(watched, 4, -1) >= 2 && watched[0].revents == POLLIN &&
        watched[1].revents == POLLNVAL);
  struct pollfd input = {0, POLLIN};
  CHECK(poll(&input, 1, -1) == 1 && getchar() == 'i');

  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t never = PTHREAD_COND_INITIALIZER;
  CHECK(pthread_mutex_lock(&mutex) == 0);
  CHECK(pthread_cond_timedwait(&never, &mutex, &(struct timespec){1}) == ETIMEDOUT);
}

static jmp_buf recovery;

static void recover(int number) {
  longjmp(recovery, number);
}

static void signals_reach_the_program_itself(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGINT);
  CHECK(signal(SIGINT, recover) == SIG_DFL && sigprocmask(SIG_BLOCK, &set, NULL) == 0);
  CHECK(raise(SIGINT) == 0 && raise(SIGCHLD) == 0);
  if (setjmp(recovery) == SIGINT) return;
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  CHECK(!"reached");
}

static void long_has_32_bits(void) {
  CHECK(strtol("2147483648", NULL, 10) == LONG_MAX && errno == ERANGE);
  CHECK(strtoul("-1", NULL, 10) == 0xffffffff && strtoul("4294967296", NULL, 10) == ULONG_MAX);
  sprintf(text, "%ld %zu %td %lx %" PRId64 " %" PRIdPTR " %" PRIdFAST32, -1L, SIZE_MAX,
          (ptrdiff_t)-2, -1L, INT64_MIN, (intptr_t)-3, (int_fast32_t)-4);
  CHECK_TEXT(text, "-1 4294967295 -2 ffffffff -9223372036854775808 -3 -4");
  CHECK(snprintf(text, 9, "%.*g%.*s", INT_MAX, 0.5, INT_MAX, "s") == 4);
  CHECK_FAILS(snprintf(text, 9, "%.*f", INT_MAX, 0.5), EOVERFLOW);
  long values[] = {0, 5};
  CHECK(sscanf("-7", "%ld", values) == 1 && values[0] == -7 && values[1] == 5);
  CHECK(gmtime(&(time_t){(time_t)1 << 33})->tm_year == 2242 - 1900);
}

static void say_goodbye(void) {
  printf(" bye");
}

int main(int count, char **arguments) {
  uint64_t random = 0;
  CHECK(count == 2 && getentropy(&random, sizeof random) == 0 && random != 0);
  CHECK_TEXT(getenv("GREETING"), "héllo");
  CHECK(system(NULL) == 0 && !popen("true", "r") && !dlopen("x.so", RTLD_NOW) && dlerror());
  paths_start_anywhere(arguments[1]);
  files_are_read_and_written();
  folders_are_listed_whole();
  waits_last_long_enough();
  signals_reach_the_program_itself();
  long_has_32_bits();
  memory_is_used_again();
  atexit(say_goodbye);
  return 3;
}
