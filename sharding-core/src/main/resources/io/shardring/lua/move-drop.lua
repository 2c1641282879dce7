-- Removes keys that their destination has accepted, and counts them in the field ARGV[1].
local count = drop(KEYS)
if count > 0 then redis.call('HINCRBY', '__ring__:control', ARGV[1], count) end
return replicas()
