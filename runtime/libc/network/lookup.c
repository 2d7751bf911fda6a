/* getaddrinfo, getnameinfo and the older functions on hosts, services and protocols. */
#include "internal/thread.h"
#include "network/resolver.h"
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>

bool __next_words(struct word_file *file, const char *path) {
  if (!file->stream) file->stream = fopen(path, "re");
  while (file->stream && getline(&file->line, &file->capacity, file->stream) > 0) {
    char *rest = file->line;
    rest[strcspn(rest, "#;")] = 0;
    for (file->count = 0;
         file->count < WORD_LIMIT && (file->words[file->count] = strtok_r(NULL, " \t\r\n", &rest));)
      file->count++;
    if (file->count >= 2) return true;
  }
  return false;
}

void __close_words(struct word_file *file) {
  if (file->stream) fclose(file->stream);
  free(file->line);
}

static bool has_word(const struct word_file *file, int first, const char *word) {
  for (int index = first; index < file->count; index++) {
    if (strcasecmp(file->words[index], word) == 0) return true;
  }
  return false;
}

bool __parse_address(const char *text, struct address *address) {
  *address = (struct address){.family = AF_INET};
  if (!strpbrk(text, " \t\r\n") && inet_aton(text, (struct in_addr *)address->bytes)) return true;
  address->family = AF_INET6;
  const char *scope = strchrnul(text, '%');
  if (scope - text >= INET6_ADDRSTRLEN ||
      !inet_pton(AF_INET6, strndupa(text, scope - text), address->bytes))
    return false;
  if (*scope)
    address->scope = isdigit(scope[1]) ? strtoul(scope + 1, NULL, 10) : if_nametoindex(scope + 1);
  return !*scope || address->scope;
}

socklen_t __socket_address(union socket_address *result, const struct address *address, int port) {
  bool is_ipv4 = address->family == AF_INET;
  result->ipv6 = (struct sockaddr_in6){
      .sin6_family = address->family, .sin6_port = htons(port), .sin6_scope_id = address->scope};
  memcpy(is_ipv4 ? (void *)&result->ipv4.sin_addr : &result->ipv6.sin6_addr, address->bytes,
         address_size(address->family));
  return is_ipv4 ? sizeof result->ipv4 : sizeof result->ipv6;
}

void __add_address(struct host *host, const struct address *address) {
  for (int index = 0; index < host->count; index++) {
    if (memcmp(&host->addresses[index], address, sizeof *address) == 0) return;
  }
  if (host->count < ADDRESS_LIMIT) host->addresses[host->count++] = *address;
}

static bool add_if_wanted(struct host *host, const char *text, int family) {
  struct address address;
  if (!__parse_address(text, &address) || (family != AF_UNSPEC && family != address.family))
    return false;
  __add_address(host, &address);
  return true;
}

static int find_addresses(const char *name, int family, int flags, struct host *host) {
  host->count = 0;
  if (name && (!*name || strlcpy(host->name, name, HOST_NAME_SIZE) >= HOST_NAME_SIZE))
    return EAI_NONAME;
  if (name && __parse_address(name, &(struct address){0}))
    return add_if_wanted(host, name, family) ? 0 : EAI_ADDRFAMILY;
  if (name && flags & AI_NUMERICHOST) return EAI_NONAME;
  struct word_file file = {0};
  while (name && __next_words(&file, "/etc/hosts")) {
    if (has_word(&file, 1, name) && add_if_wanted(host, file.words[0], family) && host->count == 1)
      strlcpy(host->name, file.words[1], HOST_NAME_SIZE);
  }
  __close_words(&file);
  if (host->count > 0) return 0;
  if (name && strcasecmp(name, "localhost") != 0) return __dns_find_addresses(name, family, host);
  bool is_wildcard = !name && flags & AI_PASSIVE;
  add_if_wanted(host, is_wildcard ? "0.0.0.0" : "127.0.0.1", family);
  add_if_wanted(host, is_wildcard ? "::" : "::1", family);
  return 0;
}

static int find_name(const struct address *address, struct host *host) {
  struct word_file file = {0};
  bool is_found = false;
  for (struct address listed; !is_found && __next_words(&file, "/etc/hosts");)
    is_found = __parse_address(file.words[0], &listed) && listed.family == address->family &&
               memcmp(listed.bytes, address->bytes, sizeof listed.bytes) == 0;
  if (is_found) strlcpy(host->name, file.words[1], HOST_NAME_SIZE);
  __close_words(&file);
  return is_found ? 0 : __dns_find_name(address, host);
}

struct service {
  char name[NI_MAXSERV], protocol[8];
  int port;
};

/* Looks for a name or, if that is null, a port. The protocol is optional. */
static bool find_service(const char *name, int port, const char *protocol,
                         struct service *service) {
  struct word_file file = {0};
  bool is_found = false;
  while (!is_found && __next_words(&file, "/etc/services")) {
    if (sscanf(file.words[1], "%d/%7s", &service->port, service->protocol) != 2 ||
        (protocol && strcmp(protocol, service->protocol) != 0))
      continue;
    strlcpy(service->name, file.words[0], sizeof service->name);
    is_found = name ? has_word(&file, 0, name) : service->port == port;
  }
  __close_words(&file);
  return is_found;
}

