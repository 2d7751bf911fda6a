/* Internet addresses as text, and byte order. */
#include "internal/libc.h"
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct in6_addr in6addr_any = IN6ADDR_ANY_INIT, in6addr_loopback = IN6ADDR_LOOPBACK_INIT;

uint16_t htons(uint16_t value) {
  return htobe16(value);
}

uint32_t htonl(uint32_t value) {
  return htobe32(value);
}

ALIAS(ntohs, htons);
ALIAS(ntohl, htonl);

/* The traditional form: one to four numbers in any base, of which the last fills what remains. */
int inet_aton(const char *text, struct in_addr *address) {
  uint32_t value = 0;
  for (int bits_left = 32; bits_left > 0 && isdigit(*text); bits_left -= 8) {
    char *end;
    uint64_t part = strtoull(text, &end, 0);
    if (*end != '.') {
      if (part >> bits_left || (*end && !isspace(*end))) return 0;
      if (address) address->s_addr = htonl(value | part);
      return 1;
    }
    if (part > 255) return 0;
    value |= part << (bits_left - 8);
    text = end + 1;
  }
  return 0;
}

in_addr_t inet_addr(const char *text) {
  struct in_addr address;
  return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

char *inet_ntoa(struct in_addr address) {
  static char text[INET_ADDRSTRLEN];
  return (char *)inet_ntop(AF_INET, &address, text, sizeof text);
}

static bool parse_ipv4(const char *text, unsigned char *bytes) {
  for (int index = 0; index < 4; index++) {
    if (!isdigit(text[0]) || (text[0] == '0' && isdigit(text[1]))) return false;
    int value = 0;
    while (isdigit(*text) && value <= 255) value = value * 10 + *text++ - '0';
    if (value > 255 || *text++ != (index < 3 ? '.' : 0)) return false;
    bytes[index] = value;
  }
  return true;
}

static bool parse_ipv6(const char *text, unsigned char *bytes) {
  int size = 0, gap = -1;
  if (text[0] == ':' && *++text != ':') return false;
  while (*text) {
    if (*text == ':') {
      if (gap >= 0) return false;
      gap = size;
      text++;
      continue;
    }
    int length = 0, value = 0;
    while (length < 4 && isxdigit(text[length])) value = value * 16 + digit_value(text[length++]);
    if (text[length] == '.') {
      if (size > 12 || !parse_ipv4(text, bytes + size)) return false;
      size += 4;
      break;
    }
    if (length == 0 || size == 16) return false;
    bytes[size++] = value >> 8;
    bytes[size++] = value;
    text += length;
    if (*text && (*text++ != ':' || !*text)) return false;
  }
  if (gap < 0) return size == 16;
  memmove(bytes + gap + 16 - size, bytes + gap, size - gap);
  memset(bytes + gap, 0, 16 - size);
  return size < 16;
}

int inet_pton(int family, const char *text, void *address) {
  if (family != AF_INET && family != AF_INET6) return FAIL(EAFNOSUPPORT);
  unsigned char bytes[16];
  if (!(family == AF_INET ? parse_ipv4 : parse_ipv6)(text, bytes)) return 0;
  memcpy(address, bytes, family == AF_INET ? 4 : 16);
  return 1;
}

static void format_ipv4(char *text, const unsigned char *bytes) {
  sprintf(text, "%d.%d.%d.%d", bytes[0], bytes[1], bytes[2], bytes[3]);
}

/* RFC 5952: the first of the longest runs of two or more zero groups becomes "::". */
static void format_ipv6(char *text, const unsigned char *bytes) {
  int groups[8], gap = -1, gap_length = 1;
  for (int index = 0, run = 0; index < 8; index++) {
    groups[index] = bytes[2 * index] << 8 | bytes[2 * index + 1];
    run = groups[index] ? 0 : run + 1;
    if (run > gap_length) {
      gap = index + 1 - run;
      gap_length = run;
    }
  }
  if (gap == 0 && (gap_length == 6 || (gap_length == 5 && groups[5] == 0xffff))) {
    format_ipv4(stpcpy(text, groups[5] ? "::ffff:" : "::"), bytes + 12);
    return;
  }
  for (int index = 0; index < 8; index++) {
    if (index == gap) {
      text = stpcpy(text, index ? ":" : "::");
      index += gap_length - 1;
    } else {
      text += sprintf(text, index < 7 ? "%x:" : "%x", groups[index]);
    }
  }
}

const char *inet_ntop(int family, const void *address, char *result, socklen_t size) {
  if (family != AF_INET && family != AF_INET6) return FAIL_NULL(EAFNOSUPPORT);
  char text[INET6_ADDRSTRLEN];
  (family == AF_INET ? format_ipv4 : format_ipv6)(text, address);
  return strlen(text) < size ? strcpy(result, text) : FAIL_NULL(ENOSPC);
}
