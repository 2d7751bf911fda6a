/* Checks an ELF file's headers, reserves its whole address range, and maps each segment into it. */
#include "dynamic/image.h"
#include "internal/syscall.h"
#include "loader.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_SEGMENTS = 64 };

#define ADDRESS_SPACE_SIZE ((uintptr_t)1 << 47)
#define TRUNCATED "file is truncated"

struct headers {
  Elf64_Ehdr file;
  Elf64_Phdr segments[MOST_SEGMENTS];
  /* The range of the loaded segments in whole pages, and the alignment that they ask for. */
  uintptr_t low, high, alignment;
  /* Where the segment table itself is once loaded. */
  uintptr_t table_address;
};

static uintptr_t page_start(uintptr_t address) {
  return address & -__process.page_size;
}

static uintptr_t page_end(uintptr_t address) {
  return align_up(address, __process.page_size);
}

static const char *read_headers(struct headers *headers, int file) {
  Elf64_Ehdr *header = &headers->file;
  long size = KERNEL(pread64, file, header, sizeof *header, 0);
  if (size == -EISDIR) return "is a directory";
  if (size < SELFMAG || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return "not an ELF file";
  if (size < (long)sizeof *header) return TRUNCATED;
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != CPU_MACHINE) {
    return "is for another CPU, not " CPU_NAME;
  }
  if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
    return "not a program or a shared library";
  if (header->e_phentsize != sizeof(Elf64_Phdr) || header->e_phnum > MOST_SEGMENTS)
    return "malformed table of segments";
  size = header->e_phnum * sizeof(Elf64_Phdr);
  return KERNEL(pread64, file, headers->segments, size, header->e_phoff) == size ? NULL : TRUNCATED;
}

static const char *measure_segments(struct headers *headers, size_t file_size) {
  uintptr_t table = headers->file.e_phoff, table_size = headers->file.e_phnum * sizeof(Elf64_Phdr);
  uintptr_t end = 0;
  headers->low = UINTPTR_MAX;
  headers->alignment = __process.page_size;
  headers->table_address = 0;
  for (unsigned index = 0; index < headers->file.e_phnum; index++) {
    const Elf64_Phdr *segment = &headers->segments[index];
    if (segment->p_type != PT_LOAD) continue;
    uintptr_t offset = segment->p_offset, stored = segment->p_filesz, alignment = segment->p_align;
    if (stored > 0 && (offset > file_size || stored > file_size - offset)) return TRUNCATED;
    if (stored > segment->p_memsz || segment->p_vaddr < end ||
        (segment->p_vaddr | segment->p_memsz | alignment) >= ADDRESS_SPACE_SIZE ||
        (segment->p_vaddr - offset) % __process.page_size != 0 ||
        (alignment & (alignment - 1)) != 0) {
      return "malformed segment";
    }
    end = segment->p_vaddr + segment->p_memsz;
    headers->low = MIN(headers->low, page_start(segment->p_vaddr));
    headers->alignment = MAX(headers->alignment, alignment);
    if (offset <= table && table + table_size <= offset + stored && segment->p_flags & PF_R) {
      headers->table_address = segment->p_vaddr + table - offset;
    }
  }
  headers->high = page_end(end);
  return headers->table_address ? NULL : "the table of segments is not in any of them";
}

static const char *reserve(struct image *image, const struct headers *headers) {
  size_t size = headers->high - headers->low;
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  if (image->has_fixed_address) {
    uintptr_t start = KERNEL(mmap, headers->low, size, PROT_NONE, flags | MAP_FIXED_NOREPLACE, -1);
    if (start != headers->low) return "the addresses that it needs are not available";
    image->base = 0;
  } else {
    size_t slack = headers->alignment - __process.page_size;
    uintptr_t start = KERNEL(mmap, 0, size + slack, PROT_NONE, flags, -1);
    if (is_kernel_error(start)) return "out of memory";
    image->base = align_up(start - headers->low, headers->alignment);
    size_t before = image->base + headers->low - start;
    if (before > 0) KERNEL(munmap, start, before);
    if (before < slack) KERNEL(munmap, start + before + size, slack - before);
  }
  image->start = image->base + headers->low;
  image->end = image->start + size;
  return NULL;
}

