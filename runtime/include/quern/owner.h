/* Annotations that say who owns each pointer, for `quern check` to prove. They change no code, and
   other compilers see nothing of them, so a project may keep a copy of this file.

     struct list { struct node *OWNED NULLABLE head; };
     void push(struct list *list, char *OWNED name);

   Each is written after the star of the pointer that it is about. Define QUERN_OWNER_LONG_NAMES to
   have only the names that start with QUERN_. */
#ifndef QUERN_OWNER_H
#define QUERN_OWNER_H

#ifdef __quern__
#define QUERN_ANNOTATION(name) __attribute__((name))
/* Tells `quern check` to look for annotations in this unit. */
typedef void __quern_owner;
#else
#define QUERN_ANNOTATION(name)
#endif

/* The one pointer that must release what it points at. Assigning or passing it moves it. */
#define QUERN_OWNED QUERN_ANNOTATION(__quern_owned__)
/* A pointer that is only lent. In annotated code every pointer that is not owned is one. */
#define QUERN_BORROWED QUERN_ANNOTATION(__quern_borrowed__)
/* It may be null, and must be tested before it is followed. */
#define QUERN_NULLABLE QUERN_ANNOTATION(__quern_nullable__)
/* For a parameter: the function sets every pointer in what this points at. */
#define QUERN_FILLS QUERN_ANNOTATION(__quern_fills__)
/* For a parameter: the function releases every owner in what this points at. */
#define QUERN_EMPTIES QUERN_ANNOTATION(__quern_empties__)
/* Before a statement or a function: take it on trust. */
#define QUERN_UNSAFE QUERN_ANNOTATION(__quern_unsafe__)

#ifndef QUERN_OWNER_LONG_NAMES
#define OWNED QUERN_OWNED
#define BORROWED QUERN_BORROWED
#define NULLABLE QUERN_NULLABLE
#define FILLS QUERN_FILLS
#define EMPTIES QUERN_EMPTIES
#define UNSAFE QUERN_UNSAFE
#endif

#endif
