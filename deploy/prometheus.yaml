scrape_configs:
  - job_name: facet
    scrape_interval: 5s
    static_configs:
      - targets: ["facet:9464"]
