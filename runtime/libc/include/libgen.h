#ifndef _LIBGEN_H
#define _LIBGEN_H

#define basename __xpg_basename

#endif
