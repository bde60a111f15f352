# The recipes run against `rpa demo --serve`.
base_url: http://127.0.0.1:8787
