-- KEYS are scratch names. ARGV is: whether the command only reads; a payload and a deadline for each; the command.
if ARGV[1] == 'true' then
  -- Replicas need not hear of a read, and a script that has deleted may go on writing on a full node.
  redis.set_repl(redis.REPL_NONE)
  redis.call('DEL', KEYS[1])
end
local reply
for i, key in ipairs(KEYS) do
  if ARGV[2 * i] ~= '' and not reply then
    local restored = redis.pcall('RESTORE', key, ARGV[2 * i + 1], ARGV[2 * i], 'ABSTTL', 'REPLACE')
    reply = restored.err and restored
  end
end
reply = reply or redis.pcall(unpack(ARGV, 2 * #KEYS + 2))
redis.call('UNLINK', unpack(KEYS))
return reply
