/* The BSD list macros. `link` names the member of each element that holds its list's pointers. In
 * the doubly linked kinds, `prev` points at the pointer that points at the element. */
#ifndef _SYS_QUEUE_H
#define _SYS_QUEUE_H

#define __NEXT_OF(element, link) ((element)->link.__next)
#define __FOR_EACH(element, head, link) \
  for ((element) = (head)->__first; (element); (element) = __NEXT_OF(element, link))
/* Points `place` at the pointer to the element. */
#define __FIND_PLACE(place, head, element, link)         \
  __typeof__((head)->__first) *place = &(head)->__first; \
  while (*place != (element)) place = &__NEXT_OF(*place, link)
/* Each of these runs its statements with `__place` and `__element` evaluated once. */
#define __WITH(place, element, ...)    \
  do {                                 \
    __auto_type __place = (place);     \
    __auto_type __element = (element); \
    __VA_ARGS__;                       \
  } while (0)
#define __LINK(link)                     \
  __NEXT_OF(__element, link) = *__place; \
  *__place = __element
#define __RELINK_NEXT(link, target) \
  if (__NEXT_OF(__element, link)) __NEXT_OF(__element, link)->link.__prev = (target)
#define __LINK_BOTH(link)           \
  __LINK(link);                     \
  __element->link.__prev = __place; \
  __RELINK_NEXT(link, &__NEXT_OF(__element, link))
#define __UNLINK(link) *__place = __NEXT_OF(__element, link)
#define __KEEP_END(head, link, end) \
  if (!__NEXT_OF(__element, link)) (head)->__end = (end)

#define SLIST_HEAD(name, type) \
  struct name {                \
    struct type *__first;      \
  }
#define SLIST_HEAD_INITIALIZER(head) {0}
#define SLIST_ENTRY(type) \
  struct {                \
    struct type *__next;  \
  }
#define SLIST_INIT(head) ((void)((head)->__first = 0))
#define SLIST_FIRST(head) ((head)->__first)
#define SLIST_EMPTY(head) (!(head)->__first)
#define SLIST_NEXT __NEXT_OF
#define SLIST_FOREACH __FOR_EACH
#define SLIST_INSERT_HEAD(head, element, link) __WITH(&(head)->__first, element, __LINK(link))
#define SLIST_INSERT_AFTER(known, element, link) \
  __WITH(&__NEXT_OF(known, link), element, __LINK(link))
#define SLIST_REMOVE_HEAD(head, link) __WITH(&(head)->__first, *__place, __UNLINK(link))
#define SLIST_REMOVE(head, element, type, link) \
  do {                                          \
    __FIND_PLACE(__found, head, element, link); \
    __WITH(__found, *__place, __UNLINK(link));  \
  } while (0)

#define LIST_HEAD SLIST_HEAD
#define LIST_HEAD_INITIALIZER SLIST_HEAD_INITIALIZER
#define LIST_ENTRY(type)           \
  struct {                         \
    struct type *__next, **__prev; \
  }
#define LIST_INIT SLIST_INIT
#define LIST_FIRST SLIST_FIRST
#define LIST_EMPTY SLIST_EMPTY
#define LIST_NEXT __NEXT_OF
#define LIST_FOREACH __FOR_EACH
#define LIST_INSERT_HEAD(head, element, link) __WITH(&(head)->__first, element, __LINK_BOTH(link))
#define LIST_INSERT_AFTER(known, element, link) \
  __WITH(&__NEXT_OF(known, link), element, __LINK_BOTH(link))
#define LIST_INSERT_BEFORE(known, element, link) \
  __WITH((known)->link.__prev, element, __LINK_BOTH(link))
#define LIST_REMOVE(element, link) \
  __WITH((element)->link.__prev, element, __UNLINK(link); __RELINK_NEXT(link, __place))

#define STAILQ_HEAD(name, type)    \
  struct name {                    \
    struct type *__first, **__end; \
  }
