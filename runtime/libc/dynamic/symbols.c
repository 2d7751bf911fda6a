/* Looks symbols up in modules' hash tables. This runs in the middle of a lazily bound call, so it
 * calls none of the library's string functions, which would disturb vector arguments. */
#include "dynamic/module.h"

enum { VERSION_GLOBAL = 1, VERSION_HIDDEN = 0x8000 };

/* The records of the version tables. Their last fields are distances in bytes to other records. */
struct version_definition {
  uint16_t revision, flags, index, name_count;
  uint32_t hash, first_name, next;
};

struct library_needs {
  uint16_t revision, count;
  uint32_t file, first_need, next;
};

struct version_need {
  uint32_t hash;
  uint16_t flags, index;
  uint32_t name, next;
};

static const void *follow(const void *record, uint32_t distance) {
  return distance ? (const char *)record + distance : NULL;
}

const char *__symbol_version(const struct module *module, uint32_t index) {
  unsigned version = module->version_indices ? module->version_indices[index] & ~VERSION_HIDDEN : 0;
  if (version <= VERSION_GLOBAL) return NULL;
  for (const struct version_definition *own = module->version_definitions; own;
       own = follow(own, own->next)) {
    if (own->index == version)
      return module->strings + *(const uint32_t *)follow(own, own->first_name);
  }
  for (const struct library_needs *library = module->version_needs; library;
       library = follow(library, library->next)) {
    for (const struct version_need *need = follow(library, library->first_need); need;
         need = follow(need, need->next)) {
      if (need->index == version) return module->strings + need->name;
    }
  }
  return NULL;
}

static bool are_equal(const char *left, const char *right) {
  while (*left && *left == *right) left++, right++;
  return *left == *right;
}

static bool answers(const struct module *module, uint32_t index, const struct query *query) {
  const Elf64_Sym *symbol = &module->symbols[index];
  if (symbol->st_shndx == SHN_UNDEF && (symbol->st_value == 0 || query->wants_real_definition))
    return false;
  if (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL) return false;
  if (!are_equal(module->strings + symbol->st_name, query->name)) return false;
  if (!module->version_indices) return true;
  if (!query->version) return !(module->version_indices[index] & VERSION_HIDDEN);
  const char *version = __symbol_version(module, index);
  return !version || are_equal(version, query->version);
}

/* After the header and the Bloom filter come the buckets, then a hash for each hashed symbol. */
struct gnu_table {
  uint32_t bucket_count, first_symbol, bloom_count, bloom_shift;
  uint64_t bloom[];
};

static const uint32_t *buckets_of(const struct gnu_table *table) {
  return (const uint32_t *)(table->bloom + table->bloom_count);
}

/* The lowest bit marks the last symbol of a bucket. */
static uint32_t stored_hash(const struct gnu_table *table, uint32_t index) {
  return buckets_of(table)[table->bucket_count + index - table->first_symbol];
}

static uint32_t find_in_gnu_table(const struct module *module, const struct query *query,
                                  uint32_t hash) {
  const struct gnu_table *table = (const struct gnu_table *)module->gnu_hash;
  uint64_t bits = table->bloom[(hash / 64) & (table->bloom_count - 1)];
  if (!((bits >> hash % 64) & (bits >> (hash >> table->bloom_shift) % 64) & 1)) return 0;
  for (uint32_t index = buckets_of(table)[hash % table->bucket_count]; index != 0; index++) {
    uint32_t stored = stored_hash(table, index);
    if ((stored | 1) == (hash | 1) && answers(module, index, query)) return index;
    if (stored & 1) break;
  }
  return 0;
}

static uint32_t find_in_system_v_table(const struct module *module, const struct query *query) {
  uint32_t hash = 0;
  for (const unsigned char *next = (const unsigned char *)query->name; *next; next++) {
    hash = (hash << 4) + *next;
    hash = (hash ^ ((hash >> 24) & 0xf0)) & 0x0fffffff;
  }
  uint32_t bucket_count = module->system_v_hash[0];
  const uint32_t *buckets = module->system_v_hash + 2;
  uint32_t index = buckets[hash % bucket_count];
  while (index != 0 && !answers(module, index, query)) index = buckets[bucket_count + index];
  return index;
}

struct definition __find_symbol(const struct module_list *scope, const struct query *query) {
  uint32_t hash = 5381;
  for (const unsigned char *next = (const unsigned char *)query->name; *next; next++)
    hash = hash * 33 + *next;
  unsigned count = __atomic_load_n(&scope->count, __ATOMIC_ACQUIRE), position = 0;
  while (query->after && position < count && scope->items[position++] != query->after) continue;
  struct definition found = {NULL, NULL};
  for (; position < count; position++) {
    if (found.symbol && position == __linker.program->scope.count) break;
    const struct module *module = scope->items[position];
    uint32_t index = 0;
    if (module->gnu_hash)
      index = find_in_gnu_table(module, query, hash);
    else if (module->system_v_hash)
      index = find_in_system_v_table(module, query);
    if (index == 0) continue;
    found = (struct definition){module, &module->symbols[index]};
    if (!(found.symbol->st_other & LIBC_FUNCTION_MARK)) break;
  }
  return found;
}

struct definition __find_symbol_for(const struct module *module, const struct query *query) {
  struct definition definition = __find_symbol(&__linker.global_scope, query);
  return definition.symbol ? definition : __find_symbol(&module->root->scope, query);
}

uint32_t __symbol_count(const struct module *module) {
  if (module->system_v_hash) return module->system_v_hash[1];
  const struct gnu_table *table = (const struct gnu_table *)module->gnu_hash;
  uint32_t last = 0;
  for (uint32_t bucket = 0; table && bucket < table->bucket_count; bucket++)
    last = MAX(last, buckets_of(table)[bucket]);
  if (last == 0) return 0;
  while (!(stored_hash(table, last) & 1)) last++;
  return last + 1;
}

uintptr_t __symbol_address(struct definition definition) {
  const Elf64_Sym *symbol = definition.symbol;
  if (!symbol) return 0;
  if (symbol->st_shndx == SHN_ABS) return symbol->st_value;
  unsigned type = ELF64_ST_TYPE(symbol->st_info);
  if (type == STT_TLS) {
    return (uintptr_t)thread_pointer_of(thread_self()) + definition.module->tls.offset +
           symbol->st_value;
  }
  uintptr_t address = definition.module->image.base + symbol->st_value;
  return type == STT_GNU_IFUNC ? ((uintptr_t (*)(void))address)() : address;
}
