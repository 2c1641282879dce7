-- A write that leaves nothing, so that WAIT on this connection covers all earlier ones. Deleting first lets it run on a full node.
redis.call('DEL', '__ring__:trash')
redis.call('SET', '__ring__:trash', '')
return redis.call('DEL', '__ring__:trash')