#define STAILQ_HEAD_INITIALIZER(head) {0, &(head).__first}
#define STAILQ_ENTRY SLIST_ENTRY
#define STAILQ_INIT(head) ((void)((head)->__first = 0, (head)->__end = &(head)->__first))
#define STAILQ_FIRST SLIST_FIRST
#define STAILQ_EMPTY SLIST_EMPTY
#define STAILQ_NEXT __NEXT_OF
#define STAILQ_FOREACH __FOR_EACH
#define __STAILQ_INSERT(head, place, element, link) \
  __WITH(place, element, __LINK(link); __KEEP_END(head, link, &__NEXT_OF(__element, link)))
#define __STAILQ_REMOVE(head, place, link) \
  __WITH(place, *__place, __UNLINK(link); __KEEP_END(head, link, __place))
#define STAILQ_INSERT_HEAD(head, element, link) \
  __STAILQ_INSERT(head, &(head)->__first, element, link)
#define STAILQ_INSERT_TAIL(head, element, link) __STAILQ_INSERT(head, (head)->__end, element, link)
#define STAILQ_INSERT_AFTER(head, known, element, link) \
  __STAILQ_INSERT(head, &__NEXT_OF(known, link), element, link)
#define STAILQ_REMOVE_HEAD(head, link) __STAILQ_REMOVE(head, &(head)->__first, link)
#define STAILQ_REMOVE(head, element, type, link) \
  do {                                           \
    __FIND_PLACE(__found, head, element, link);  \
    __STAILQ_REMOVE(head, __found, link);        \
  } while (0)
#define STAILQ_CONCAT(head, other)     \
  do {                                 \
    if (!(other)->__first) break;      \
    *(head)->__end = (other)->__first; \
    (head)->__end = (other)->__end;    \
    STAILQ_INIT(other);                \
  } while (0)

#define TAILQ_HEAD STAILQ_HEAD
#define TAILQ_HEAD_INITIALIZER STAILQ_HEAD_INITIALIZER
#define TAILQ_ENTRY LIST_ENTRY
#define TAILQ_INIT STAILQ_INIT
#define TAILQ_FIRST SLIST_FIRST
#define TAILQ_EMPTY SLIST_EMPTY
#define TAILQ_NEXT __NEXT_OF
#define TAILQ_FOREACH __FOR_EACH
/* A head is laid out like an entry, so going back twice and forward once needs no special case. */
#define __OWNER_OF(place, name) (*((struct name *)(place))->__end)
#define TAILQ_LAST(head, name) __OWNER_OF((head)->__end, name)
#define TAILQ_PREV(element, name, link) __OWNER_OF((element)->link.__prev, name)
#define TAILQ_FOREACH_REVERSE(element, head, name, link) \
  for ((element) = TAILQ_LAST(head, name); (element); (element) = TAILQ_PREV(element, name, link))
#define __TAILQ_INSERT(head, place, element, link) \
  __WITH(place, element, __LINK_BOTH(link); __KEEP_END(head, link, &__NEXT_OF(__element, link)))
#define TAILQ_INSERT_HEAD(head, element, link) __TAILQ_INSERT(head, &(head)->__first, element, link)
#define TAILQ_INSERT_TAIL(head, element, link) __TAILQ_INSERT(head, (head)->__end, element, link)
#define TAILQ_INSERT_AFTER(head, known, element, link) \
  __TAILQ_INSERT(head, &__NEXT_OF(known, link), element, link)
#define TAILQ_INSERT_BEFORE LIST_INSERT_BEFORE
#define TAILQ_REMOVE(head, element, link)                                               \
  __WITH((element)->link.__prev, element, __UNLINK(link); __RELINK_NEXT(link, __place); \
         __KEEP_END(head, link, __place))
#define TAILQ_CONCAT(head, other, link)                                  \
  do {                                                                   \
    if ((other)->__first) (other)->__first->link.__prev = (head)->__end; \
    STAILQ_CONCAT(head, other);                                          \
  } while (0)

#endif
