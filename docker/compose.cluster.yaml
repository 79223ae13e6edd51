---
# Two API replicas on a three-node OpenSearch cluster and PostgreSQL.
name: geosift-cluster

x-replica: &replica
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    GEOSIFT_API_KEY: ${GEOSIFT_API_KEY:?set GEOSIFT_API_KEY to a long random string}
    GEOSIFT_OPENSEARCH_URL: http://data1:9200,http://data2:9200
    GEOSIFT_DATABASE_URL: postgresql://geosift@postgres/geosift
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a long random string}
  volumes:
    - home:/data
  networks: [default, engines]
  depends_on: [manager, data1, data2, postgres]
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-node: &node
  image: opensearchproject/opensearch:3.5.0
  networks: [engines]
  ulimits:
    nofile: 65536
  restart: unless-stopped

x-node-settings: &node-settings
  cluster.name: geosift
  discovery.seed_hosts: manager
  cluster.initial_cluster_manager_nodes: manager
  OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
  # Only the replicas can reach the network `engines`. Across hosts, turn security on.
  DISABLE_SECURITY_PLUGIN: "true"
  DISABLE_INSTALL_DEMO_CONFIG: "true"

services:
  api1:
    <<: *replica
    ports: ["127.0.0.1:8000:8000"]
  api2:
    <<: *replica
    ports: ["127.0.0.1:8001:8000"]

  manager:
    <<: *node
    environment: {<<: *node-settings, node.name: manager, node.roles: cluster_manager}
    volumes: ["manager:/usr/share/opensearch/data"]
  data1:
    <<: *node
    environment: {<<: *node-settings, node.name: data1, node.roles: data}
    volumes: ["data1:/usr/share/opensearch/data"]
  data2:
    <<: *node
    environment: {<<: *node-settings, node.name: data2, node.roles: data}
    volumes: ["data2:/usr/share/opensearch/data"]

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: geosift
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql"]
    networks: [engines]
    restart: unless-stopped

networks:
  engines:
    internal: true

volumes:
  home:
  manager:
  data1:
  data2:
  postgres:
