#ifndef _NETINET_IN_H
#define _NETINET_IN_H

#include <endian.h>
#include <stdint.h>
#include <sys/socket.h>

typedef uint16_t in_port_t;
typedef uint32_t in_addr_t;

struct in_addr {
  in_addr_t s_addr;
};

struct in6_addr {
  union {
    uint8_t s6_addr[16];
    uint16_t s6_addr16[8];
    uint32_t s6_addr32[4];
  };
};

struct sockaddr_in {
  sa_family_t sin_family;
  in_port_t sin_port;
  struct in_addr sin_addr;
  unsigned char sin_zero[8];
};

struct sockaddr_in6 {
  sa_family_t sin6_family;
  in_port_t sin6_port;
  uint32_t sin6_flowinfo;
  struct in6_addr sin6_addr;
  uint32_t sin6_scope_id;
};

struct ip_mreq {
  struct in_addr imr_multiaddr, imr_interface;
};

struct ipv6_mreq {
  struct in6_addr ipv6mr_multiaddr;
  unsigned ipv6mr_interface;
};

struct in_pktinfo {
  int ipi_ifindex;
  struct in_addr ipi_spec_dst, ipi_addr;
};

struct in6_pktinfo {
  struct in6_addr ipi6_addr;
  unsigned ipi6_ifindex;
};

extern const struct in6_addr in6addr_any, in6addr_loopback;
/* clang-format off */
#define IN6ADDR_ANY_INIT {{{0}}}
#define IN6ADDR_LOOPBACK_INIT {{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}}}
/* clang-format on */
#define INADDR_ANY ((in_addr_t)0)
#define INADDR_LOOPBACK ((in_addr_t)0x7f000001)
#define INADDR_BROADCAST ((in_addr_t)0xffffffff)
#define INADDR_NONE ((in_addr_t)0xffffffff)

#define IN_MULTICAST(address) (((in_addr_t)(address) & 0xf0000000) == 0xe0000000)
#define __IN6_WORD(address, index) ntohl(((const struct in6_addr *)(address))->s6_addr32[index])
#define __IN6_BEGINS(address, third) \
  (!__IN6_WORD(address, 0) && !__IN6_WORD(address, 1) && __IN6_WORD(address, 2) == (third))
#define IN6_IS_ADDR_UNSPECIFIED(address) (__IN6_BEGINS(address, 0) && __IN6_WORD(address, 3) == 0)
#define IN6_IS_ADDR_LOOPBACK(address) (__IN6_BEGINS(address, 0) && __IN6_WORD(address, 3) == 1)
#define IN6_IS_ADDR_V4COMPAT(address) (__IN6_BEGINS(address, 0) && __IN6_WORD(address, 3) > 1)
#define IN6_IS_ADDR_V4MAPPED(address) __IN6_BEGINS(address, 0xffff)
#define IN6_IS_ADDR_MULTICAST(address) (__IN6_WORD(address, 0) >> 24 == 0xff)
#define IN6_IS_ADDR_LINKLOCAL(address) (__IN6_WORD(address, 0) >> 22 == 0xfe80 >> 6)
#define IN6_IS_ADDR_SITELOCAL(address) (__IN6_WORD(address, 0) >> 22 == 0xfec0 >> 6)
#define IN6_ARE_ADDR_EQUAL(left, right) (__builtin_memcmp(left, right, 16) == 0)

#define IP_OPTIONS 4
#define IP_HDRINCL 3
#define IP_TOS 1
#define IP_TTL 2
#define IP_MULTICAST_IF 32
#define IP_MULTICAST_TTL 33
#define IP_MULTICAST_LOOP 34
#define IP_ADD_MEMBERSHIP 35
#define IP_DROP_MEMBERSHIP 36
#define IP_PKTINFO 8
#define IP_RECVERR 11
#define IP_MTU 14
#define IP_FREEBIND 15
#define IP_BIND_ADDRESS_NO_PORT 24
#define SOL_IP 0
#define IPV6_UNICAST_HOPS 16
#define IPV6_MULTICAST_IF 17
#define IPV6_MULTICAST_HOPS 18
#define IPV6_MULTICAST_LOOP 19
#define IPV6_JOIN_GROUP 20
#define IPV6_LEAVE_GROUP 21
#define IPV6_RECVERR 25
#define IPV6_V6ONLY 26
#define IPV6_RECVPKTINFO 49
#define IPV6_PKTINFO 50
#define IPV6_TCLASS 67
#define IPV6_ADD_MEMBERSHIP 20
#define IPV6_DROP_MEMBERSHIP 21
#define SOL_IPV6 41
#define IPPROTO_IP 0
#define IPPROTO_ICMP 1
#define IPPROTO_IGMP 2
#define IPPROTO_TCP 6
#define IPPROTO_UDP 17
#define IPPROTO_IPV6 41
#define IPPROTO_SCTP 132
#define IPPROTO_RAW 255
#define IPPROTO_ICMPV6 58
#define IN_LOOPBACKNET 127
#define INET_ADDRSTRLEN 16
#define INET6_ADDRSTRLEN 46

uint16_t htons(uint16_t) __CONST;
uint32_t htonl(uint32_t) __CONST;
uint16_t ntohs(uint16_t) __CONST;
uint32_t ntohl(uint32_t) __CONST;

#endif
