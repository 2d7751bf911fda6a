/* A DNS client (RFC 1035) that follows /etc/resolv.conf: UDP first, and TCP for a truncated answer.
 */
#include "internal/syscall.h"
#include "network/resolver.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { HEADER_SIZE = 12, MESSAGE_SIZE = 16384, DNS_PORT = 53, CLASS_INTERNET = 1 };

enum record_type { RECORD_A = 1, RECORD_CNAME = 5, RECORD_PTR = 12, RECORD_AAAA = 28 };

enum {
  FLAG_RESPONSE = 0x8000,
  FLAG_TRUNCATED = 0x200,
  FLAG_RECURSE = 0x100,
  STATUS_MASK = 15,
  STATUS_NO_SUCH_NAME = 3
};

struct configuration {
  struct address servers[3];
  int server_count, domain_count;
  char domains[8][HOST_NAME_SIZE];
  /* A name with fewer dots is tried in the domains first. */
  int dots;
  int timeout_seconds, attempts;
};

static void read_configuration(struct configuration *settings) {
  *settings = (struct configuration){.dots = 1, .timeout_seconds = 5, .attempts = 2};
  struct word_file file = {0};
  while (__next_words(&file, "/etc/resolv.conf")) {
    const char *keyword = file.words[0];
    if (strcmp(keyword, "nameserver") == 0 &&
        settings->server_count < (int)LENGTH_OF(settings->servers))
      settings->server_count +=
          __parse_address(file.words[1], &settings->servers[settings->server_count]);
    if (strcmp(keyword, "search") == 0 || strcmp(keyword, "domain") == 0) {
      settings->domain_count = MIN(file.count - 1, (int)LENGTH_OF(settings->domains));
      for (int index = 0; index < settings->domain_count; index++)
        strlcpy(settings->domains[index], file.words[index + 1], HOST_NAME_SIZE);
    }
    for (int index = 1; strcmp(keyword, "options") == 0 && index < file.count; index++) {
      sscanf(file.words[index], "ndots:%2d", &settings->dots);
      sscanf(file.words[index], "timeout:%2d", &settings->timeout_seconds);
      sscanf(file.words[index], "attempts:%1d", &settings->attempts);
    }
  }
  __close_words(&file);
  if (settings->server_count == 0)
    settings->server_count = __parse_address("127.0.0.1", settings->servers);
}

struct message {
  size_t size;
  unsigned char bytes[MESSAGE_SIZE];
};

static unsigned read_pair(const unsigned char *bytes) {
  return bytes[0] << 8 | bytes[1];
}

static unsigned char *write_pair(unsigned char *bytes, unsigned value) {
  bytes[0] = value >> 8;
  bytes[1] = value;
  return bytes + 2;
}

/* Returns the query's size, or 0 if the name is not valid. */
static size_t write_query(unsigned char *query, const char *name, enum record_type type) {
  if (!*name || strlen(name) > 254) return 0;
  unsigned char *cursor = query;
  unsigned header[] = {arc4random(), FLAG_RECURSE, 1, 0, 0, 0};
  for (size_t index = 0; index < LENGTH_OF(header); index++)
    cursor = write_pair(cursor, header[index]);
  while (*name) {
    size_t length = strcspn(name, ".");
    if (length == 0 || length > 63) return 0;
    *cursor++ = length;
    cursor = mempcpy(cursor, name, length);
    name += length + (name[length] == '.');
  }
  *cursor++ = 0;
  return write_pair(write_pair(cursor, type), CLASS_INTERNET) - query;
}

/* An answer repeats the query's random id and its question. */
static bool is_answer_to(const struct message *answer, const unsigned char *query, size_t size) {
  if (answer->size < size || read_pair(answer->bytes) != read_pair(query) ||
      !(read_pair(answer->bytes + 2) & FLAG_RESPONSE) || read_pair(answer->bytes + 4) != 1)
    return false;
  for (size_t index = HEADER_SIZE; index < size; index++) {
    if (tolower(answer->bytes[index]) != tolower(query[index])) return false;
  }
  return true;
}

static bool receive(int connection, int type, struct message *answer) {
  unsigned char length[2];
  size_t wanted = MESSAGE_SIZE;
  if (type == SOCK_STREAM) {
    if (TEMP_FAILURE_RETRY(recv(connection, length, 2, MSG_WAITALL)) != 2) return false;
    wanted = MIN(read_pair(length), wanted);
  }
  ssize_t size = TEMP_FAILURE_RETRY(recv(connection, answer->bytes, wanted, MSG_WAITALL));
  answer->size = size;
  return size > 0;
}

/* Two bytes before `query` are free for the length that TCP puts first. */
static bool exchange(const struct address *server, int type, int timeout_seconds,
                     unsigned char *query, size_t size, struct message *answer) {
  enum { STRAY_LIMIT = 8 };

  int connection = socket(server->family, type | SOCK_CLOEXEC, 0);
  if (connection < 0) return false;
  struct timeval timeout = {MAX(timeout_seconds, 1), 0};
  setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  union socket_address address;
  socklen_t address_length = __socket_address(&address, server, DNS_PORT);
  size_t prefix = type == SOCK_STREAM ? 2 : 0;
  write_pair(query - 2, size);
  bool is_sent = connect(connection, &address.any, address_length) == 0 &&
                 send(connection, query - prefix, size + prefix, MSG_NOSIGNAL) > 0,
       is_answered = false;
  for (int strays = 0;
       is_sent && !is_answered && strays < STRAY_LIMIT && receive(connection, type, answer);
       strays++)
    is_answered = is_answer_to(answer, query, size);
  KERNEL(close, connection);
  return is_answered;
}

