-- Removes a key through a hidden name, so that listeners get no 'del' event for it.
local function drop(key)
  redis.call('RENAME', key, '__ring__:trash')
  redis.call('UNLINK', '__ring__:trash')
end
