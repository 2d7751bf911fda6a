#include "../check.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

static void descriptors_pass_between_sockets(int passed) {
  int ends[2];
  CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof passed)];
  struct msghdr message = {.msg_iov = &(struct iovec){(char[]){"x"}, 1},
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = sizeof control};
  struct cmsghdr *header = CMSG_FIRSTHDR(&message);
  *header = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(sizeof passed), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(header), &passed, sizeof passed);
  CHECK(sendmsg(ends[0], &message, 0) == 1 && recvmsg(ends[1], &message, 0) == 1 &&
        !CMSG_NXTHDR(&message, header));
  memcpy(&passed, CMSG_DATA(header), sizeof passed);
  CHECK(write(passed, "ping", 4) == 4);
}

int main(void) {
  struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST}, *found;
  CHECK(getaddrinfo("not a number", NULL, &hints, &found) == EAI_NONAME);
  CHECK(getaddrinfo("127.0.0.1", "0", &hints, &found) == 0 && !found->ai_next);
  int server = socket(found->ai_family, found->ai_socktype, found->ai_protocol),
      client = socket(AF_INET, SOCK_STREAM, 0);
  CHECK(bind(server, found->ai_addr, found->ai_addrlen) == 0 && listen(server, 1) == 0);
  CHECK(getsockname(server, found->ai_addr, &found->ai_addrlen) == 0 &&
        connect(client, found->ai_addr, found->ai_addrlen) == 0);
  char host[NI_MAXHOST], port[NI_MAXSERV], received[8];
  CHECK(getnameinfo(found->ai_addr, found->ai_addrlen, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0);
  CHECK(strcmp(host, "127.0.0.1") == 0 &&
        atoi(port) == ntohs(((struct sockaddr_in *)found->ai_addr)->sin_port));
  freeaddrinfo(found);

  int peer = accept(server, NULL, NULL), poller = epoll_create1(0);
  CHECK(poll(&(struct pollfd){peer, POLLIN}, 1, 1) == 0);
  descriptors_pass_between_sockets(client);
  fd_set readable;
  FD_ZERO(&readable);
  FD_SET(peer, &readable);
  FD_SET(server, &readable);
  CHECK(select(peer + 1, &readable, NULL, NULL, &(struct timeval){60, 0}) == 1 &&
        FD_ISSET(peer, &readable));
  struct epoll_event event = {EPOLLIN, {.u64 = 1ULL << 40}};
  CHECK(epoll_ctl(poller, EPOLL_CTL_ADD, peer, &event) == 0 &&
        epoll_wait(poller, &event, 1, -1) == 1 && event.data.u64 == 1ULL << 40);
  CHECK(recv(peer, received, sizeof received, 0) == 4);
}
