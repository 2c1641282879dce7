-- Removes a key through a hidden name, so that listeners get no 'del' event for it. Returns whether it existed.
local function drop(key)
  local renamed = redis.pcall('RENAME', key, '__ring__:trash')
  if renamed.err and not string.find(renamed.err, 'no such key', 1, true) then error(renamed.err) end
  return redis.call('UNLINK', '__ring__:trash') == 1
end
