unlock()
redis.call('HDEL', PARKED, ARGV[1] .. ' ' .. KEYS[1])
return {'done'}
