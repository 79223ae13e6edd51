---
name: geosift

services:
  geosift:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      GEOSIFT_API_KEY: ${GEOSIFT_API_KEY:?set GEOSIFT_API_KEY to a long random string}
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  data:
