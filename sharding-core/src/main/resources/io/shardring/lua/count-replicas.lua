return replicas()
