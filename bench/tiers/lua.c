// Runs a script of calls, arithmetic, tables, strings and errors.
#include "rounds.h"
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

static const char script[] =
    "local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end\n"
    "local sum, x = fibonacci(24), 0.5\n"
    "for step = 1, 200000 do x = 3.7 * x * (1 - x); sum = sum + step % 7 end\n"
    "local points = {}\n"
    "for index = 1, 4000 do points[index] = { key = index * 7919 % 10007, name = 'p' .. index } end\n"
    "table.sort(points, function(one, other) return one.key < other.key end)\n"
    "local names = {}\n"
    "for index, point in ipairs(points) do names[index] = point.name:upper() end\n"
    "for digits in table.concat(names, ' '):gmatch('%d+') do sum = sum + #digits end\n"
    "for try = 1, 200 do if not pcall(assert, try % 3 > 0) then sum = sum + 1 end end\n"
    "return sum";

unsigned run_round(void) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  if (luaL_dostring(state, script)) puts(lua_tostring(state, -1));
  unsigned result = lua_tointeger(state, -1);
  lua_close(state);
  return result;
}
