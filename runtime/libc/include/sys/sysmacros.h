#ifndef _SYS_SYSMACROS_H
#define _SYS_SYSMACROS_H

#define major(device) \
  ((unsigned)(((device) >> 8 & 0xfff) | ((unsigned long long)(device) >> 32 & 0xfffff000)))
#define minor(device) ((unsigned)(((device) & 0xff) | ((device) >> 12 & 0xffffff00)))
#define makedev(high, low)                                                       \
  ((__UINT64_TYPE__)(((high) & 0xfffff000ULL) << 32 | ((high) & 0xfffULL) << 8 | \
                     ((low) & 0xffffff00ULL) << 12 | ((low) & 0xffULL)))

#endif
