-- Sets fields of a hash. Deleting first lets it do so on a full node.
redis.call('DEL', '__ring__:trash')
return redis.call('HSET', KEYS[1], unpack(ARGV))