/* Expands a compressed name. Returns the offset after it, or 0 if it is malformed. */
static size_t read_name(const struct message *message, size_t offset, char *name) {
  size_t end = 0, length = 0;
  for (int steps = 0; steps < HOST_NAME_SIZE && offset < message->size; steps++) {
    size_t size = message->bytes[offset];
    if (size == 0) {
      name[length ? length - 1 : 0] = 0;
      return end ? end : offset + 1;
    }
    if (size >= 0xc0 && offset + 1 < message->size) {
      if (!end) end = offset + 2;
      offset = read_pair(message->bytes + offset) & 0x3fff;
      continue;
    }
    if (size > 63 || offset + size >= message->size || length + size >= HOST_NAME_SIZE) break;
    for (offset++; size > 0; size--) {
      char character = name[length++] = message->bytes[offset++];
      if (!isalnum(character) && character != '-' && character != '_' && character != '/') return 0;
    }
    name[length++] = '.';
  }
  return 0;
}

/* Follows aliases from the name asked for, and takes the records of that type. */
static int read_records(const struct message *answer, enum record_type type, struct host *host) {
  char wanted[HOST_NAME_SIZE], owner[HOST_NAME_SIZE];
  size_t offset = read_name(answer, HEADER_SIZE, wanted) + 4;
  int status = EAI_NODATA;
  for (unsigned left = offset > 4 ? read_pair(answer->bytes + 6) : 0; left > 0; left--) {
    if (!(offset = read_name(answer, offset, owner)) || offset + 10 > answer->size) break;
    unsigned found_type = read_pair(answer->bytes + offset),
             size = read_pair(answer->bytes + offset + 8);
    size_t data = offset + 10;
    if ((offset = data + size) > answer->size) break;
    if (strcasecmp(owner, wanted) != 0) continue;
    if (found_type == RECORD_CNAME && !read_name(answer, data, wanted)) break;
    if (found_type != type) continue;
    if (type == RECORD_PTR) return read_name(answer, data, host->name) ? 0 : EAI_FAIL;
    struct address address = {.family = type == RECORD_A ? AF_INET : AF_INET6};
    if (size != address_size(address.family)) break;
    memcpy(address.bytes, answer->bytes + data, size);
    __add_address(host, &address);
    strcpy(host->name, wanted);
    status = 0;
  }
  return status;
}

static int ask(const struct configuration *settings, const char *name, enum record_type type,
               struct host *host) {
  unsigned char storage[2 + HEADER_SIZE + HOST_NAME_SIZE + 4], *query = storage + 2;
  size_t size = write_query(query, name, type);
  if (size == 0) return EAI_NONAME;
  struct message answer;
  for (int turn = 0; turn < MAX(settings->attempts, 1) * settings->server_count; turn++) {
    const struct address *server = &settings->servers[turn % settings->server_count];
    if (!exchange(server, SOCK_DGRAM, settings->timeout_seconds, query, size, &answer)) continue;
    if (read_pair(answer.bytes + 2) & FLAG_TRUNCATED &&
        !exchange(server, SOCK_STREAM, settings->timeout_seconds, query, size, &answer))
      continue;
    int status = read_pair(answer.bytes + 2) & STATUS_MASK;
    if (status == STATUS_NO_SUCH_NAME) return EAI_NONAME;
    if (status == 0) return read_records(&answer, type, host);
  }
  return EAI_AGAIN;
}

static int ask_for_addresses(const struct configuration *settings, const char *name, int family,
                             struct host *host) {
  int status = family == AF_INET6 ? EAI_NODATA : ask(settings, name, RECORD_A, host);
  if (family != AF_INET && (status == 0 || status == EAI_NODATA))
    status = ask(settings, name, RECORD_AAAA, host);
  return host->count > 0 ? 0 : status;
}

int __dns_find_addresses(const char *name, int family, struct host *host) {
  struct configuration settings;
  read_configuration(&settings);
  int dots = 0, result = EAI_NONAME;
  for (const char *cursor = name; *cursor; cursor++) dots += *cursor == '.';
  if (name[strlen(name) - 1] == '.') settings.domain_count = 0;
  for (int turn = 0; turn <= settings.domain_count; turn++) {
    int domain = turn - (dots >= settings.dots);
    bool is_bare = domain < 0 || domain == settings.domain_count;
    char full_name[2 * HOST_NAME_SIZE];
    snprintf(full_name, sizeof full_name, is_bare ? "%s" : "%s.%s", name,
             settings.domains[is_bare ? 0 : domain]);
    int status = ask_for_addresses(&settings, full_name, family, host);
    if (status == 0) return 0;
    if (result == EAI_NONAME) result = status;
  }
  return result;
}

int __dns_find_name(const struct address *address, struct host *host) {
  struct configuration settings;
  read_configuration(&settings);
  char name[HOST_NAME_SIZE], *end = name;
  for (int index = address_size(address->family) - 1; index >= 0; index--) {
    int byte = address->bytes[index];
    end += address->family == AF_INET ? sprintf(end, "%d.", byte)
                                      : sprintf(end, "%x.%x.", byte & 15, byte >> 4);
  }
  strcpy(end, address->family == AF_INET ? "in-addr.arpa" : "ip6.arpa");
  return ask(&settings, name, RECORD_PTR, host);
}
