spring:
  application:
    name: shardring-proxy
sharding:
  redis:
    reshard:
      # Takes away the demo's cap.
      keys-per-second: 0
