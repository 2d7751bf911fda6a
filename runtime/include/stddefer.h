/* Statements that run when their scope is left. */
#ifndef _STDDEFER_H
#define _STDDEFER_H

#define defer _Defer

#endif
