-- A payload and a deadline for each key, until about a megabyte is reached. With ARGV[1], it stops before a large key.
local out, bytes = {}, 0
for i, key in ipairs(KEYS) do
  if bytes > 2 ^ 20 or (ARGV[1] == 'true' and size(key) > 2 ^ 20) then break end
  local payload = redis.call('DUMP', key)
  out[2 * i - 1] = payload
  out[2 * i] = payload and deadline(key)
  bytes = bytes + (payload and #payload or 0)
end
return out
