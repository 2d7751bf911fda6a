-- Recursion, closures, metamethods, variable arguments, coroutines and errors.

local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end
print(fibonacci(32))

local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector:dot(other) return self.x * other.x + self.y * other.y end

local position, step, work = vector(0, 0), vector(1, -2), 0
for _ = 1, 800000 do
  position = position + step
  work = work + position:dot(step)
end
print(work)

local function adder(amount)
  return function(...) return amount + select("#", ...) + select(-1, ...) end
end
local total = 0
for index = 1, 800000 do total = total + adder(index)(1, 2, index) end
print(total)

local function range(limit)
  return coroutine.wrap(function()
    for value = 1, limit do coroutine.yield(value) end
  end)
end
local caught = 0
for value in range(800000) do
  if not pcall(assert, value % 3 > 0, "multiple of three") then caught = caught + 1 end
end
print(caught)
