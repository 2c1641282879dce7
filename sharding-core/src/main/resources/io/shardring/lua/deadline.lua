-- When a key expires, in milliseconds since 1970, as text; '0' for never. Redis 6.2 has no PEXPIRETIME.
local function deadline(key)
  local ttl = redis.call('PTTL', key)
  if ttl < 0 then return '0' end
  local at = redis.pcall('PEXPIRETIME', key)
  if type(at) ~= 'number' then
    local now = redis.call('TIME')
    at = now[1] * 1000 + math.floor(now[2] / 1000) + redis.call('PTTL', key)
  end
  return string.format('%.0f', math.min(at, 2 ^ 62))
end
