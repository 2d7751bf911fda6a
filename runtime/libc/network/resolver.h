/* Finding hosts: by number, in /etc/hosts, and through the DNS. Failures are EAI_ codes. */
#pragma once

#include "internal/libc.h"
#include <netdb.h>
#include <stdio.h>

enum { HOST_NAME_SIZE = 256, ADDRESS_LIMIT = 64, WORD_LIMIT = 40 };

struct address {
  int family;
  unsigned scope;
  unsigned char bytes[16];
};

struct host {
  char name[HOST_NAME_SIZE];
  int count;
  struct address addresses[ADDRESS_LIMIT];
};

union socket_address {
  struct sockaddr any;
  struct sockaddr_in ipv4;
  struct sockaddr_in6 ipv6;
};

/* A configuration file, read as lines of words without their comments. */
struct word_file {
  FILE *stream;
  char *line;
  size_t capacity;
  int count;
  char *words[WORD_LIMIT];
};

/* Reads the next line that has two words or more, opening the file first if need be. */
HIDDEN bool __next_words(struct word_file *file, const char *path);
HIDDEN void __close_words(struct word_file *file);

HIDDEN bool __parse_address(const char *text, struct address *address);
/* Returns the size of the result. */
HIDDEN socklen_t __socket_address(union socket_address *result, const struct address *address,
                                  int port);
HIDDEN void __add_address(struct host *host, const struct address *address);

HIDDEN int __dns_find_addresses(const char *name, int family, struct host *host);
HIDDEN int __dns_find_name(const struct address *address, struct host *host);

static inline size_t address_size(int family) {
  return family == AF_INET ? 4 : 16;
}
