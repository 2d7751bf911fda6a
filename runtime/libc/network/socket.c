/* Sockets. */
#include "internal/syscall.h"
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

int socket(int family, int type, int protocol) {
  return SYSCALL(socket, family, type, protocol);
}

int socketpair(int family, int type, int protocol, int ends[2]) {
  return SYSCALL(socketpair, family, type, protocol, ends);
}

int bind(int socket, const struct sockaddr *address, socklen_t size) {
  return SYSCALL(bind, socket, address, size);
}

int listen(int socket, int backlog) {
  return SYSCALL(listen, socket, backlog);
}

int accept4(int socket, struct sockaddr *address, socklen_t *size, int flags) {
  return BLOCKING_SYSCALL(accept4, socket, address, size, flags);
}

int accept(int socket, struct sockaddr *address, socklen_t *size) {
  return accept4(socket, address, size, 0);
}

int connect(int socket, const struct sockaddr *address, socklen_t size) {
  return BLOCKING_SYSCALL(connect, socket, address, size);
}

int shutdown(int socket, int directions) {
  return SYSCALL(shutdown, socket, directions);
}

int getsockname(int socket, struct sockaddr *address, socklen_t *size) {
  return SYSCALL(getsockname, socket, address, size);
}

int getpeername(int socket, struct sockaddr *address, socklen_t *size) {
  return SYSCALL(getpeername, socket, address, size);
}

int getsockopt(int socket, int level, int option, void *value, socklen_t *size) {
  return SYSCALL(getsockopt, socket, level, option, value, size);
}

int setsockopt(int socket, int level, int option, const void *value, socklen_t size) {
  return SYSCALL(setsockopt, socket, level, option, value, size);
}

ssize_t sendto(int socket, const void *data, size_t size, int flags, const struct sockaddr *address,
               socklen_t address_size) {
  return BLOCKING_SYSCALL(sendto, socket, data, size, flags, address, address_size);
}

ssize_t send(int socket, const void *data, size_t size, int flags) {
  return sendto(socket, data, size, flags, NULL, 0);
}

ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
  return BLOCKING_SYSCALL(sendmsg, socket, message, flags);
}

int sendmmsg(int socket, struct mmsghdr *messages, unsigned count, int flags) {
  return BLOCKING_SYSCALL(sendmmsg, socket, messages, count, flags);
}

ssize_t recvfrom(int socket, void *data, size_t size, int flags, struct sockaddr *address,
                 socklen_t *address_size) {
  return BLOCKING_SYSCALL(recvfrom, socket, data, size, flags, address, address_size);
}

ssize_t recv(int socket, void *data, size_t size, int flags) {
  return recvfrom(socket, data, size, flags, NULL, NULL);
}

ssize_t recvmsg(int socket, struct msghdr *message, int flags) {
  return BLOCKING_SYSCALL(recvmsg, socket, message, flags);
}

int recvmmsg(int socket, struct mmsghdr *messages, unsigned count, int flags,
             struct timespec *timeout) {
  return BLOCKING_SYSCALL(recvmmsg, socket, messages, count, flags, timeout);
}

struct cmsghdr *__cmsg_nxthdr(const struct msghdr *message, const struct cmsghdr *header) {
  size_t left = (char *)message->msg_control + message->msg_controllen - (const char *)header;
  if (header->cmsg_len < sizeof *header || header->cmsg_len > left ||
      CMSG_ALIGN(header->cmsg_len) + sizeof *header > left)
    return NULL;
  return (struct cmsghdr *)((char *)header + CMSG_ALIGN(header->cmsg_len));
}

static bool ask_about_interface(unsigned long question, struct ifreq *request) {
  int handle = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (handle < 0) return false;
  bool succeeded = ioctl(handle, question, request) == 0;
  KERNEL(close, handle);
  return succeeded;
}

unsigned if_nametoindex(const char *name) {
  struct ifreq request = {0};
  return strlcpy(request.ifr_name, name, IFNAMSIZ) < IFNAMSIZ &&
                 ask_about_interface(SIOCGIFINDEX, &request)
             ? request.ifr_ifindex
             : 0;
}

char *if_indextoname(unsigned index, char *name) {
  struct ifreq request = {.ifr_ifindex = index};
  return ask_about_interface(SIOCGIFNAME, &request) ? strcpy(name, request.ifr_name)
                                                    : FAIL_NULL(ENXIO);
}
