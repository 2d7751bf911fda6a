-- Integer and floating-point arithmetic: the interpreter's dispatch loop and little else.

local function mandelbrot(size)
  local inside = 0
  for row = 0, size - 1 do
    for column = 0, size - 1 do
      local cx, cy, x, y, steps = 2 * column / size - 1.5, 2 * row / size - 1, 0.0, 0.0, 0
      while steps < 60 and x * x + y * y <= 4 do
        x, y, steps = x * x - y * y + cx, 2 * x * y + cy, steps + 1
      end
      if steps == 60 then inside = inside + 1 end
    end
  end
  return inside
end

local function countPrimes(limit)
  local composite, count = {}, 0
  for n = 1, limit do composite[n] = false end
  for n = 2, limit do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return count
end

local function xorshift(rounds)
  local state, sum = 88172645463325252, 0
  for _ = 1, rounds do
    state = state ~ (state << 13)
    state = state ~ (state >> 7)
    state = state ~ (state << 17)
    sum = sum + state % 1000 + state // (1 << 60)
  end
  return sum
end

local function quarterCircle(slices)
  local area = 0
  for slice = 1, slices do area = area + math.sqrt(1 - (slice / slices) * (slice / slices)) end
  return area / slices
end

print(mandelbrot(600), countPrimes(3000000), xorshift(4000000))
print(string.format("%.12f", 4 * quarterCircle(3000000)))
