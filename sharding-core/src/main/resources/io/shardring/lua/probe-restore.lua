-- Whether this server, and this user, can restore the payload.
redis.call('DEL', '__ring__:trash')
local reply = redis.pcall('RESTORE', '__ring__:trash', 0, ARGV[1])
redis.call('DEL', '__ring__:trash')
return reply
