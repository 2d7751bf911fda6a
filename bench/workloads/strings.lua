-- Pattern matching, formatting, conversions and compiling source text.

local parts = {}
for index = 1, 40000 do
  parts[index] = string.format("%s%x=%d, %.3f;", ("ab"):rep(index % 4 + 1), index, index * 7, index / 9)
end
local text = table.concat(parts, " ")

local total = 0
for round = 1, 8 do
  for name, whole, fraction in text:gmatch("(%w+)=(%d+), ([%d.]+);") do
    total = total + #name + tonumber(whole) + math.floor(tonumber(fraction))
  end
  local changed, count = text:gsub("%a+", string.upper)
  total = total + count + changed:reverse():find("BA", round * 1000, true)
end
print(#text, total)

local hash = 0
for index = 1, #text do hash = (hash * 33 + text:byte(index)) & 0xffffffff end
print(hash)

local sum = 0
for index = 1, 40000 do
  local source = ("local t = {x = %d} for i = 1, 2 do t.x = t.x * i end return t.x"):format(index)
  sum = sum + load(source)() + string.unpack("<i4", string.pack("<i4d", index, 0.5))
  sum = sum + utf8.codepoint(utf8.char(index))
end
print(sum)
