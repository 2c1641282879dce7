-- How many replicas follow this node now.
local function replicas()
  local info = redis.pcall('INFO', 'replication')
  if type(info) ~= 'string' then return 0 end
  return select(2, string.gsub(info, 'state=online', ''))
end
