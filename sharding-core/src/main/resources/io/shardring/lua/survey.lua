-- The size of each key.
local sizes = {}
for i, key in ipairs(KEYS) do sizes[i] = size(key) end
return sizes