static const struct {
  int type, protocol;
  const char *name;
} transports[] = {
    {SOCK_STREAM, IPPROTO_TCP, "tcp"}, {SOCK_DGRAM, IPPROTO_UDP, "udp"}, {SOCK_RAW, 0, "raw"}};

/* Finds the port for each transport, or -1 for those that do not apply. */
static int find_ports(const char *service, const struct addrinfo *hints, int *ports) {
  char *end = "";
  unsigned long number = service ? strtoul(service, &end, 10) : 0;
  if (*end && hints->ai_flags & AI_NUMERICSERV) return EAI_NONAME;
  int status = EAI_SOCKTYPE;
  for (size_t index = 0; index < LENGTH_OF(transports); index++) {
    ports[index] = -1;
    if (hints->ai_socktype && hints->ai_socktype != transports[index].type) continue;
    if (hints->ai_protocol && hints->ai_protocol != transports[index].protocol &&
        (transports[index].protocol || status == 0))
      continue;
    struct service found;
    if (!*end && number <= UINT16_MAX)
      ports[index] = number;
    else if (*end && find_service(service, 0, transports[index].name, &found))
      ports[index] = found.port;
    if (status != 0) status = ports[index] < 0 ? EAI_SERVICE : 0;
  }
  return status;
}

static void map_to_ipv6(struct address *address) {
  if (address->family != AF_INET) return;
  address->family = AF_INET6;
  memcpy(address->bytes + 12, address->bytes, 4);
  memcpy(address->bytes, (unsigned char[12]){[10] = 0xff, 0xff}, 12);
}

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **result) {
  static const struct addrinfo no_hints;
  if (!hints) hints = &no_hints;
  int family = hints->ai_family, flags = hints->ai_flags, ports[LENGTH_OF(transports)];
  if (!name && !service) return EAI_NONAME;
  if (!name && flags & AI_CANONNAME) return EAI_BADFLAGS;
  if (family != AF_UNSPEC && family != AF_INET && family != AF_INET6) return EAI_FAMILY;
  int status = find_ports(service, hints, ports);
  if (status != 0) return status;
  struct host host;
  bool maps_ipv4 = name && family == AF_INET6 && flags & AI_V4MAPPED;
  status = find_addresses(name, maps_ipv4 && flags & AI_ALL ? AF_UNSPEC : family, flags, &host);
  if (status != 0 && maps_ipv4) status = find_addresses(name, AF_INET, flags, &host);
  if (status != 0) return status;

  struct entry {
    struct addrinfo information;
    union socket_address address;
    char name[];
  };
  struct addrinfo *first = NULL, **link = &first;
  for (struct address *address = host.addresses; address < host.addresses + host.count; address++) {
    if (maps_ipv4) map_to_ipv6(address);
    for (size_t index = 0; index < LENGTH_OF(transports); index++) {
      if (ports[index] < 0) continue;
      bool has_name = !first && flags & AI_CANONNAME;
      struct entry *entry = malloc(sizeof *entry + (has_name ? HOST_NAME_SIZE : 0));
      if (!entry) {
        freeaddrinfo(first);
        return EAI_MEMORY;
      }
      entry->information = (struct addrinfo){
          .ai_flags = flags,
          .ai_family = address->family,
          .ai_socktype = transports[index].type,
          .ai_protocol = hints->ai_protocol ? hints->ai_protocol : transports[index].protocol,
          .ai_addrlen = __socket_address(&entry->address, address, ports[index]),
          .ai_addr = &entry->address.any,
          .ai_canonname = has_name ? strcpy(entry->name, host.name) : NULL};
      *link = &entry->information;
      link = &entry->information.ai_next;
    }
  }
  *result = first;
  return 0;
}

void freeaddrinfo(struct addrinfo *list) {
  for (struct addrinfo *next; list; list = next) {
    next = list->ai_next;
    free(list);
  }
}

static int describe_host(const struct address *address, int flags, char *name, size_t size) {
  struct host host;
  int status = flags & NI_NUMERICHOST ? EAI_NONAME : find_name(address, &host);
  if (status != 0 && flags & NI_NAMEREQD) return status == EAI_AGAIN ? status : EAI_NONAME;
  if (status != 0) {
    char *end = strchr(inet_ntop(address->family, address->bytes, host.name, HOST_NAME_SIZE), 0);
    if (address->scope) *end++ = '%';
    if (address->scope && !if_indextoname(address->scope, end)) sprintf(end, "%u", address->scope);
  }
  return strlcpy(name, host.name, size) < size ? 0 : EAI_OVERFLOW;
}

