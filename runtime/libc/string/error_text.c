/* The descriptions of error numbers, in the words that Linux programs conventionally print. */
#include "internal/text.h"
#include <errno.h>
#include <string.h>

/* The errors that WASI does not have, whose text would be in every program that calls printf. */
#ifdef __wasi__
#define LINUX(text) "\0"
#else
#define LINUX(text) text "\0"
#endif

/* One string in order of number, which needs no table of pointers. */
/* clang-format off */
static const char descriptions[] =
    "Success\0"                                                /* 0 */
    "Operation not permitted\0"                                /* EPERM */
    "No such file or directory\0"                              /* ENOENT */
    "No such process\0"                                        /* ESRCH */
    "Interrupted system call\0"                                /* EINTR */
    "Input/output error\0"                                     /* EIO */
    "No such device or address\0"                              /* ENXIO */
    "Argument list too long\0"                                 /* E2BIG */
    "Exec format error\0"                                      /* ENOEXEC */
    "Bad file descriptor\0"                                    /* EBADF */
    "No child processes\0"                                     /* ECHILD */
    "Resource temporarily unavailable\0"                       /* EAGAIN */
    "Cannot allocate memory\0"                                 /* ENOMEM */
    "Permission denied\0"                                      /* EACCES */
    "Bad address\0"                                            /* EFAULT */
    LINUX("Block device required")                             /* ENOTBLK */
    "Device or resource busy\0"                                /* EBUSY */
    "File exists\0"                                            /* EEXIST */
    "Invalid cross-device link\0"                              /* EXDEV */
    "No such device\0"                                         /* ENODEV */
    "Not a directory\0"                                        /* ENOTDIR */
    "Is a directory\0"                                         /* EISDIR */
    "Invalid argument\0"                                       /* EINVAL */
    "Too many open files in system\0"                          /* ENFILE */
    "Too many open files\0"                                    /* EMFILE */
    "Inappropriate ioctl for device\0"                         /* ENOTTY */
    "Text file busy\0"                                         /* ETXTBSY */
    "File too large\0"                                         /* EFBIG */
    "No space left on device\0"                                /* ENOSPC */
    "Illegal seek\0"                                           /* ESPIPE */
    "Read-only file system\0"                                  /* EROFS */
    "Too many links\0"                                         /* EMLINK */
    "Broken pipe\0"                                            /* EPIPE */
    "Numerical argument out of domain\0"                       /* EDOM */
    "Numerical result out of range\0"                          /* ERANGE */
    "Resource deadlock avoided\0"                              /* EDEADLK */
    "File name too long\0"                                     /* ENAMETOOLONG */
    "No locks available\0"                                     /* ENOLCK */
    "Function not implemented\0"                               /* ENOSYS */
    "Directory not empty\0"                                    /* ENOTEMPTY */
    "Too many levels of symbolic links\0"                      /* ELOOP */
    "\0"                                                       /* unused */
    "No message of desired type\0"                             /* ENOMSG */
    "Identifier removed\0"                                     /* EIDRM */
    LINUX("Channel number out of range")                       /* ECHRNG */
    LINUX("Level 2 not synchronized")                          /* EL2NSYNC */
    LINUX("Level 3 halted")                                    /* EL3HLT */
    LINUX("Level 3 reset")                                     /* EL3RST */
    LINUX("Link number out of range")                          /* ELNRNG */
    LINUX("Protocol driver not attached")                      /* EUNATCH */
    LINUX("No CSI structure available")                        /* ENOCSI */
    LINUX("Level 2 halted")                                    /* EL2HLT */
    LINUX("Invalid exchange")                                  /* EBADE */
    LINUX("Invalid request descriptor")                        /* EBADR */
    LINUX("Exchange full")                                     /* EXFULL */
    LINUX("No anode")                                          /* ENOANO */
    LINUX("Invalid request code")                              /* EBADRQC */
    LINUX("Invalid slot")                                      /* EBADSLT */
    "\0"                                                       /* unused */
    LINUX("Bad font file format")                              /* EBFONT */
    LINUX("Device not a stream")                               /* ENOSTR */
    "No data available\0"                                      /* ENODATA */
    "Timer expired\0"                                          /* ETIME */
    LINUX("Out of streams resources")                          /* ENOSR */
    LINUX("Machine is not on the network")                     /* ENONET */
    LINUX("Package not installed")                             /* ENOPKG */
    LINUX("Object is remote")                                  /* EREMOTE */
    "Link has been severed\0"                                  /* ENOLINK */
    LINUX("Advertise error")                                   /* EADV */
    LINUX("Srmount error")                                     /* ESRMNT */
    LINUX("Communication error on send")                       /* ECOMM */
    "Protocol error\0"                                         /* EPROTO */
    "Multihop attempted\0"                                     /* EMULTIHOP */
    LINUX("RFS specific error")                                /* EDOTDOT */
    "Bad message\0"                                            /* EBADMSG */
    "Value too large for defined data type\0"                  /* EOVERFLOW */
    LINUX("Name not unique on network")                        /* ENOTUNIQ */
    LINUX("File descriptor in bad state")                      /* EBADFD */
    LINUX("Remote address changed")                            /* EREMCHG */
    LINUX("Can not access a needed shared library")            /* ELIBACC */
    LINUX("Accessing a corrupted shared library")              /* ELIBBAD */
    LINUX(".lib section in a.out corrupted")                   /* ELIBSCN */
    LINUX("Attempting to link in too many shared libraries")   /* ELIBMAX */
    LINUX("Cannot exec a shared library directly")             /* ELIBEXEC */
    "Invalid or incomplete multibyte or wide character\0"      /* EILSEQ */
    LINUX("Interrupted system call should be restarted")       /* ERESTART */
    LINUX("Streams pipe error")                                /* ESTRPIPE */
    LINUX("Too many users")                                    /* EUSERS */
    "Socket operation on non-socket\0"                         /* ENOTSOCK */
    "Destination address required\0"                           /* EDESTADDRREQ */
    "Message too long\0"                                       /* EMSGSIZE */
    "Protocol wrong type for socket\0"                         /* EPROTOTYPE */
    "Protocol not available\0"                                 /* ENOPROTOOPT */
    "Protocol not supported\0"                                 /* EPROTONOSUPPORT */
    LINUX("Socket type not supported")                         /* ESOCKTNOSUPPORT */
    "Operation not supported\0"                                /* EOPNOTSUPP */
    LINUX("Protocol family not supported")                     /* EPFNOSUPPORT */
    "Address family not supported by protocol\0"               /* EAFNOSUPPORT */
    "Address already in use\0"                                 /* EADDRINUSE */
    "Cannot assign requested address\0"                        /* EADDRNOTAVAIL */
    "Network is down\0"                                        /* ENETDOWN */
    "Network is unreachable\0"                                 /* ENETUNREACH */
    "Network dropped connection on reset\0"                    /* ENETRESET */
    "Software caused connection abort\0"                       /* ECONNABORTED */
    "Connection reset by peer\0"                               /* ECONNRESET */
    "No buffer space available\0"                              /* ENOBUFS */
    "Transport endpoint is already connected\0"                /* EISCONN */
    "Transport endpoint is not connected\0"                    /* ENOTCONN */
    LINUX("Cannot send after transport endpoint shutdown")     /* ESHUTDOWN */
    LINUX("Too many references: cannot splice")                /* ETOOMANYREFS */
    "Connection timed out\0"                                   /* ETIMEDOUT */
    "Connection refused\0"                                     /* ECONNREFUSED */
    LINUX("Host is down")                                      /* EHOSTDOWN */
    "No route to host\0"                                       /* EHOSTUNREACH */
    "Operation already in progress\0"                          /* EALREADY */
    "Operation now in progress\0"                              /* EINPROGRESS */
    "Stale file handle\0"                                      /* ESTALE */
    LINUX("Structure needs cleaning")                          /* EUCLEAN */
    LINUX("Not a XENIX named type file")                       /* ENOTNAM */
    LINUX("No XENIX semaphores available")                     /* ENAVAIL */
    LINUX("Is a named type file")                              /* EISNAM */
    LINUX("Remote I/O error")                                  /* EREMOTEIO */
    "Disk quota exceeded\0"                                    /* EDQUOT */
    LINUX("No medium found")                                   /* ENOMEDIUM */
    LINUX("Wrong medium type")                                 /* EMEDIUMTYPE */
    "Operation canceled\0"                                     /* ECANCELED */
    LINUX("Required key not available")                        /* ENOKEY */
    LINUX("Key has expired")                                   /* EKEYEXPIRED */
    LINUX("Key has been revoked")                              /* EKEYREVOKED */
    LINUX("Key was rejected by service")                       /* EKEYREJECTED */
    "Owner died\0"                                             /* EOWNERDEAD */
    "State not recoverable\0"                                  /* ENOTRECOVERABLE */
    LINUX("Operation not possible due to RF-kill")             /* ERFKILL */
    LINUX("Memory page has hardware error")                    /* EHWPOISON */
    ;
