-- The memory that a key takes, or 0 if it is missing. Managed servers can forbid MEMORY.
local function size(key)
  local bytes = redis.pcall('MEMORY', 'USAGE', key)
  if type(bytes) ~= 'table' then return bytes or 0 end
  return #(redis.call('DUMP', key) or '')
end