int getnameinfo(const struct sockaddr *socket_address, socklen_t size, char *name,
                socklen_t name_size, char *service_name, socklen_t service_size, int flags) {
  const union socket_address *given = (const void *)socket_address;
  struct address address = {.family = given->any.sa_family};
  if (address.family == AF_INET && size >= sizeof given->ipv4) {
    memcpy(address.bytes, &given->ipv4.sin_addr, 4);
  } else if (address.family == AF_INET6 && size >= sizeof given->ipv6) {
    memcpy(address.bytes, &given->ipv6.sin6_addr, 16);
    address.scope = given->ipv6.sin6_scope_id;
  } else {
    return EAI_FAMILY;
  }
  int status = name && name_size ? describe_host(&address, flags, name, name_size) : 0;
  if (status != 0 || !service_name || !service_size) return status;
  struct service service;
  int port = ntohs(given->ipv4.sin_port);
  if (flags & NI_NUMERICSERV ||
      !find_service(NULL, port, flags & NI_DGRAM ? "udp" : "tcp", &service))
    sprintf(service.name, "%d", port);
  return strlcpy(service_name, service.name, service_size) < service_size ? 0 : EAI_OVERFLOW;
}

const char *gai_strerror(int status) {
  switch (status) {
  case 0: return "Success";
  case EAI_ADDRFAMILY: return "Address family for hostname not supported";
  case EAI_AGAIN: return "Temporary failure in name resolution";
  case EAI_BADFLAGS: return "Bad value for ai_flags";
  case EAI_FAIL: return "Non-recoverable failure in name resolution";
  case EAI_FAMILY: return "ai_family not supported";
  case EAI_MEMORY: return "Memory allocation failure";
  case EAI_NODATA: return "No address associated with hostname";
  case EAI_NONAME: return "Name or service not known";
  case EAI_OVERFLOW: return "Result too large for supplied buffer";
  case EAI_SERVICE: return "Servname not supported for ai_socktype";
  case EAI_SOCKTYPE: return "ai_socktype not supported";
  case EAI_SYSTEM: return "System error";
  default: return "Unknown error";
  }
}

int *__h_errno_location(void) {
  return &thread_self()->host_error_number;
}

const char *hstrerror(int number) {
  switch (number) {
  case HOST_NOT_FOUND: return "Unknown host";
  case TRY_AGAIN: return "Host name lookup failure";
  case NO_RECOVERY: return "Unknown server error";
  case NO_DATA: return "No address associated with name";
  default: return "Unknown resolver error";
  }
}

void herror(const char *prefix) {
  fprintf(stderr, "%s%s%s\n", prefix ? prefix : "", prefix ? ": " : "", hstrerror(h_errno));
}

static struct host shared_host;
static char *no_aliases[1];

static struct hostent *host_entry(int status, int family) {
  static char *addresses[ADDRESS_LIMIT + 1];
  static struct hostent entry;
  if (status != 0) {
    h_errno = status == EAI_AGAIN ? TRY_AGAIN : status == EAI_NODATA ? NO_DATA : HOST_NOT_FOUND;
    return NULL;
  }
  for (int index = 0; index < shared_host.count; index++)
    addresses[index] = (char *)shared_host.addresses[index].bytes;
  addresses[shared_host.count] = NULL;
  entry = (struct hostent){shared_host.name, no_aliases, family, address_size(family), addresses};
  return &entry;
}

struct hostent *gethostbyname2(const char *name, int family) {
  return host_entry(find_addresses(name, family, 0, &shared_host), family);
}

struct hostent *gethostbyname(const char *name) {
  return gethostbyname2(name, AF_INET);
}

struct hostent *gethostbyaddr(const void *bytes, socklen_t size, int family) {
  if (size != address_size(family)) return host_entry(EAI_FAMILY, family);
  struct address address = {.family = family};
  memcpy(address.bytes, bytes, size);
  shared_host.addresses[0] = address;
  shared_host.count = 1;
  return host_entry(find_name(&address, &shared_host), family);
}

static struct servent *service_entry(const char *name, int port, const char *protocol) {
  static struct service service;
  static struct servent entry;
  if (!find_service(name, port, protocol, &service)) return NULL;
  entry = (struct servent){service.name, no_aliases, htons(service.port), service.protocol};
  return &entry;
}

struct servent *getservbyname(const char *name, const char *protocol) {
  return service_entry(name, 0, protocol);
}

struct servent *getservbyport(int port, const char *protocol) {
  return service_entry(NULL, ntohs(port), protocol);
}

static struct protoent protocols[] = {{"ip", no_aliases, IPPROTO_IP},
                                      {"icmp", no_aliases, IPPROTO_ICMP},
                                      {"igmp", no_aliases, IPPROTO_IGMP},
                                      {"tcp", no_aliases, IPPROTO_TCP},
                                      {"udp", no_aliases, IPPROTO_UDP},
                                      {"ipv6", no_aliases, IPPROTO_IPV6},
                                      {"ipv6-icmp", no_aliases, IPPROTO_ICMPV6},
                                      {"sctp", no_aliases, IPPROTO_SCTP}};

static struct protoent *protocol_entry(const char *name, int number) {
  for (struct protoent *entry = protocols; entry < protocols + LENGTH_OF(protocols); entry++) {
    if (entry->p_proto == number || strcasecmp(entry->p_name, name) == 0) return entry;
  }
  return NULL;
}

struct protoent *getprotobyname(const char *name) {
  return protocol_entry(name, -1);
}

struct protoent *getprotobynumber(int number) {
  return protocol_entry("", number);
}
