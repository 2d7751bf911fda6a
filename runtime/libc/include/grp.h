#ifndef _GRP_H
#define _GRP_H

#include <bits/types.h>

typedef __gid_t gid_t;

struct group {
  char *gr_name, *gr_passwd;
  gid_t gr_gid;
  char **gr_mem;
};

#endif
