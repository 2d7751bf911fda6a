/* A Lua module that uses the interpreter's functions, the C library's and a thread-local. */
#include <lauxlib.h>
#include <stdio.h>

static _Thread_local int calls;

static int greet(lua_State *state) {
  char text[64];
  snprintf(text, sizeof text, "hello %s %d", luaL_checkstring(state, 1), ++calls);
  lua_pushstring(state, text);
  return 1;
}

int luaopen_greeting(lua_State *state) {
  lua_pushcfunction(state, greet);
  return 1;
}
