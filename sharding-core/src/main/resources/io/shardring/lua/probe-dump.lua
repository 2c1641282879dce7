-- A payload in this server's format.
redis.call('DEL', '__ring__:trash')
redis.call('SET', '__ring__:trash', 'probe')
local payload = redis.pcall('DUMP', '__ring__:trash')
redis.call('DEL', '__ring__:trash')
return payload
