/* The only locales are C and C.UTF-8, in which every message is its own translation. */
#ifndef _LIBINTL_H
#define _LIBINTL_H

#endif
