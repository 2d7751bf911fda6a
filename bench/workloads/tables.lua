-- Allocation, collection, hashing and sorting.

local function grow(depth)
  if depth == 0 then return {} end
  return { grow(depth - 1), grow(depth - 1) }
end

local function size(tree)
  return tree[1] and 1 + size(tree[1]) + size(tree[2]) or 1
end

local kept, nodes = grow(15), 0
for _ = 1, 150 do nodes = nodes + size(grow(12)) end
print(nodes, size(kept))

local seed, values, counts = 1, {}, {}
for index = 1, 200000 do
  seed = (seed * 48271) % 2147483647
  values[index] = seed
  local key = "key" .. seed % 30011
  counts[key] = (counts[key] or 0) + 1
end
table.sort(values, function(left, right) return left > right end)
print(values[1], values[100000], values[#values])

local squares = 0
for _ = 1, 30 do
  for _, count in pairs(counts) do squares = squares + count * count end
end
print(squares)

local queue = {}
for index = 1, 60000 do
  table.insert(queue, index)
  if #queue > 100 then table.remove(queue, 1) end
end
print(table.unpack(queue, 1, 3))
