-- Claims each key that has no claim, with the token ARGV[1]. Returns the claims that were there before.
local held = redis.call('HMGET', '__ring__:claims', unpack(KEYS))
local fresh = {}
for i, key in ipairs(KEYS) do
  if not held[i] then
    fresh[#fresh + 1] = key
    fresh[#fresh + 1] = ARGV[1]
  end
end
if #fresh > 0 then redis.call('HSET', '__ring__:claims', unpack(fresh)) end
redis.call('EXPIRE', '__ring__:claims', 3600)
return held
