/* Runs in a network and root folder of its own, where the only server is the thread below. */
#include "check.h"
#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD(owner, type, size, data) owner "\0" type "\0\1\0\0\0\0\0" size data
#define ASKED "\xc0\x0c"
#define ANSWER(name, type, count, records) {name, type, count, records, sizeof records - 1}

static const struct {
  const char *name;
  int type, count;
  const char *records;
  size_t size;
} answers[] = {
    ANSWER("\3www\4test", 1, 2,
           RECORD(ASKED, "\5", "\6", "\3web\xc0\x10")
               RECORD("\3web\4test\0", "\1", "\4", "\x7f\0\0\x09")),
    ANSWER("\3big\4test", 1, 1, RECORD(ASKED, "\1", "\4", "\x7f\0\0\x0a")),
    ANSWER("\3bad\4test", 1, 9, RECORD("\xc0\x1a", "\1", "\4", "\x7f\0\0\x0b")),
    ANSWER("\0019\0010\0010\003127\7in-addr\4arpa", 12, 1,
           RECORD(ASKED, "\x0c", "\x0a", "\3web\4test\0")),
};

/* Turns a query into its answer. That for big.test does not fit a datagram. */
static size_t answer(char *message, size_t size, int is_datagram) {
  message[2] |= 0x80;
  message[3] = 3;
  for (size_t index = 0; index < LENGTH_OF(answers); index++) {
    if (strcmp(message + 12, answers[index].name) != 0) continue;
    message[3] = 0;
    if (is_datagram && message[13] == 'b' && message[14] == 'i') message[2] |= 2;
    if (message[2] & 2 || message[size - 3] != answers[index].type) break;
    message[7] = answers[index].count;
    return (char *)mempcpy(message + size, answers[index].records, answers[index].size) - message;
  }
  return size;
}

static int datagrams, streams;

static void *serve(void *unused) {
  for (char message[512];;) {
    struct sockaddr client;
    socklen_t client_size = sizeof client;
    size_t size =
        answer(message, recvfrom(datagrams, message, sizeof message, 0, &client, &client_size), 1);
    sendto(datagrams, message, size, 0, &client, client_size);
    if (!(message[2] & 2)) continue;
    int connection = accept(streams, NULL, NULL);
    message[1] = answer(message + 2, read(connection, message, sizeof message) - 2, 0);
    CHECK(write(connection, message, message[1] + 2) > 0 && close(connection) == 0);
  }
}

static int open_server(int type) {
  int server = socket(AF_INET, type, 0);
  struct sockaddr_in address = {AF_INET, htons(53), {htonl(INADDR_LOOPBACK)}};
  CHECK(ioctl(server, SIOCSIFFLAGS, &(struct ifreq){"lo", .ifr_flags = IFF_UP}) == 0 &&
        bind(server, (struct sockaddr *)&address, sizeof address) == 0);
  return server;
}

static const char *look_up(const char *name) {
  static char text[400];
  struct addrinfo *found;
  int status = getaddrinfo(name, "web", &(struct addrinfo){.ai_flags = AI_CANONNAME}, &found);
  if (status != 0) return gai_strerror(status);
  char host[64], service[16];
  CHECK(!found->ai_next && getnameinfo(found->ai_addr, found->ai_addrlen, host, sizeof host,
                                       service, sizeof service, NI_NUMERICHOST) == 0);
  sprintf(text, "%s %s %s", found->ai_canonname, host, service);
  freeaddrinfo(found);
  return text;
}

int main(void) {
  CHECK(chroot(".") == 0 && mkdir("/etc", 0777) == 0);
  write_file("/etc/hosts", "# comment\r\n127.0.0.5 printer.test Printer\r\n::1 six");
  write_file("/etc/services", "http 80/tcp web # comment\n");
  write_file("/etc/resolv.conf", "nameserver 127.0.0.1\nsearch none test\n");
  datagrams = open_server(SOCK_DGRAM);
  CHECK(listen(streams = open_server(SOCK_STREAM), 1) == 0);
  CHECK(pthread_create(&(pthread_t){0}, NULL, serve, NULL) == 0);

  CHECK_TEXT(look_up("printer"), "printer.test 127.0.0.5 http");
  CHECK_TEXT(look_up("six"), "six ::1 http");
  CHECK_TEXT(look_up("www"), "web.test 127.0.0.9 http");
  CHECK_TEXT(look_up("big.test."), "big.test 127.0.0.10 http");
  CHECK_TEXT(look_up("bad.test"), "No address associated with hostname");
  CHECK_TEXT(look_up("missing"), "Name or service not known");
  struct ifaddrs *interfaces;
  CHECK(getifaddrs(&interfaces) == 0 && interfaces->ifa_flags & IFF_LOOPBACK);
  CHECK_TEXT(inet_ntoa(((struct sockaddr_in *)interfaces->ifa_netmask)->sin_addr), "255.0.0.0");
  freeifaddrs(interfaces);
  struct hostent *entry = gethostbyname("www.test");
  CHECK_TEXT(gethostbyaddr(entry->h_addr, 4, AF_INET)->h_name, "web.test");
}
