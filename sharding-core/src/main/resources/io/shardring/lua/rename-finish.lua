-- ARGV is: token, the copy's deadline, its digest, whether to take a key that has changed, and the lock time.
local payload = redis.call('DUMP', KEYS[1])
if not payload then return {unlock() and 'gone' or 'unknown'} end
if locked and holder ~= ARGV[1] then return {'unknown'} end
local at, digest = deadline(KEYS[1]), redis.sha1hex(payload)
if not locked then
  -- The lock ran out, or the key has moved here. A rename onto this key may have come between, so copy it again.
  lock(ARGV[5])
  return {'changed', payload, at, digest}
end
-- Without PEXPIRETIME, two readings of one deadline can differ a little.
local same = digest == ARGV[3] and math.abs(at - ARGV[2]) <= 2
if not same and ARGV[4] ~= 'true' then return {'changed', payload, at, digest} end
unlock()
drop(KEYS)
if same then return {'done'} end
redis.call('HSET', PARKED, ARGV[1] .. ' ' .. KEYS[1], payload)
return {'parked', payload, at}
