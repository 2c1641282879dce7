-- For each key: its size, its payload if it is no larger than ARGV[1] bytes, and its deadline.
local out = {}
for i, key in ipairs(KEYS) do
  local bytes = size(key)
  local wanted = bytes > 0 and bytes <= tonumber(ARGV[1])
  out[3 * i - 2] = bytes
  out[3 * i - 1] = wanted and redis.call('DUMP', key)
  out[3 * i] = wanted and tonumber(deadline(key)) or 0
end
return out