static const char *map_segment(const Elf64_Phdr *segment, uintptr_t base, int file) {
  unsigned flags = segment->p_flags;
  int protection = (flags & PF_R ? PROT_READ : 0) | (flags & PF_W ? PROT_WRITE : 0) |
                   (flags & PF_X ? PROT_EXEC : 0);
  char permissions[] = {flags & PF_R ? 'r' : '-', flags & PF_W ? 'w' : '-',
                        flags & PF_X ? 'x' : '-', 0};
  uintptr_t start = base + segment->p_vaddr;
  uintptr_t stored_end = start + segment->p_filesz, end = start + segment->p_memsz;
  TRACE("  map %x-%x %s: %u bytes from offset 0x%x, then %u zeros", start, end, permissions,
        segment->p_filesz, segment->p_offset, end - stored_end);
  if (end > stored_end && !(flags & PF_W)) return "malformed segment";

  uintptr_t zeros = page_start(start);
  if (stored_end > start) {
    long result = KERNEL(mmap, zeros, page_end(stored_end) - zeros, protection,
                         MAP_PRIVATE | MAP_FIXED, file, page_start(segment->p_offset));
    if (result == -EPERM || result == -EACCES) return "its file system does not allow programs";
    if (is_kernel_error(result)) return "cannot be mapped into memory";
    zeros = page_end(stored_end);
    /* The rest of the last page holds whatever comes next in the file. */
    if (end > stored_end) memset((void *)stored_end, 0, zeros - stored_end);
  }
  if (end <= zeros) return NULL;
  long result = KERNEL(mmap, zeros, page_end(end) - zeros, protection,
                       MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1);
  return is_kernel_error(result) ? "out of memory" : NULL;
}

const char *__image_map(struct image *image, int file, const char *path) {
  struct headers headers;
  const char *failure = read_headers(&headers, file);
  if (!failure) failure = measure_segments(&headers, KERNEL(lseek, file, 0, SEEK_END));
  if (failure) return failure;
  image->has_fixed_address = headers.file.e_type == ET_EXEC;
  image->segment_count = headers.file.e_phnum;
  TRACE("read headers of %s: " CPU_NAME ", %s, %u segments", path,
        image->has_fixed_address ? "fixed address" : "position-independent",
        (uintptr_t)image->segment_count);
  if ((failure = reserve(image, &headers))) return failure;
  TRACE("  reserve %x-%x", image->start, image->end);
  image->entry = image->base + headers.file.e_entry;
  image->segments = (const Elf64_Phdr *)(image->base + headers.table_address);
  for (unsigned index = 0; index < image->segment_count && !failure; index++) {
    const Elf64_Phdr *segment = &headers.segments[index];
    if (segment->p_type == PT_LOAD) failure = map_segment(segment, image->base, file);
  }
  if (failure) KERNEL(munmap, image->start, image->end - image->start);
  return failure;
}

const Elf64_Phdr *__image_segment(const struct image *image, unsigned type) {
  for (unsigned index = 0; index < image->segment_count; index++) {
    if (image->segments[index].p_type == type) return &image->segments[index];
  }
  return NULL;
}

bool __image_holds(const struct image *image, uintptr_t address, size_t size, unsigned flags) {
  for (unsigned index = 0; index < image->segment_count; index++) {
    const Elf64_Phdr *segment = &image->segments[index];
    uintptr_t offset = address - image->base - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && offset <= segment->p_memsz &&
        size <= segment->p_memsz - offset) {
      return (segment->p_flags & flags) == flags;
    }
  }
  return false;
}
