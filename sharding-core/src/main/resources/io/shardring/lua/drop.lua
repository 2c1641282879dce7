-- Removes keys through a hidden name, so that listeners get no 'del' event for them. Returns how many existed.
-- Only the last is freed in the background. An export ends with its first large key, so that is the one.
local function drop(keys)
  local count = 0
  for _, key in ipairs(keys) do
    local renamed = redis.pcall('RENAME', key, '__ring__:trash')
    if renamed.ok then
      count = count + 1
    elseif not string.find(renamed.err, 'no such key', 1, true) then
      error(renamed.err)
    end
  end
  redis.call('UNLINK', '__ring__:trash')
  return count
end
