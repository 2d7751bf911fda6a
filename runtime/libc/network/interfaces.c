/* getifaddrs: the IPv4 and IPv6 addresses of the network interfaces, from the kernel's netlink. */
#include "internal/syscall.h"
#include "network/resolver.h"
#include <ifaddrs.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MESSAGE_ERROR = 2, MESSAGE_DONE = 3, GET_ADDRESSES = 22, REQUEST_ALL = 0x301 };

enum { ATTRIBUTE_ADDRESS = 1, ATTRIBUTE_LOCAL = 2, ATTRIBUTE_BROADCAST = 4, ATTRIBUTE_LIMIT };

enum { SCOPE_LINK = 253 };

/* Netlink's header, then that of an address. Attributes follow. */
struct address_message {
  uint32_t size;
  uint16_t type, flags;
  uint32_t sequence, sender;
  uint8_t family, prefix_length, address_flags, scope;
  uint32_t interface;
};

struct attribute {
  uint16_t size, type;
  unsigned char value[];
};

struct entry {
  struct ifaddrs public;
  union socket_address address, mask, other;
  struct ifreq interface;
};

static struct sockaddr *store(union socket_address *target, int family, const unsigned char *bytes,
                              unsigned scope) {
  if (!bytes) return NULL;
  struct address address = {.family = family, .scope = scope};
  memcpy(address.bytes, bytes, address_size(family));
  __socket_address(target, &address, 0);
  return &target->any;
}

static struct ifaddrs *describe(const struct address_message *message, int connection) {
  const unsigned char *values[ATTRIBUTE_LIMIT] = {0};
  for (size_t offset = sizeof *message; offset < message->size;) {
    const struct attribute *attribute = (const void *)((const char *)message + offset);
    if (attribute->type < ATTRIBUTE_LIMIT) values[attribute->type] = attribute->value;
    offset += align_up(attribute->size, 4);
  }
  unsigned char mask[16] = {0};
  for (int bit = 0; bit < message->prefix_length; bit++) mask[bit / 8] |= 0x80 >> bit % 8;
  struct entry *entry = calloc(1, sizeof *entry);
  if (!entry) return NULL;
  if (if_indextoname(message->interface, entry->interface.ifr_name))
    ioctl(connection, SIOCGIFFLAGS, &entry->interface);
  /* With a local address, the plain one is that of the peer. */
  const unsigned char *local = values[ATTRIBUTE_LOCAL],
                      *peer = local ? values[ATTRIBUTE_ADDRESS] : NULL,
                      *broadcast = values[ATTRIBUTE_BROADCAST];
  entry->public = (struct ifaddrs){
      .ifa_name = entry->interface.ifr_name,
      .ifa_flags = (unsigned short)entry->interface.ifr_flags,
      .ifa_addr = store(&entry->address, message->family, local ? local : values[ATTRIBUTE_ADDRESS],
                        message->scope == SCOPE_LINK ? message->interface : 0),
      .ifa_netmask = store(&entry->mask, message->family, mask, 0),
      .ifa_broadaddr = store(&entry->other, message->family, broadcast ? broadcast : peer, 0)};
  return &entry->public;
}

static int read_addresses(int connection, struct ifaddrs **link) {
  struct address_message request = {
      .size = sizeof request, .type = GET_ADDRESSES, .flags = REQUEST_ALL};
  if (send(connection, &request, sizeof request, 0) < 0) return -1;
  _Alignas(struct address_message) char buffer[8192];
  for (ssize_t size; (size = TEMP_FAILURE_RETRY(recv(connection, buffer, sizeof buffer, 0))) > 0;) {
    const struct address_message *message;
    for (ssize_t offset = 0; offset < size; offset += align_up(message->size, 4)) {
      message = (const void *)(buffer + offset);
      if (message->type == MESSAGE_DONE) return 0;
      if (message->type == MESSAGE_ERROR) return FAIL(EIO);
      if (message->family != AF_INET && message->family != AF_INET6) continue;
      if (!(*link = describe(message, connection))) return -1;
      link = &(*link)->ifa_next;
    }
  }
  return -1;
}

int getifaddrs(struct ifaddrs **result) {
  *result = NULL;
  int connection = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, 0);
  if (connection < 0) return -1;
  int status = read_addresses(connection, result);
  KERNEL(close, connection);
  if (status != 0) {
    freeifaddrs(*result);
    *result = NULL;
  }
  return status;
}

void freeifaddrs(struct ifaddrs *list) {
  for (struct ifaddrs *next; list; list = next) {
    next = list->ifa_next;
    free(list);
  }
}
