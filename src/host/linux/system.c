// The system calls of the native executable, in forms that a script can import.
// A function that can fail gives the error's number, negated. Text comes back
// in a buffer, and the result is its size.
#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum Opening { TO_READ, TO_APPEND, TO_CREATE };

enum Fact {
  FACT_MODE,
  FACT_SIZE,
  FACT_MODIFIED,
  FACT_DEVICE,
  FACT_INODE,
  FACT_INODE_HIGH,
  FACTS
};

// The kernel leaves at least this much room under the stack, whatever the limit
// was at the start.
#define STACK_SIZE (120 << 20)

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif
#define LARGEST_PAGE_SIZE (64 << 10)
#define HUGE_PAGE_SIZE (2 << 20)
#define FIRST_SEGMENT_SIZE (32 << 20)

static struct rlimit given_stack;
static int has_own_settings;

// The stated limits on nesting need more than the usual stack. The runtime
// reads this one later.
__attribute__((constructor)) static void enlarge_stack(void) {
  getrlimit(RLIMIT_STACK, &given_stack);
  struct rlimit large = given_stack;
  large.rlim_cur = large.rlim_max < STACK_SIZE ? large.rlim_max : STACK_SIZE;
  if (large.rlim_cur > given_stack.rlim_cur)
    setrlimit(RLIMIT_STACK, &large);
  // Both are reported as errors of a write.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

// The collector reads its settings when the first object is made.
__attribute__((constructor)) static void prepare_memory(void) {
  has_own_settings = !getenv("QUERN_GC") && setenv("QUERN_GC", "batch", 0) == 0;
  // Buffers come from malloc, and a fault for each of their small pages is much
  // of a short run.
  char *block = malloc(1);
  void *segment = (void *)((uintptr_t)block & -HUGE_PAGE_SIZE);
  madvise(segment, FIRST_SEGMENT_SIZE, MADV_HUGEPAGE);
  // Its start has small pages already.
  madvise(segment, HUGE_PAGE_SIZE, MADV_COLLAPSE);
  free(block);
}

extern const Elf64_Ehdr __ehdr_start;
extern char _edata[];

// Whether the kernel gives a huge page at this address, which it is asked to
// do.
static int gets_huge_page(char *address, size_t size) {
  unsigned char is_resident = 0;
  if (madvise(address, size, MADV_HUGEPAGE) < 0)
    return 0;
  *(volatile char *)address = 0;
  return mincore(address + HUGE_PAGE_SIZE / 2, 1, &is_resident) == 0 &&
         is_resident & 1;
}

// A run writes all over its static objects and inline caches, and the file's
// pages would each cost a fault and a copy. One copy of them all into huge
// pages takes a fifth of that time.
__attribute__((constructor)) static void move_data_to_huge_pages(void) {
  const Elf64_Phdr *segments =
      (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
  const Elf64_Phdr *data = segments + __ehdr_start.e_phnum - 1;
  while (data->p_type != PT_LOAD)
    data--;
  uintptr_t start = ((uintptr_t)_edata - data->p_filesz + LARGEST_PAGE_SIZE) &
                    -LARGEST_PAGE_SIZE;
  size_t size = ((uintptr_t)_edata - start) & -LARGEST_PAGE_SIZE;
  size_t room = size + 3 * HUGE_PAGE_SIZE;
  char *area = mmap(NULL, room, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED)
    return;
  char *aligned = area + -(uintptr_t)area % HUGE_PAGE_SIZE;
  if (gets_huge_page(aligned, room - HUGE_PAGE_SIZE)) {
    char *copy = aligned + start % HUGE_PAGE_SIZE;
    madvise((void *)start, size, MADV_POPULATE_READ);
    memcpy(copy, (void *)start, size);
    mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, (void *)start);
  }
  munmap(area, room);
}

static long outcome(long result) { return result < 0 ? -errno : result; }

static int give_text(const char *text, void *buffer, int room) {
  if (!text)
    return -errno;
  size_t size = strlen(text);
  if (size > (size_t)room)
    return -ENAMETOOLONG;
  memcpy(buffer, text, size);
  return size;
}

int describe_error(int number, void *buffer, int room) {
  return give_text(strerror(number), buffer, room);
}

int name_cpu(void *buffer, int room) {
#ifdef __aarch64__
  return give_text("aarch64", buffer, room);
#elif defined __riscv
  return give_text("riscv64", buffer, room);
#else
  return give_text("x86_64", buffer, room);
#endif
}

int count_processors(void) { return sysconf(_SC_NPROCESSORS_ONLN); }

// Paths

int current_folder(void *buffer, int room) {
  char path[PATH_MAX];
  return give_text(getcwd(path, sizeof path), buffer, room);
}

int real_path(const char *path, void *buffer, int room) {
  char real[PATH_MAX];
  return give_text(realpath(path, real), buffer, room);
}

int read_link(const char *path, void *buffer, int room) {
  return outcome(readlink(path, buffer, room));
}

static int give_facts(int result, const struct stat *status, double *facts) {
  if (result < 0)
    return -errno;
  facts[FACT_MODE] = status->st_mode;
  facts[FACT_SIZE] = status->st_size;
  facts[FACT_MODIFIED] =
      status->st_mtim.tv_sec * 1000 + status->st_mtim.tv_nsec / 1000000;
  facts[FACT_DEVICE] = status->st_dev;
  facts[FACT_INODE] = status->st_ino & 0xffffffff;
  facts[FACT_INODE_HIGH] = status->st_ino >> 32;
  return 0;
}

int describe_path(const char *path, double *facts) {
  struct stat status;
  return give_facts(stat(path, &status), &status, facts);
}

int rename_file(const char *from, const char *to) {
  return outcome(rename(from, to));
}

int remove_file(const char *path) { return outcome(unlink(path)); }

int change_mode(const char *path, int mode) {
  return outcome(chmod(path, mode));
}

// Open files

int open_file(const char *path, int opening, int mode) {
  int writing = O_WRONLY | O_CREAT | (opening == TO_APPEND ? O_APPEND : O_EXCL);
  return outcome(
      open(path, O_CLOEXEC | (opening == TO_READ ? O_RDONLY : writing), mode));
}

int close_file(int file) { return outcome(close(file)); }

int is_terminal(int file) { return isatty(file); }

// Whether a call that failed is worth making again, once the file is ready.
static int must_retry(int file, short events) {
  if (errno == EAGAIN)
    poll(&(struct pollfd){file, events}, 1, -1);
  else if (errno != EINTR)
    return 0;
  return 1;
}

// Stops short only at the end of the file. A negative offset reads on from the
// last read.
long read_fully(int file, void *bytes, long size, long offset) {
  long done = 0;
  while (done < size) {
    char *rest = (char *)bytes + done;
    long count = offset < 0 ? read(file, rest, size - done)
                            : pread(file, rest, size - done, offset + done);
    if (count == 0)
      break;
    if (count > 0)
      done += count;
    else if (!must_retry(file, POLLIN))
      return -errno;
  }
  return done;
}

int write_fully(int file, const void *bytes, long size) {
  for (long done = 0; done < size;) {
    long count = write(file, (const char *)bytes + done, size - done);
    if (count >= 0)
      done += count;
    else if (!must_retry(file, POLLOUT))
      return -errno;
  }
  return 0;
}

// A file with no name, in memory.
int open_scratch_file(void) {
  return outcome(syscall(SYS_memfd_create, "quern", 0));
}

long rewind_file(int file) { return outcome(lseek(file, 0, SEEK_SET)); }

int make_standard_input(int file) { return outcome(dup2(file, STDIN_FILENO)); }

// Processes

// Gives the address of a count that this process shares with the copies that it
// then makes.
long open_counter(int first) {
  int *count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (count == MAP_FAILED)
    return -errno;
  *count = first;
  return (long)count;
}

int claim_item(long counter) {
  return __atomic_fetch_add((int *)counter, 1, __ATOMIC_RELAXED);
}

void close_counter(long counter) { munmap((void *)counter, sizeof(int)); }

// Gives 0 in the copy, which does not outlive this process.
int copy_process(void) {
  int process = fork();
  if (process == 0)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  return outcome(process);
}

void await_process(int process) {
  while (waitpid(process, NULL, 0) < 0 && errno == EINTR)
    continue;
}

void end_at_once(int status) { _exit(status); }

// `words` holds `count` strings, one after another, of which the first names
// the program.
int replace_process(const void *words, int count) {
  char **list = calloc(count + 1, sizeof *list);
  if (!list)
    return -errno;
  char *word = (char *)words;
  for (int index = 0; index < count; index++, word += strlen(word) + 1)
    list[index] = word;
  setrlimit(RLIMIT_STACK, &given_stack);
  if (has_own_settings)
    unsetenv("QUERN_GC");
  return outcome(execvp(list[0], list));
}
