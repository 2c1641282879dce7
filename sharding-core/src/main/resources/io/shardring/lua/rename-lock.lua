-- A lock on KEYS[1] is a field of one hash, which holds the time when it runs out and its owner's token, ARGV[1].
local LOCKS, PARKED = '__ring__:renames', '__ring__:parked'
local function holder()
  return string.match(redis.call('HGET', LOCKS, KEYS[1]) or '0 none', '(%d+) (.+)')
end
local function unlock()
  local _, token = holder()
  if token == ARGV[1] then redis.call('HDEL', LOCKS, KEYS[1]) end
  return token == ARGV[1]
end
