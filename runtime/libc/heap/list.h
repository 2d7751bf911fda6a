/* Doubly linked lists whose head is a plain pointer, so that zeroed memory is an empty list. */
#pragma once

#include "internal/libc.h"

struct link {
  struct link *next, **pointer_here;
};

static inline void list_push(struct link **head, struct link *link) {
  link->next = *head;
  link->pointer_here = head;
  if (*head) (*head)->pointer_here = &link->next;
  *head = link;
}

static inline void list_remove(struct link *link) {
  *link->pointer_here = link->next;
  if (link->next) link->next->pointer_here = link->pointer_here;
}
