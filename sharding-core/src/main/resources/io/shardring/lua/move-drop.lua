-- Removes keys that their destination has accepted, and counts them in the field ARGV[1].
local count = 0
for _, key in ipairs(KEYS) do
  if drop(key) then count = count + 1 end
end
if count > 0 then redis.call('HINCRBY', '__ring__:control', ARGV[1], count) end
return replicas()
