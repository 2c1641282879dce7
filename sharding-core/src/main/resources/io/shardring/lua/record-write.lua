-- ARGV is: the record to replace, or '' for any of a lower epoch; then the epoch, record, stamp, node name and address.
local held = redis.call('HMGET', KEYS[1], 'record', 'stamp', 'address')
local allowed = held[1] == ARGV[1]
if ARGV[1] == '' then allowed = not held[2] or tonumber(string.match(held[2], '%d+')) < tonumber(ARGV[2]) end
if not allowed then return {0, replicas()} end
-- A node that leaves the ring keeps the address that it had.
local address = ARGV[6] ~= '' and ARGV[6] or held[3] or ''
-- Deleting first lets the script go on writing on a full node. It is a key that never exists, so that the record
-- stays if this user may delete but not write.
redis.call('DEL', '__ring__:trash')
redis.call('HSET', KEYS[1], 'record', ARGV[3], 'stamp', ARGV[4], 'node', ARGV[5], 'address', address)
if ARGV[2] == '0' then redis.call('PEXPIRE', KEYS[1], 5000) else redis.call('PERSIST', KEYS[1]) end
return {1, replicas()}