/* clang-format on */

const char *__error_description(int number) {
  if (number < 0 || number > EHWPOISON) return NULL;
  const char *text = descriptions;
  for (; number > 0; number--) text += strlen(text) + 1;
  return *text ? text : NULL;
}

char *strerror_r(int number, char *buffer, size_t size) {
  const char *description = __error_description(number);
  if (description) return (char *)description;
  char text[UNKNOWN_ERROR_SIZE], *end = text + sizeof text - 1;
  *end = 0;
  char *start = __format_decimal(end, number < 0 ? -(unsigned)number : (unsigned)number);
  if (number < 0) *--start = '-';
  static const char prefix[] = "Unknown error ";
  start = memcpy(start - (sizeof prefix - 1), prefix, sizeof prefix - 1);
  strlcpy(buffer, start, size);
  return buffer;
}

/* POSIX's strerror_r, which <string.h> selects unless _GNU_SOURCE is defined. */
int __xpg_strerror_r(int number, char *buffer, size_t size) {
  if (strerror_r(number, buffer, size) == buffer) return EINVAL;
  return strlcpy(buffer, __error_description(number), size) < size ? 0 : ERANGE;
}

char *strerror(int number) {
  static char buffer[UNKNOWN_ERROR_SIZE];
  return strerror_r(number, buffer, sizeof buffer);
}

char *strerror_l(int number, locale_t locale) {
  return strerror(number);
}
