services:
  chalknet:
    build: .
    ports:
      # Only this machine can connect. Write "8000:8000" to let the network in.
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    restart: unless-stopped

volumes:
  data:
