"""What the server and the workers share: settings, the queue and cache in Redis, the records in SQL."""
