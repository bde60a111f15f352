# Start the site with `rpa demo --serve`, then `rpa run flows`.
base_url: http://127.0.0.1:8787
