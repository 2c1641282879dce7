server:
  address: 127.0.0.1
spring:
  application:
    name: shardring-sample
  main:
    banner-mode: "off"
  cache:
    redis:
      time-to-live: 10m
  jackson:
    deserialization:
      fail-on-unknown-properties: true
sharding:
  redis:
    reshard:
      # Slow enough to watch.
      keys-per-second: 5000
management:
  endpoints:
    web:
      exposure:
        include: health,prometheus,shardring
  endpoint:
    health:
      show-details: always
logging:
  level:
    root: warn
    io.shardring: info
